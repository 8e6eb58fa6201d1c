package mime

import (
	"bytes"
	"regexp"

	"pdfverdict/mime/archive"
	"pdfverdict/mime/transfer"
)

const encodingField = "content-transfer-encoding"

// leftover walks undecoded text in which go-message found no parts. A client
// may find some, so every field that declares an encoding is taken to start one.
func (w *Walker) leftover(text []byte, name string, at Place) {
	if len(text) == 0 {
		return
	}
	// A PDF may quote such a field, and must not be cut there.
	if startsAsPDF(text) {
		w.bodyText(text, name, at)
		w.hiddenParts(text, at, func([]byte, Place) {})
		return
	}
	w.hiddenParts(text, at, func(plain []byte, at Place) { w.bodyText(plain, name, at) })
}

// hiddenParts walks the encoded parts in text, and gives plain what lies between them.
func (w *Walker) hiddenParts(text []byte, at Place, plain func([]byte, Place)) {
	for name, block := range transfer.YEncBlocks(text) {
		if w.admit(at.deeper()) {
			w.decodeInto(len(block), file{name: name}, at, w.attachment(at), func(dst []byte) []byte { return transfer.YDecode(dst, block) })
		}
	}
	h, found := findHeader(text)
	at.rereading = at.rereading || found
	for found && w.admit(at.deeper()) {
		if bytes.Contains(text[:h.start], []byte(markHeader)) && !bytes.Contains(text[:h.start], []byte("%%EOF")) && w.mayReread(text, at) {
			plain(text, at) // the field is inside a raw PDF
		} else {
			plain(text[:h.start], at.closed())
		}
		p := readPart(text[h.start:h.end])
		text = text[h.end:]
		e := h.encoding
		h, found = findHeader(text)
		end := dashedLine(text[:h.start])
		w.hiddenPart(text, end, e, p.content("text/plain"), at.deeper())
		text, h.start, h.end = text[end:], h.start-end, h.end-end
	}
	if !found {
		plain(text, at)
	}
}

// hiddenPart walks the part that starts text, and probably stops at end. If
// the file there is not whole, a client may have read on, and so does this.
func (w *Walker) hiddenPart(text []byte, end int, e encoding, c content, at Place) {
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
	const longestMagic = 16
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

// hiddenHeader is the place of the lines around a field that declares an encoding.
type hiddenHeader struct {
	start, end int
	encoding   encoding
}

var blankLine = regexp.MustCompile(`\n[ \t]*\r?\n|\r\r`)

// findHeader returns an empty header at the end of a text that has none.
func findHeader(text []byte) (h hiddenHeader, found bool) {
	const maxValue, maxRest = 128, 16 << 10
	for from := 0; ; {
		at := indexFold(text[from:], encodingField, len("content"))
		if at < 0 {
			return hiddenHeader{start: len(text), end: len(text)}, false
		}
		at += from
		from = at + len(encodingField)
		rest := text[from:min(from+maxRest, len(text))]
		value, isField := bytes.CutPrefix(bytes.TrimLeft(rest[:min(len(rest), maxValue)], " \t"), []byte(":"))
		value, _, _ = bytes.Cut(bytes.TrimSpace(value), []byte("\r"))
		value, _ = cutLine(value)
		h.encoding = parseEncoding(string(value))
		// MayHoldPDF sees the word base64 anywhere, but other fields only where a line starts.
		if !isField || h.encoding == identity || h.encoding != base64 && !startsLine(text, at) {
			continue
		}
		h.start, h.end = headerStart(text, at), from+len(rest)
		if blank := blankLine.FindIndex(rest); blank != nil {
			h.end = from + blank[1]
		}
		// Without a blank line, the body starts at the first line that is no field.
		if body := firstStrayLine(text[at:h.end]); h.end == from+len(rest) || h.end-at-body > 256 {
			h.end = at + body
		}
		return h, true
	}
}

func startsLine(text []byte, at int) bool {
	before := bytes.TrimRight(text[:at], " \t")
	return len(before) == 0 || before[len(before)-1] == '\n'
}

// headerStart goes back from a field to the start of the fields before it.
func headerStart(text []byte, at int) int {
	const maxLength = 4 << 10
	floor := max(at-maxLength, 0)
	start := floor + bytes.LastIndexByte(text[floor:at], '\n') + 1
	if start == floor && floor > 0 {
		return at
	}
	for first := start; start > floor; {
		start = floor + bytes.LastIndexByte(text[floor:start-1], '\n') + 1
		line, _ := cutLine(text[start:])
		if _, _, isField := splitField(line); isField && !isBlank(line[0]) && line[0] != '-' && (start > floor || floor == 0) {
			first = start
		} else if len(line) == 0 || !isBlank(line[0]) {
			return first
		}
		if start == floor {
			return first
		}
	}
	return start
}

func firstStrayLine(header []byte) int {
	rest := header
	for len(rest) > 0 {
		field, after := cutField(rest)
		if _, _, ok := splitField(field); !ok {
			break
		}
		rest = after
	}
	return len(header) - len(rest)
}
