package qr

import "bytes"

// A lexer splits a content stream into operators and their operands.
type lexer struct {
	content []byte
	at      int
	// The last few numbers and names before the operator, in a ring. Most
	// operators place text, so nothing is converted until it is asked for.
	operands [8]span
	count    int
}

type span struct{ start, end int }

type class uint8

const (
	letter class = iota
	numeric
	blank
	delimiter
)

var classes = func() (table [256]class) {
	for as, members := range [...]string{numeric: "0123456789+-.", blank: " \t\n\f\r\x00", delimiter: "()<>[]{}/%"} {
		for i := range len(members) {
			table[members[i]] = class(as)
		}
	}
	return table
}()

// next returns the next operator, or nil at the end.
func (l *lexer) next() []byte {
	l.count = 0
	content, at := l.content, l.at
	for at < len(content) {
		start, c := at, content[at]
		at++
		switch classes[c] {
		case letter:
			l.at = wordEnd(content, at)
			return content[start:l.at]
		case numeric:
			for at < len(content) && classes[content[at]] == numeric {
				at++
			}
			l.push(start, at)
		case delimiter:
			at = skipDelimited(content, start)
			if c == '/' {
				l.push(start, at)
			}
		}
	}
	l.at = at
	return nil
}

func (l *lexer) push(start, end int) {
	l.operands[uint(l.count)%uint(len(l.operands))] = span{start, end}
	l.count++
}

func wordEnd(content []byte, at int) int {
	for at < len(content) && classes[content[at]] <= numeric {
		at++
	}
	return at
}

// skipDelimited returns the end of the name, string, comment or bracket that
// starts at the offset.
func skipDelimited(content []byte, start int) int {
	at := start + 1
	switch content[start] {
	case '/':
		return wordEnd(content, at)
	case '(':
		return stringEnd(content, at)
	case '[':
		return at + shownText(content[at:])
	case '%':
		for at < len(content) && content[at] != '\n' && content[at] != '\r' {
			at++
		}
	case '<':
		if bytes.HasPrefix(content[at:], []byte("<")) {
			return at + 1
		}
		for at < len(content) && content[at] != '>' {
			at++
		}
	}
	return at
}

// shownText returns the length of an array's items if TJ follows them, or else 0.
// Such arrays are most of a page of text.
func shownText(rest []byte) int {
	const longest = 1 << 10 // keeps a run of brackets linear
	end := bytes.IndexByte(rest[:min(len(rest), longest)], ']')
	if end < 0 {
		return 0
	}
	after := rest[end+1:]
	if !bytes.HasPrefix(after, []byte("TJ")) && !bytes.HasPrefix(after, []byte(" TJ")) {
		return 0
	}
	return end
}

func stringEnd(content []byte, at int) int {
	for depth := 1; depth > 0 && at < len(content); at++ {
		switch content[at] {
		case '\\':
			at++
		case '(':
			depth++
		case ')':
			depth--
		}
	}
	return min(at, len(content))
}

// operand returns the operand that is so many places before the operator, the
// last being 1.
func (l *lexer) operand(back int) []byte {
	if back > l.count {
		return nil
	}
	s := l.operands[uint(l.count-back)%uint(len(l.operands))]
	return l.content[s.start:s.end]
}

// number reads an operand as viewers do, whatever is wrong with it.
func (l *lexer) number(back int) float64 {
	const mostDigits = 18
	value, scale, fraction := int64(0), int64(1), false
	text := l.operand(back)
	for _, c := range text[:min(len(text), mostDigits)] {
		switch {
		case '0' <= c && c <= '9':
			value = value*10 + int64(c-'0')
			if fraction {
				scale *= 10
			}
		case c == '.':
			fraction = true
		case c == '-' && value == 0:
			scale = -scale
		}
	}
	return float64(value) / float64(scale)
}

// point reads two operands, of which the first is so many places back.
func (l *lexer) point(back int) point { return point{l.number(back), l.number(back - 1)} }

// inlineImage returns the entries and the data that follow a BI operator, and
// moves past them.
func (l *lexer) inlineImage() (entries, data []byte) {
	start := l.at
	for operator := l.next(); string(operator) != "ID"; operator = l.next() {
		if operator == nil {
			return nil, nil
		}
	}
	entries, data = l.content[start:l.at-len("ID")], l.content[min(l.at+1, len(l.content)):]
	end := inlineEnd(data)
	l.at = len(l.content) - len(data) + end
	return entries, data[:end]
}

// inlineEnd finds the EI after which the content goes on as text. The same
// two letters may be among the pixels.
func inlineEnd(data []byte) int {
	for at := 0; ; at += len("EI") {
		i := bytes.Index(data[at:], []byte("EI"))
		if i < 0 {
			return len(data)
		}
		at += i
		after := data[at+len("EI") : min(at+12, len(data))]
		binary := bytes.ContainsFunc(after, func(r rune) bool { return r > '~' || r < '\t' })
		if len(after) == 0 || classes[after[0]] == blank && !binary {
			return at
		}
	}
}
