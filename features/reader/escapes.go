package reader

import (
	"bytes"
	"strings"
)

// ContentName returns what a name in a content stream stands for.
func ContentName(token []byte) []byte { return common.name(bytes.TrimPrefix(token, []byte("/"))) }

// AppendString appends the bytes of a string in a content stream, which is
// given with its brackets.
func AppendString(plain, token []byte) []byte {
	if len(token) >= len("()") && token[0] == '(' {
		return appendLiteral(plain, token[1:len(token)-1])
	}
	return appendHex(plain, token)
}

// hexValues has -1 for what is not a digit. A table spares a branch that the CPU
// cannot predict, and most text on pages is in hexadecimal strings.
var hexValues = func() (values [256]int8) {
	for c := range values {
		values[c] = -1
	}
	for value := range int8(16) {
		values["0123456789abcdef"[value]], values["0123456789ABCDEF"[value]] = value, value
	}
	return values
}()

func hexValue(c byte) int { return int(hexValues[c]) }

// unhex passes over what is not a digit, and ends an odd number of them with 0.
func unhex(text []byte) []byte { return appendHex(make([]byte, 0, len(text)/2+1), text) }

func appendHex(plain, text []byte) []byte {
	second := false
	for _, c := range text {
		switch digit := hexValue(c); {
		case digit < 0:
			continue
		case second:
			plain[len(plain)-1] |= byte(digit)
		default:
			plain = append(plain, byte(digit<<4))
		}
		second = !second
	}
	return plain
}

// unescapeLiteral accepts every escape, as viewers do; pdfcpu refuses some.
func unescapeLiteral(text []byte) []byte {
	if bytes.IndexByte(text, '\\') < 0 {
		return text
	}
	return appendLiteral(make([]byte, 0, len(text)), text)
}

func appendLiteral(plain, text []byte) []byte {
	for {
		before, after, _ := bytes.Cut(text, []byte{'\\'})
		if plain = append(plain, before...); len(after) == 0 {
			return plain
		}
		plain, text = appendEscape(plain, after)
	}
}

func appendEscape(plain, text []byte) (longer, rest []byte) {
	var value byte
	digits := 0
	for ; digits < min(3, len(text)) && text[digits] >= '0' && text[digits] <= '7'; digits++ {
		value = value<<3 | (text[digits] - '0')
	}
	switch letter := strings.IndexByte("nrtbf", text[0]); {
	case digits > 0:
		return append(plain, value), text[digits:]
	case letter >= 0:
		return append(plain, "\n\r\t\b\f"[letter]), text[1:]
	case text[0] == '\r':
		return plain, bytes.TrimPrefix(text[1:], []byte("\n"))
	case text[0] == '\n':
		return plain, text[1:]
	}
	return append(plain, text[0]), text[1:]
}
