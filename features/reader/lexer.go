package reader

import "bytes"

type tokenKind uint8

const (
	endToken tokenKind = iota
	wordToken
	nameToken
	literalToken
	hexToken
	openDict
	closeDict
	openArray
	closeArray
)

type byteClass uint8

const (
	regular byteClass = iota
	blank
	delimiter
	// pdfiumBlank is white space to PDFium, and a regular character to the others.
	pdfiumBlank = blank | delimiter<<1
)

const (
	blanks  = "\x00\t\n\f\r "
	numeric = "0123456789+-."
)

var classOf = func() (classes [256]byteClass) {
	for _, c := range []byte(blanks) {
		classes[c] = blank
	}
	for _, c := range []byte("()<>[]{}/%") {
		classes[c] = delimiter
	}
	classes[0x80], classes[0xff] = pdfiumBlank, pdfiumBlank
	return classes
}()

// lexer splits PDF syntax as tolerantly as a viewer does. It never fails.
type lexer struct {
	data []byte
	at   int
	// strict takes only the standard's white space for white space.
	strict bool
}

// next returns a token's text without its slash or brackets. A stray delimiter
// is a word, because viewers let it stand for a value.
func (l *lexer) next() (tokenKind, []byte) {
	if l.skipBlanks(); l.at >= len(l.data) {
		return endToken, nil
	}
	c := l.data[l.at]
	if classOf[c] != delimiter {
		return wordToken, l.word()
	}
	l.at++
	switch {
	case c == '/':
		return nameToken, l.word()
	case c == '(':
		return literalToken, l.literal()
	case c == '[':
		return openArray, nil
	case c == ']':
		return closeArray, nil
	case c == '<' && l.take('<'):
		return openDict, nil
	case c == '<':
		return hexToken, l.until('>')
	case c == '>' && l.take('>'):
		return closeDict, nil
	}
	return wordToken, l.data[l.at-1 : l.at]
}

func (l *lexer) skipBlanks() {
	for l.at < len(l.data) {
		switch c := l.data[l.at]; {
		case classOf[c] == blank, classOf[c] == pdfiumBlank && !l.strict:
			l.at++
		case c == '%':
			for l.at < len(l.data) && l.data[l.at] != '\n' && l.data[l.at] != '\r' {
				l.at++
			}
		default:
			return
		}
	}
}

func (l *lexer) take(c byte) bool {
	found := l.at < len(l.data) && l.data[l.at] == c
	if found {
		l.at++
	}
	return found
}

func (l *lexer) word() []byte {
	rest, n := l.data[l.at:], 0
	for n < len(rest) && (classOf[rest[n]] == regular || classOf[rest[n]] == pdfiumBlank && l.strict) {
		n++
	}
	l.at += n
	return rest[:n]
}

var plainInName = func() (set [256]bool) {
	for c := range set {
		set[c] = classOf[c] == regular && c != '#' && c > ' ' && c <= '~'
	}
	return set
}()

func (l *lexer) until(closer byte) []byte {
	rest := l.data[l.at:]
	if n := bytes.IndexByte(rest, closer); n >= 0 {
		l.at += n + 1
		return rest[:n]
	}
	l.at = len(l.data)
	return rest
}

func (l *lexer) literal() []byte {
	rest, depth := l.data[l.at:], 0
	for i := 0; i < len(rest); i++ {
		switch rest[i] {
		case '\\':
			i++
		case '(':
			depth++
		case ')':
			if depth--; depth < 0 {
				l.at += i + 1
				return rest[:i]
			}
		}
	}
	l.at = len(l.data)
	return rest
}

// integer takes a whole number without a minus if it comes next, even with
// something stuck to its end.
func (l *lexer) integer() (int, bool) {
	before := l.at
	l.skipBlanks()
	if n, ok := l.plainInteger(); ok {
		return n, true
	}
	rest, size := l.data[l.at:], 0
	for size < len(rest) && (isDigit(rest[size]) || rest[size] == '+' || rest[size] == '.') {
		size++
	}
	n, ok := atoi(rest[:size])
	if l.at += size; !ok {
		l.at = before
	}
	return n, ok
}

// keyword takes word if it comes next, even with something stuck to its end.
func (l *lexer) keyword(word string) bool {
	before := l.at
	if l.skipBlanks(); bytes.HasPrefix(l.data[l.at:], []byte(word)) {
		l.at += len(word)
		return true
	}
	l.at = before
	return false
}

// reference takes the rest of "7 0 R" after its first number.
func (l *lexer) reference() bool {
	before := l.at
	if _, ok := l.integer(); ok && l.keyword("R") {
		return true
	}
	l.at = before
	return false
}

// atoi also takes +5 and 5.0, as viewers do.
func atoi(digits []byte) (n int, ok bool) {
	if len(digits) > 0 && digits[0] == '+' {
		digits = digits[1:]
	}
	n, size := leadingDigits(digits)
	return n, size > 0 && (size == len(digits) || digits[size] == '.' && len(bytes.TrimLeft(digits[size+1:], "0")) == 0)
}

// leadingInteger is what PDFium makes of a word such as 7.5 or 7-1.
func leadingInteger(word []byte) int {
	n, _ := leadingDigits(bytes.TrimPrefix(word, []byte("+")))
	return n
}

// leadingDigits returns the number at the start of text, and its length. It stops
// short of an overflow.
func leadingDigits(text []byte) (n, size int) {
	const most = 1 << 40
	for i, c := range text {
		if c -= '0'; c > 9 || n > most {
			return n, i
		}
		n = 10*n + int(c)
	}
	return n, len(text)
}

// plainInteger takes a number of digits alone, which nearly all are, in one pass.
func (l *lexer) plainInteger() (int, bool) {
	rest := l.data[l.at:]
	n, size := leadingDigits(rest)
	if size == 0 || size < len(rest) && isNumeric(rest[size]) {
		return 0, false
	}
	l.at += size
	return n, true
}

func isNumeric(c byte) bool { return isDigit(c) || c == '.' || c == '-' || c == '+' }

func isDigit(c byte) bool { return c-'0' <= 9 }
