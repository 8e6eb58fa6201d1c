package mime

import (
	"bytes"
	"strings"
	"unicode/utf8"

	"pdfverdict/mime/transfer"
)

// The walk looks further into the text of a message only if it has one of
// these marks, or a line that starts a uuencoded file.
const (
	markHeader = "%PDF-"
	markObject = "endobj"
	markBinary = "\x00"
	markBase64 = "base64" // in either case
	markBegin  = "begin"

	allMarks = markHeader + markObject + markBinary + markBase64 + "BASE" + transfer.PDFInBase64 + markBegin
)

// maxPlainParts keeps a message that is passed unread far from the default
// limits on parts and nesting.
const maxPlainParts = 32

// MayHoldPDF reports whether a message needs to be walked. It decodes nothing
// and allocates nothing, so it is safe to run outside a sandbox. False proves
// that a walk would find nothing: every part is unnamed text or HTML, none is
// in base64, and the text has none of the marks that a walk follows up.
func MayHoldPDF(message []byte) bool {
	if bytes.IndexByte(message, '\n') < 0 {
		return true
	}
	var g prefilter
	message = trimLead(message)
	for rest := message; len(rest) > 0; {
		line, after := cutLine(rest)
		if g.needsWalk(line, rest) {
			return true
		}
		if len(rest)-len(after) >= len(line)+len("\r\n") {
			g.returns++
		}
		g.previous, rest = line, after
	}
	// Some clients end a line at a carriage return alone.
	return bytes.Count(message, []byte("\r")) > g.returns || hasMark(message) || mayHideMark(g.quoted)
}

// prefilter is what MayHoldPDF remembers from line to line.
type prefilter struct {
	previous  []byte
	quoted    []byte // from the first part in quoted-printable on
	dashLines int
	returns   int // carriage returns that end a line
	// What the fields since the last blank line have declared.
	isMultipart, isQuoted bool
}

// needsWalk looks at a line, with which rest starts.
func (g *prefilter) needsWalk(line, rest []byte) bool {
	if len(line) == 0 {
		g.isMultipart, g.isQuoted = false, false
		return false
	}
	switch line[0] {
	case 'c', 'C':
		return hasPrefixFold(line, "content-") && !g.acceptsField(rest)
	case '-':
		if bytes.HasPrefix(line, []byte("--")) {
			g.dashLines++
		}
		return g.dashLines > maxPlainParts
	case ' ', '\t':
		return declaresEncoding(rest)
	case 'b':
		return startsUUBlock(rest, g.quoted != nil && !bytes.HasSuffix(g.previous, []byte(" =")))
	case '=':
		return bytes.HasPrefix(line, []byte(transfer.YEncBegin))
	}
	return false
}

// acceptsField refuses an encoded multipart too, whose fields are out of sight.
func (g *prefilter) acceptsField(rest []byte) bool {
	field, _ := cutField(rest)
	g.isMultipart = g.isMultipart || containsFold(field, "multipart/")
	if g.isQuoted = g.isQuoted || containsFold(field, "quoted"); g.isQuoted && g.quoted == nil {
		g.quoted = rest
	}
	return isPlainField(field) && (!g.isMultipart || !g.isQuoted)
}

// declaresEncoding looks at an indented line, which a part's first may be. It
// passes over the list of fields in a DKIM signature.
func declaresEncoding(text []byte) bool {
	for len(text) > 0 && isBlank(text[0]) {
		text = text[1:]
	}
	if len(text) == 0 || text[0]|0x20 != 'c' || !hasPrefixFold(text, encodingField) {
		return false
	}
	value := text[:min(len(text), 256)]
	return containsFold(value, "quoted") || containsFold(value, "uue")
}

// isPlainField reports whether a Content field leaves its part mere text.
func isPlainField(field []byte) bool {
	name, value, _ := splitField(field)
	word, _, _ := bytes.Cut(value, []byte(";"))
	isOneOf := func(words ...string) bool {
		for _, w := range words {
			if equalFold(bytes.TrimSpace(word), w) {
				return true
			}
		}
		return false
	}
	switch {
	case equalFold(name, "content-type"):
		return isOneOf("text/plain", "text/html", "multipart/alternative", "multipart/mixed", "multipart/related") && !containsFold(value, "name")
	case equalFold(name, "content-disposition"):
		return isOneOf("inline") && !containsFold(value, "name")
	case equalFold(name, "content-transfer-encoding"):
		return isOneOf("7bit", "8bit", "binary", "quoted-printable")
	}
	return true
}

