package transfer

import (
	"bytes"
	"iter"
)

// YEncBegin starts the line before a file in yEnc.
const YEncBegin = "=ybegin "

// YEncBlocks yields the name and the lines of each file in yEnc, which
// Thunderbird offers as an attachment.
func YEncBlocks(text []byte) iter.Seq2[string, []byte] {
	return func(yield func(string, []byte) bool) {
		for {
			before, rest, found := bytes.Cut(text, []byte(YEncBegin))
			if !found {
				return
			}
			var line, block []byte
			if line, text, _ = bytes.Cut(rest, []byte("\n")); len(before) > 0 && before[len(before)-1] != '\n' {
				continue
			}
			_, name, _ := bytes.Cut(line, []byte(" name="))
			if block, text, _ = bytes.Cut(text, []byte("\n=yend")); !yield(string(bytes.TrimSpace(name)), block) {
				return
			}
		}
	}
}

// YDecode appends the decoded lines to dst.
func YDecode(dst, text []byte) []byte {
	const shift, escapeShift = 42, 64
	if bytes.HasPrefix(text, []byte("=ypart ")) {
		_, text, _ = bytes.Cut(text, []byte("\n"))
	}
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '=' && i+1 < len(text):
			i++
			dst = append(dst, text[i]-shift-escapeShift)
		case c != '\r' && c != '\n':
			dst = append(dst, c-shift)
		}
	}
	return dst
}
