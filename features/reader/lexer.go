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
)

var classOf = func() (classes [256]byteClass) {
	for _, c := range []byte("\x00\t\n\f\r ") {
		classes[c] = blank
	}
	for _, c := range []byte("()<>[]{}/%") {
		classes[c] = delimiter
	}
	return classes
}()

// lexer splits PDF syntax as tolerantly as a viewer does. It never fails.
type lexer struct {
	data []byte
	at   int
}

// next returns a token's text without its slash or brackets.
func (l *lexer) next() (tokenKind, []byte) {
	for l.skipBlanks(); l.at < len(l.data); l.skipBlanks() {
		c := l.data[l.at]
		if classOf[c] == regular {
			return wordToken, l.word()
		}
		l.at++
		switch c {
		case '/':
			return nameToken, l.word()
		case '(':
			return literalToken, l.literal()
		case '[':
			return openArray, nil
		case ']':
			return closeArray, nil
		case '<':
			if l.take('<') {
				return openDict, nil
			}
			return hexToken, l.until('>')
		case '>':
			if l.take('>') {
				return closeDict, nil
			}
		}
	}
	return endToken, nil
}

func (l *lexer) skipBlanks() {
	for l.at < len(l.data) {
		switch c := l.data[l.at]; {
		case classOf[c] == blank:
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
	for n < len(rest) && classOf[rest[n]] == regular {
		n++
	}
	l.at += n
	return rest[:n]
}

func (l *lexer) until(closer byte) []byte {
	text, after, _ := bytes.Cut(l.data[l.at:], []byte{closer})
	l.at = len(l.data) - len(after)
	return text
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

// integer takes the next token if it is a whole number without a minus.
func (l *lexer) integer() (int, bool) {
	before := l.at
	if l.skipBlanks(); l.at < len(l.data) {
		if n, ok := atoi(l.word()); ok {
			return n, true
		}
	}
	l.at = before
	return 0, false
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

func atoi(digits []byte) (n int, ok bool) {
	const most = 1 << 40
	digits = bytes.TrimPrefix(digits, []byte("+"))
	for _, c := range digits {
		if !isDigit(c) || n > most {
			return 0, false
		}
		n = 10*n + int(c-'0')
	}
	return n, len(digits) > 0
}

func isDigit(c byte) bool { return c >= '0' && c <= '9' }
