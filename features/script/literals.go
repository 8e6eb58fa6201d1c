package script

import (
	"strconv"
	"strings"
	"unicode"

	"github.com/tdewolff/parse/v2/js"
)

// minHidden is how many needlessly encoded letters show an intent to hide.
const minHidden = 4

func (p *position) literal(e *js.LiteralExpr) *value {
	switch e.TokenType {
	case js.StringToken:
		return p.stringLiteral(e.Data[1 : len(e.Data)-1])
	case js.ThisToken:
		if p.fn != nil {
			return p.unknown(text | host | document | receiver)
		}
		return p.unknown(text | host | document)
	case js.RegExpToken:
		return p.unknown(text | returned)
	case js.ImportToken, js.SuperToken:
		return p.notFollowed()
	}
	return p.value(sizeOf(e))
}

func (p *position) constant(s string) *value {
	v := p.value(text | quoted)
	v.constant, v.isConstant = s, true
	return v
}

func (p *position) stringLiteral(written []byte) *value {
	source := string(written)
	s, escapes := unquote(source)
	v := p.constant(s)
	p.literals = append(p.literals, s)
	if escapes.letters > 0 {
		v.traits |= decoded
	}
	switch {
	case escapes.hideLetters():
		p.report(&obfuscated, "writes plain letters as escapes", source)
	case escapes.filler > 1, hasBinaryUnits(s):
		v.traits |= decoded
		p.report(&obfuscated, "holds binary data in a string", source)
	case strings.Contains(s, "#script"), strings.Contains(s, "<script"):
		p.report(&runsText, "reads or writes the form's own scripts", source)
	}
	p.checkNodePath(s)
	return v
}

// escapeCounts count the numeric escapes of a string by what they stand for.
type escapeCounts struct {
	letters int // ASCII letters, which need none
	foreign int
	filler  int // sixteen-bit units of two equal bytes, as in 0c0c
}

func (e *escapeCounts) add(r rune) {
	switch {
	case r <= unicode.MaxASCII && unicode.IsLetter(r):
		e.letters++
	case r > 0xff && r>>8 == r&0xff && (r == 0x9090 || r == 0x4141 || !unicode.In(r, unicode.Han, unicode.Hangul, unicode.Cyrillic, unicode.Arabic, unicode.Devanagari)):
		e.filler++
	case r > unicode.MaxASCII:
		e.foreign++
	}
}

// hideLetters reports plain letters that are escaped for no reason. Some generators
// escape a whole text once it has a foreign letter, so such a text does not count.
func (e *escapeCounts) hideLetters() bool { return e.letters >= minHidden && e.foreign == 0 }

// unquote resolves the escapes of a string or name. It is more lenient than
// strconv, as JavaScript is.
func unquote(s string) (string, escapeCounts) {
	var counts escapeCounts
	if !strings.Contains(s, `\`) {
		return s, counts
	}
	var plain strings.Builder
	for {
		before, after, _ := strings.Cut(s, `\`)
		plain.WriteString(before)
		if after == "" {
			return plain.String(), counts
		}
		if r, length := numericEscape(after); length > 0 {
			counts.add(r)
			plain.WriteRune(r)
			s = after[length:]
			continue
		}
		s = after[1:]
		switch c, control := after[0], strings.IndexByte("btnvfr", after[0]); {
		case control >= 0:
			plain.WriteByte('\b' + byte(control))
		case c == '\r':
			s = strings.TrimPrefix(s, "\n")
		case strings.HasPrefix(after, "\u2028"), strings.HasPrefix(after, "\u2029"):
			s = after[len("\u2028"):]
		case c != '\n':
			plain.WriteByte(c)
		}
	}
}

// numericEscape reads x41, u0041, u{41} or 101. Its length is 0 for anything else.
func numericEscape(s string) (r rune, length int) {
	digits, base := "", 16
	switch {
	case strings.HasPrefix(s, "u{"):
		rest := strings.TrimLeft(s[2:], "0123456789abcdefABCDEF")
		if length = len(s) - len(rest) + 1; strings.HasPrefix(rest, "}") {
			digits = s[2 : length-1]
		}
	case s[0] == 'u' && len(s) >= 5:
		digits, length = s[1:5], 5
	case s[0] == 'x' && len(s) >= 3:
		digits, length = s[1:3], 3
	default:
		longest := 3
		if s[0] > '3' {
			longest = 2
		}
		head := s[:min(longest, len(s))]
		length = len(head) - len(strings.TrimLeft(head, "01234567"))
		digits, base = s[:length], 8
	}
	n, err := strconv.ParseUint(digits, base, 21)
	if err != nil {
		return 0, 0
	}
	return rune(n), length
}

// hasBinaryUnits looks for adjacent %uXXXX units, the usual wrapping of machine
// code. The alphabets below U+0800 are spared.
func hasBinaryUnits(s string) bool {
	const unit = len("%u0000")
	for run := 0; ; {
		i := strings.Index(s, "%u")
		if i < 0 {
			return false
		}
		r, length := numericEscape(s[i+1 : min(i+unit, len(s))])
		if i > 0 {
			run = 0
		}
		if run++; r < 0x800 {
			run = 0
		}
		if run == 2 {
			return true
		}
		s = s[i+1+max(length, 1):]
	}
}

// checkCharacterCodes reports a decoder that is given plain letters.
func (c *call) checkCharacterCodes() {
	var counts escapeCounts
	for i, arg := range c.args {
		if n, ok := number(c.syntax[i].Value); ok {
			counts.add(rune(n))
		}
		for _, escape := range strings.Split(arg.constant, "%")[1:] {
			if !strings.HasPrefix(escape, "u") {
				escape = "x" + escape
			}
			r, _ := numericEscape(escape)
			counts.add(r)
		}
	}
	if counts.hideLetters() {
		c.report(&obfuscated, "gives "+c.name+" plain letters in code", c.name)
	}
}

// splitsWord reports whether two literals are halves of one word, as in "ev" + "al".
func splitsWord(head, tail string) bool {
	return head != "" && tail != "" && isLetter(head[len(head)-1]) && isLetter(tail[0])
}

func isLetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' }

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func isNameByte(c byte) bool { return isLetter(c) || isDigit(c) || c == '_' || c >= 0x80 }

// isName reports whether only a string can give this key. Other values give keys
// such as "0", "null" and "NaN".
func isName(key string) bool {
	switch key {
	case "", "undefined", "null", "true", "false", "NaN", "Infinity":
		return false
	}
	return !isDigit(key[0]) && key[0] != '-'
}
