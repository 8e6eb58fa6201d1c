package transfer

import (
	"bytes"
)

// QuotedPrintable appends the decoded text to dst. Line ends stay as they are,
// and so does an equals sign that starts no escape.
func QuotedPrintable(dst, text []byte) []byte {
	for line := range bytes.Lines(text) {
		content := bytes.TrimRight(line, "\r\n")
		end := line[len(content):]
		// Relays may pad a line, so an encoder escapes the blanks that count.
		content = bytes.TrimRight(content, " \t")
		if joined, soft := bytes.CutSuffix(content, []byte("=")); soft {
			content, end = joined, nil
		}
		dst = append(unescape(dst, content), end...)
	}
	return dst
}

// HasBrokenSoftBreak reports whether an equals sign stands before a carriage
// return that ends no line. Decoders keep it, drop it or drop the rest of the line.
func HasBrokenSoftBreak(text []byte) bool {
	for line := range bytes.Lines(text) {
		if bytes.Contains(bytes.TrimRight(line, " \t\r\n"), []byte("=\r")) {
			return true
		}
	}
	return false
}

func unescape(dst, text []byte) []byte {
	for {
		at := bytes.IndexByte(text, '=')
		if at < 0 {
			return append(dst, text...)
		}
		dst, text = append(dst, text[:at]...), text[at+1:]
		if c, ok := Escaped(text); ok {
			dst, text = append(dst, c), text[2:]
		} else {
			dst = append(dst, '=')
		}
	}
}

// Escaped returns the byte that the two hexadecimal digits at the start of
// text stand for.
func Escaped(text []byte) (c byte, ok bool) {
	if len(text) < 2 {
		return 0, false
	}
	high, low := nibble(text[0]), nibble(text[1])
	return high<<4 | low, high|low < 16
}

// nibble stands in for package hex, which makes an error of each stray sign.
func nibble(c byte) byte {
	if digit := c - '0'; digit < 10 {
		return digit
	}
	if letter := (c | 0x20) - 'a'; letter < 6 {
		return letter + 10
	}
	return 16
}
