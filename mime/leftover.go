package mime

import (
	"bytes"

	"pdfverdict/mime/archive"
	"pdfverdict/mime/transfer"
)

const encodingField = "content-transfer-encoding"

// leftover walks undecoded text in which go-message found no parts.
func (w *Walker) leftover(text []byte, name string, at Location) {
	// Some bounces quote the start of a message in their text, where no delimiter marks its end.
	at.unclosed = true
	if w.hiddenParts(text, at) {
		at.rereading = true
	}
	w.bodyText(file{name: name, data: text}, at)
}

// hiddenParts takes each field that declares an encoding to start a part, since
// a client may see a delimiter before it. It reports whether there is one.
func (w *Walker) hiddenParts(text []byte, at Location) (hasParts bool) {
	for name, block := range transfer.YEncBlocks(text) {
		if w.countPart(at.deeper()) {
			w.decodeInto(len(block), file{name: name}, at, w.attachment(at), func(dst []byte) []byte { return transfer.YDecode(dst, block) })
		}
	}
	if indexFold(text, encodingField, len("content")) < 0 {
		return false
	}
	at.rereading = true
	// Some clients end a line at a carriage return alone.
	if hasBareReturn(text) && w.mayReread(text, at) {
		lines := bytes.ReplaceAll(bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")), []byte("\r"), []byte("\n"))
		hasParts = w.encodedParts(lines, at)
	}
	return w.encodedParts(text, at) || hasParts
}

func (w *Walker) encodedParts(text []byte, at Location) (hasParts bool) {
	for next, found := findHeader(text); found && w.countPart(at.deeper()); hasParts = true {
		h := next
		p := readPart(text[h.start:h.end])
		text = text[h.end:]
		next, found = findHeader(text)
		w.hiddenPart(text, dashedLine(text[:next.start]), h.encoding, p.content("text/plain"), at.deeper())
	}
	return hasParts
}

// hiddenPart walks the part that starts text, and probably stops at end. If
// the file there is not whole, a client may have read on, and so does this.
func (w *Walker) hiddenPart(text []byte, end int, e encoding, c content, at Location) {
	c.attached = c.attached || e != quotedPrintable
	readOn := false
	w.decode(trimLineEnd(text[:end]), e, c.file(), at, func(f file) {
		if readOn = readOn || !f.looksWhole() && hasMoreThanDelimiters(text[end:]); !readOn {
			w.leaf(f, c, at.within(text, end))
		}
	})
	if readOn {
		w.decode(text, e, c.file(), at, func(f file) { w.leaf(f, c, at) })
	}
}

// looksWhole reports whether more bytes could not add to a PDF or a container.
func (f file) looksWhole() bool {
	switch head := headOf(f.data); {
	case archive.IsZip(head):
		return archive.HasZipEnd(f.data)
	case hintsAtPDF(head):
		return endsAsPDF(f.data)
	default:
		return (len(head) == 0 || len(head) >= longestMagic) && f.format() == noFormat
	}
}

func hasMoreThanDelimiters(text []byte) bool {
	for line := range bytes.Lines(text) {
		if line = bytes.TrimSpace(line); len(line) > 0 && !bytes.HasPrefix(line, []byte("--")) {
			return true
		}
	}
	return false
}

// hiddenHeader is the extent of the lines around a field that declares an encoding.
type hiddenHeader struct {
	start, end int
	encoding   encoding
}

// findHeader returns an empty header at the end of a text that has none.
func findHeader(text []byte) (h hiddenHeader, found bool) {
	const maxValue = 128
	for from := 0; ; {
		at := indexFold(text[from:], encodingField, len("content"))
		if at < 0 {
			return hiddenHeader{start: len(text), end: len(text)}, false
		}
		at += from
		from = at + len(encodingField)
		value, isField := bytes.CutPrefix(bytes.TrimLeft(text[from:min(from+maxValue, len(text))], " \t"), []byte(":"))
		e := parseEncoding(string(bytes.TrimSpace(value)))
		// MayHoldPDF sees the word base64 anywhere, but other fields only where a line starts.
		if isField && (e == base64 || e != identity && startsLine(text, at)) {
			return hiddenHeader{headerStart(text, at), at + headerLength(text[at:]), e}, true
		}
	}
}

func startsLine(text []byte, at int) bool {
	before := bytes.TrimRight(text[:at], " \t")
	return len(before) == 0 || before[len(before)-1] == '\n'
}

// headerStart goes back from a field to the first of the fields before it.
func headerStart(text []byte, at int) (start int) {
	const maxLength = 4 << 10
	before := text[max(at-maxLength, 0):at]
	for start = at; len(before) > 0; {
		lineStart := bytes.LastIndexByte(before[:len(before)-1], '\n') + 1
		line, _ := cutLine(before[lineStart:])
		_, _, isField := splitField(line)
		if len(line) == 0 || !isBlank(line[0]) && (!isField || line[0] == '-') || lineStart == 0 && at > maxLength {
			break
		}
		if before = before[:lineStart]; !isBlank(line[0]) {
			start = max(at-maxLength, 0) + lineStart
		}
	}
	return start
}

// headerLength goes on to the blank line, past a few lines that are no fields.
// If there are more, the body starts at the first of them.
func headerLength(text []byte) int {
	const maxStray = 200
	firstStray := -1
	for rest := text; len(rest) > 0; {
		line, after := cutLine(rest)
		at := len(text) - len(rest)
		if len(bytes.TrimSpace(line)) == 0 {
			return len(text) - len(after)
		}
		if _, _, isField := splitField(line); firstStray < 0 && !isField && !isBlank(line[0]) {
			firstStray = at
		}
		if rest = after; firstStray >= 0 && (len(text)-len(rest) > firstStray+maxStray || hasAnyPrefix(line, transfer.PDFInBase64)) {
			return firstStray
		}
	}
	return len(text)
}
