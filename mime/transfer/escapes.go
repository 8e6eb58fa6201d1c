package transfer

import (
	"bytes"
	"iter"
	"strconv"
)

// escapeStarts are the characters with which XML, JSON and URLs start an escape.
const escapeStarts = `&\%`

// escapeInRun reads an escape at the start of text. Its length is 0 unless it
// stands for a character of base64 or for white space.
func escapeInRun(text []byte) (c byte, length int) {
	const longest = len("&#x0000002B;")
	digits, base := text[:0], 16
	switch {
	case len(text) < 2:
	case text[0] == '%' && len(text) >= 3:
		digits, length = text[1:3], 3
	case text[0] == '\\' && text[1] == 'u' && len(text) >= 6:
		digits, length = text[2:6], 6
	case text[0] == '\\' && text[1] == '/':
		return '/', 2
	case text[0] == '\\' && (text[1] == 'r' || text[1] == 'n' || text[1] == 't'):
		return ' ', 2
	case text[0] == '&' && text[1] == '#':
		if length = bytes.IndexByte(text[:min(len(text), longest)], ';') + 1; length == 0 {
			return 0, 0
		}
		if digits, base = text[2:length-1], 10; text[2]|0x20 == 'x' {
			digits, base = digits[1:], 16
		}
	}
	if len(digits) == 0 {
		return 0, 0
	}
	value, err := strconv.ParseUint(string(digits), base, 8)
	if c = byte(value); err != nil || !inAlphabet[c] && c != ' ' && c != '\t' && c != '\r' && c != '\n' {
		return 0, 0
	}
	return c, length
}

// Unescape returns a run without the escapes of XML, JSON and URLs.
func Unescape(run []byte) []byte {
	if bytes.IndexByte(run, '&') < 0 && bytes.IndexByte(run, '\\') < 0 && bytes.IndexByte(run, '%') < 0 {
		return run
	}
	plain := make([]byte, 0, len(run))
	for {
		at := bytes.IndexAny(run, escapeStarts)
		if at < 0 {
			return append(plain, run...)
		}
		plain = append(plain, run[:at]...)
		c, length := escapeInRun(run[at:])
		if inAlphabet[c] {
			plain = append(plain, c)
		}
		run = run[at+max(length, 1):]
	}
}

// EscapedPDFs yields the text of each data: URL that holds a PDF in percent
// escapes, and not in base64.
func EscapedPDFs(text []byte) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		for rest := text; ; {
			// Commas are common in text, so the search is for what follows one.
			at := bytes.Index(rest, []byte("%25"))
			if at < 0 {
				return
			}
			end := at + len("%25")
			if at > 0 && rest[at-1] == ',' && bytes.HasPrefix(Unescape(rest[end:min(end+len("%50%44%46"), len(rest))]), []byte("PDF")) {
				if end = at + bytes.IndexAny(rest[at:], "\"\r\n"); end < at {
					end = len(rest)
				}
				if !yield(rest[at:end]) {
					return
				}
			}
			rest = rest[end:]
		}
	}
}

// Percent appends the decoded text of a URL to dst. Like a browser, it keeps a
// percent sign that starts no escape.
func Percent(dst, text []byte) []byte {
	for ; len(text) > 0; text = text[1:] {
		c := text[0]
		if escaped, ok := Escaped(text[1:]); ok && c == '%' {
			c, text = escaped, text[2:]
		}
		dst = append(dst, c)
	}
	return dst
}
