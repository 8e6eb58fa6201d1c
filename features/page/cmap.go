package page

import (
	"cmp"
	"slices"
	"sort"
	"unicode/utf16"

	"pdfverdict/features/reader"
)

// A codeRange gives a value to the codes from low to high.
type codeRange[T any] struct {
	low, high uint32
	value     T
}

type codeRanges[T any] []codeRange[T]

// maxRanges is twice the number of two-byte codes.
const maxRanges = 1 << 17

func (r *codeRanges[T]) add(low, high uint32, value T) {
	if len(*r) < maxRanges {
		*r = append(*r, codeRange[T]{low, high, value})
	}
}

func (r codeRanges[T]) sort() {
	slices.SortStableFunc(r, func(a, b codeRange[T]) int { return cmp.Compare(a.low, b.low) })
}

// find returns the value of a sorted range that has the code, and how far into
// the range that is. Ranges seldom overlap, so it looks at the nearest few and the first.
func (r codeRanges[T]) find(code uint32) (value T, offset uint32, ok bool) {
	const nearby = 8
	after := sort.Search(len(r), func(i int) bool { return r[i].low > code })
	for i := after - 1; i >= 0; i-- {
		if i < after-nearby {
			i = 0
		}
		if code <= r[i].high {
			return r[i].value, code - r[i].low, true
		}
	}
	return value, 0, false
}

// A cmap maps the codes in a string to text, or to the numbers of characters (CIDs).
type cmap struct {
	spaces codeRanges[int]  // the lengths of codes
	texts  codeRanges[span] // strings in the syntax, converted on demand
	cids   codeRanges[uint32]
	syntax []byte
}

func (s *scratch) parseCMap(data []byte) (m cmap) {
	l := lexer{content: data, operands: s.fontOperands}
	for operator := l.next(); operator != nil; operator = l.next() {
		switch n := len(l.operands); string(operator) {
		case "endcodespacerange":
			const mostSpaces = 16
			for i := 0; i+1 < n && len(m.spaces) < mostSpaces; i += 2 {
				m.spaces.add(l.code(i), l.code(i+1), len(reader.AppendString(nil, l.token(i))))
			}
		case "endbfchar":
			m.texts = slices.Grow(m.texts, n/2)
			for i := 0; i+1 < n; i += 2 {
				code := l.code(i)
				m.texts.add(code, code, l.operands[i+1].span)
			}
		case "endbfrange":
			m.texts = slices.Grow(m.texts, n/3)
			m.addTextRanges(&l)
		case "endcidchar":
			for i := 0; i+1 < n; i += 2 {
				m.cids.add(l.code(i), l.code(i), l.code(i+1))
			}
		case "endcidrange":
			for i := 0; i+2 < n; i += 3 {
				m.cids.add(l.code(i), l.code(i+1), l.code(i+2))
			}
		}
	}
	m.syntax, s.fontOperands = data, l.operands
	m.texts.sort()
	m.cids.sort()
	return m
}

// addTextRanges reads ranges that are followed by their first text, or by an array of all.
func (m *cmap) addTextRanges(l *lexer) {
	for i := 0; i+2 < len(l.operands); i++ {
		low, high := l.code(i), l.code(i+1)
		if i += 2; l.token(i)[0] != '[' {
			m.texts.add(low, high, l.operands[i].span)
			continue
		}
		for i++; i < len(l.operands) && l.token(i)[0] != ']'; i, low = i+1, low+1 {
			m.texts.add(low, low, l.operands[i].span)
		}
	}
}

// code reads an operand that is a number, or a string of a number's bytes.
func (l *lexer) code(i int) uint32 {
	token := l.token(i)
	if classes[token[0]] == numeric {
		return uint32(nearest(l.operands[i].number, 1<<30)) //nolint:gosec // it is bounded
	}
	var buffer [8]byte
	return bigEndian(reader.AppendString(buffer[:0], token))
}

func bigEndian(code []byte) (n uint32) {
	for _, b := range code {
		n = n<<8 | uint32(b)
	}
	return n
}

// firstCode returns the code with which a string starts, and its length.
func (m *cmap) firstCode(codes []byte) (code uint32, length int) {
	for _, space := range m.spaces {
		if n := space.value; n >= 1 && n <= min(len(codes), 4) {
			if code := bigEndian(codes[:n]); space.low <= code && code <= space.high {
				return code, n
			}
		}
	}
	length = min(len(codes), 2)
	return bigEndian(codes[:length]), length
}

// text returns the characters of a code, or nothing.
func (m *cmap) text(code uint32) string {
	// A glyph is at most a ligature. Longer text would only make a page seem wordy.
	const longestToken, mostUnits = 256, 8
	at, offset, ok := m.texts.find(code)
	token := m.syntax[at.start:at.end]
	if !ok || len(token) > longestToken {
		return ""
	}
	if token[0] == '/' {
		return glyphText(string(token[1:]))
	}
	var buffer [2 * mostUnits]byte
	units := make([]uint16, 0, mostUnits)
	for data := reader.AppendString(buffer[:0], token); len(data) > 0; data = data[min(len(data), 2):] {
		units = append(units, uint16(bigEndian(data[:min(len(data), 2)]))) //nolint:gosec // two bytes
	}
	if len(units) == 0 || len(units) > mostUnits {
		return ""
	}
	units[len(units)-1] += uint16(offset) //nolint:gosec // a longer range is damaged
	if len(units) == 1 {
		return runeText(rune(units[0]))
	}
	return string(utf16.Decode(units))
}
