package transfer

import (
	"bytes"
	"encoding/hex"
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
	if len(text) < 2 || !isHex(text[0]) || !isHex(text[1]) {
		return 0, false
	}
	var out [1]byte
	_, err := hex.Decode(out[:], text[:2])
	return out[0], err == nil
}

// isHex spares hex.Decode the making of an error for each stray equals sign.
func isHex(c byte) bool { return '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'f' }