func containsFold(text []byte, word string) bool {
	for i, c := range text {
		if c|0x20 == word[0] && hasPrefixFold(text[i:], word) {
			return true
		}
	}
	return false
}

func hasMark(text []byte) bool {
	// Searching from the rare letter first is several times faster on prose.
	return bytes.Contains(text, []byte(markBinary)) || bytes.Contains(text, []byte(markHeader)) ||
		endsAtRareLetter(text, markObject) || bytes.Contains(text, []byte(transfer.PDFInBase64)) || indexFold(text, markBase64, len("base")) >= 0
}

func endsAtRareLetter(text []byte, word string) bool {
	for end := 0; ; {
		at := bytes.IndexByte(text[end:], word[len(word)-1])
		if at < 0 {
			return false
		}
		if end += at + 1; bytes.HasSuffix(text[:end], []byte(word)) {
			return true
		}
	}
}

// startsUUBlock errs toward yes, since escapes may follow the word.
func startsUUBlock(text []byte, isQuoted bool) bool {
	rest, ok := bytes.CutPrefix(text, []byte(markBegin))
	rest, isWord := bytes.CutPrefix(rest, []byte(" "))
	if !ok || len(rest) == 0 || rest[0]|0x20 < 'a' || rest[0]|0x20 > 'z' {
		return ok
	}
	_, next := cutLine(rest)
	return isWord && (isQuoted || transfer.StartsUULine(next))
}

// mayHideMark reports whether quoted-printable could spell a mark: by an
// escape that no encoder needs, or across a soft line break.
func mayHideMark(text []byte) bool {
	for at := 0; ; at++ {
		next := bytes.IndexByte(text[at:], '=')
		if next < 0 {
			return false
		}
		at += next
		before, after := text[:at], text[at+1:]
		if c, ok := transfer.Escaped(after); ok {
			if spellsMark(c, after[2:]) {
				return true
			}
		} else if rest, ok := cutSoftBreak(after); ok && joinsMark(before, rest) {
			return true
		}
	}
}

func cutSoftBreak(text []byte) (rest []byte, ok bool) {
	for i, c := range text {
		if c != '\r' && !isBlank(c) {
			return text[i+1:], c == '\n'
		}
	}
	return nil, false
}

// spellsMark reports whether the escaped byte c could be part of a mark, or
// end the line before one.
func spellsMark(c byte, after []byte) bool {
	if c == '\n' {
		return len(after) > 0 && after[0] == 'b' && (startsUUBlock(after, true) || bytes.IndexByte(after[:min(len(after), len(markBegin))], '=') >= 0)
	}
	return c < utf8.RuneSelf && strings.IndexByte(allMarks, c) >= 0
}

// joinsMark reports whether a mark could straddle a soft line break.
func joinsMark(before, after []byte) bool {
	if len(before) == 0 || len(after) == 0 || strings.IndexByte(allMarks, before[len(before)-1]) < 0 ||
		after[0] != '=' && strings.IndexByte(allMarks, after[0]) < 0 {
		return false
	}
	for _, mark := range [...]string{markHeader, markObject, markBegin, markBase64, transfer.PDFInBase64} {
		for cut := 1; cut < len(mark) && cut <= len(before); cut++ {
			lead := before[:len(before)-cut]
			if before[len(before)-1]|0x20 != mark[cut-1]|0x20 || !equalFold(before[len(lead):], mark[:cut]) ||
				mark == markBegin && !bytes.HasSuffix(lead, []byte("\n")) {
				continue
			}
			// The rest is there, or is cut short by another break.
			rest := after[:min(len(after), len(mark)-cut)]
			if rest, _, _ = bytes.Cut(rest, []byte("=")); equalFold(rest, mark[cut:cut+len(rest)]) {
				return true
			}
		}
	}
	return false
}
