package mime

import (
	"bytes"
	"slices"
	"strings"

	"pdfverdict/mime/transfer"
)

type encoding int

const (
	identity encoding = iota
	base64
	quotedPrintable
	uuencode
)

func parseEncoding(field string) encoding {
	switch word := strings.TrimPrefix(firstWord(field), "x-"); {
	case strings.HasPrefix(word, "base64"):
		return base64
	case strings.HasPrefix(word, "quoted"):
		return quotedPrintable
	case strings.HasPrefix(word, "uue"):
		return uuencode
	}
	return identity
}

func (w *Walker) message(message []byte, at Place) {
	h := parseHeader(withLineFeeds(bytes.TrimPrefix(message, []byte(byteOrderMark))))
	if w.visitor.text != nil {
		w.visitor.text(DecodeHeader(string(h.subject)))
	}
	w.entity(h, "text/plain", at)
}

// entity walks a message or a part, whose type is defaultType if it has none.
func (w *Walker) entity(h header, defaultType string, at Place) {
	if !w.admit(at) {
		return
	}
	f := file{name: h.fileName(), mediaType: h.mediaType(defaultType)}
	if h.isMultipart() && w.multipart(&h, h.body, at) {
		if !slices.ContainsFunc(h.types, func(field string) bool { return !isMultipart(field) }) || !w.mayReread(h.body, f, at) {
			return
		}
		h.types = nil // now read as the leaf that it also claims to be
	}

	// The part has failed to be a PDF only if no reading of it is one.
	before, all := w.pdfs, readings(&h)
	for i, r := range all {
		f.excused = i < len(all)-1 || w.pdfs > before
		if i == 0 || w.mayReread(r.text, f, at) {
			w.decode(r, f, at, func(f file) { w.leaf(&h, f, r.encoding != identity, at) })
		}
	}
}

// reading is one way to take the body of a part.
type reading struct {
	text     []byte
	encoding encoding
}

func readings(h *header) []reading {
	if len(h.encodings) == 0 {
		return []reading{{h.body, identity}}
	}
	var all []reading
	for _, e := range h.encodings {
		// Stray lines put base64 out of step; elsewhere they are mere junk.
		if e == base64 && len(h.stray) > 0 {
			all = append(all, reading{h.stray, e})
		}
		all = append(all, reading{h.body, e})
	}
	return all
}

func (w *Walker) mayReread(data []byte, f file, at Place) bool {
	err := w.meter.reread(len(data))
	if err != nil {
		w.report(Unread, f, at, err)
	}
	return err == nil
}

// leaf walks the decoded body of a part.
func (w *Walker) leaf(h *header, f file, wasEncoded bool, at Place) {
	// A multipart must not be encoded, but some clients decode it.
	if wasEncoded && h.isMultipart() && w.multipart(h, f.data, at) {
		return
	}
	if w.visitor.text != nil && strings.HasPrefix(f.mediaType, "text/") {
		var charsets []string
		for _, field := range h.types {
			charsets = append(charsets, parameter(field, "charset")...)
		}
		w.visitor.text(plainText(f.data, f.mediaType, append(charsets, "utf-8")[0]))
	}
	if f.name == "" && isBodyType(f.mediaType) && !h.isAttachment() {
		w.bodyText(f, at)
	} else {
		w.show(f, f.data)
		w.file(f, at)
	}
}

// bodyText walks what clients show as the text of a message. MayHoldPDF
// depends on its looking no further than the marks.
func (w *Walker) bodyText(f file, at Place) {
	if bytes.Contains(f.data, []byte(markBinary)) {
		w.file(f, at)
		return
	}
	if isBuiltLikePDF(f.data) {
		w.found(f, at)
	}
	w.uuencoded(f.data, file{}, at)
}

// decode gives use the file that r encodes, unless its head rules out a PDF.
func (w *Walker) decode(r reading, f file, at Place, use func(file)) {
	switch r.encoding {
	case identity:
		f.data = r.text
		use(f)
	case uuencode:
		if !w.uuencoded(r.text, f, at) {
			f.data = r.text
			use(f)
		}
	case quotedPrintable:
		w.decodeInto(len(r.text), f, at, use, func(dst []byte) []byte { return transfer.QuotedPrintable(dst, r.text) })
	case base64:
		if len(r.text) > 4*headSize && !f.isPromising() && w.isMerelyMedia(r.text, f) {
			return
		}
		w.decodeInto(transfer.Base64Room(len(r.text)), f, at, use, func(dst []byte) []byte {
			return withoutFooter(transfer.Base64(dst, r.text, 0))
		})
	}
}

func (w *Walker) decodeInto(room int, f file, at Place, use func(file), decode func(dst []byte) []byte) {
	if err := w.meter.reread(room); err != nil {
		w.report(Unread, f, at, err)
		return
	}
	f.data = decode(w.buffers.take(room))
	use(f)
	w.buffers.give(f.data)
}

func (w *Walker) isMerelyMedia(encoded []byte, f file) bool {
	head, _ := transfer.Base64(w.buffers.take(4*headSize), encoded, headSize)
	defer w.buffers.give(head)
	return isMedia(head) && !f.deservesUnpacking(head)
}

// withoutFooter drops what a mailing list's footer decodes to after the end of
// a PDF, unless a viewer could take it for more of the file.
func withoutFooter(data []byte, sure int) []byte {
	const maxFooter = 4 << 10
	tail := data[sure:]
	if len(tail) > maxFooter || containsAny(tail, "obj", "xref", "trailer", "%%EOF") ||
		!bytes.HasSuffix(bytes.TrimSpace(data[:sure]), []byte("%%EOF")) {
		return data
	}
	return data[:sure]
}

// uuencoded walks the files in a text, and reports whether it has any. They
// take the name and type of part, where it has them.
func (w *Walker) uuencoded(text []byte, part file, at Place) (hasFiles bool) {
	for block := range transfer.UUBlocks(text) {
		hasFiles = true
		if !w.admit(at.deeper()) {
			break
		}
		f := part
		if f.name == "" || isPDFName(block.Name) {
			f.name = block.Name
		}
		use := func(f file) {
			w.show(f, f.data)
			w.file(f, at.deeper())
		}
		if block.Base64 {
			w.decode(reading{block.Text, base64}, f, at, use)
		} else {
			w.decodeInto(transfer.UURoom(block.Text), f, at, use, func(dst []byte) []byte { return transfer.UUDecode(dst, block.Text) })
		}
	}
	return hasFiles
}
