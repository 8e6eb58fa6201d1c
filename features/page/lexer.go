package page

import "bytes"

// A lexer splits a content stream or a CMap into operators and their operands.
type lexer struct {
	content []byte
	at      int
	// The numbers, names, strings and square brackets before the operator.
	operands []operand
	// overflowed says that the first operands of this operator were dropped.
	overflowed bool
}

// An operand is converted at once if it is a number, because finding its end is
// half the work. Any other counts as 0, as it does in viewers.
type operand struct {
	span
	number float64
}

type span struct{ start, end int32 }

// maxOperands holds a CMap that lists every two-byte code in one section.
const maxOperands = 1 << 18

type class uint8

const (
	regular class = iota
	numeric
	whiteSpace
	delimiter
)

var classes = func() (table [256]class) {
	for as, members := range [...]string{numeric: "0123456789+-.", whiteSpace: " \t\n\f\r\x00", delimiter: "()<>[]{}/%"} {
		for i := range len(members) {
			table[members[i]] = class(as)
		}
	}
	return table
}()

// next returns the next operator, or nil at the end.
func (l *lexer) next() []byte {
	content, at, operands := l.content, l.at, l.operands[:0]
	l.overflowed = false
	for at < len(content) {
		start, number := at, 0.0
		switch classes[content[at]] {
		case whiteSpace:
			at++
			continue
		case regular:
			at = wordEnd(content, at+1)
			l.at, l.operands = at, operands
			return content[start:at]
		case numeric:
			number, at = readNumber(content, at)
		case delimiter:
			var isOperand bool
			if at, isOperand = delimitedEnd(content, at); !isOperand {
				continue
			}
		}
		if len(operands) == maxOperands {
			operands, l.overflowed = append(operands[:0], operands[maxOperands/2:]...), true
		}
		operands = append(operands, operand{span{int32(start), int32(at)}, number}) //nolint:gosec // the allowance keeps content far shorter
	}
	l.at, l.operands = at, operands
	return nil
}

// skipTo moves past the next such operator, if there is one. It is fast, but
// may take a word in a string for it.
func (l *lexer) skipTo(operator string) bool {
	for at := l.at; ; {
		i := bytes.Index(l.content[at:], []byte(operator))
		if i < 0 {
			return false
		}
		start := at + i
		at = start + len(operator)
		if start > 0 && classes[l.content[start-1]] == whiteSpace && (at == len(l.content) || classes[l.content[at]] == whiteSpace) {
			l.at = at
			return true
		}
	}
}

func wordEnd(content []byte, at int) int {
	for at < len(content) && classes[content[at]] <= numeric {
		at++
	}
	return at
}

// delimitedEnd returns the end of the name, string, comment or bracket that
// starts at the offset.
func delimitedEnd(content []byte, start int) (end int, isOperand bool) {
	at := start + 1
	switch content[start] {
	case '/':
		return wordEnd(content, at), true
	case '(':
		return stringEnd(content, at), true
	case '[', ']':
		return at, true
	case '%':
		for at < len(content) && content[at] != '\n' && content[at] != '\r' {
			at++
		}
	case '<':
		if at < len(content) && content[at] == '<' {
			return at + 1, false
		}
		for at < len(content) && content[at] != '>' {
			at++
		}
		return min(at+1, len(content)), true
	}
	return at, false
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

func (l *lexer) token(i int) []byte { return l.content[l.operands[i].start:l.operands[i].end] }

// operand returns the operand that is that many positions before the operator, the
// last being 1.
func (l *lexer) operand(back int) []byte {
	if back > len(l.operands) {
		return nil
	}
	return l.token(len(l.operands) - back)
}

func (l *lexer) number(back int) float64 {
	if back > len(l.operands) {
		return 0
	}
	return l.operands[len(l.operands)-back].number
}

// point reads two operands, starting that many positions before the operator.
func (l *lexer) point(back int) Point { return Point{l.number(back), l.number(back - 1)} }

func (l *lexer) matrix() matrix { return matrix{l.point(6), l.point(4), l.point(2)} }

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
		if len(after) == 0 || classes[after[0]] == whiteSpace && !binary {
			return at
		}
	}
}
