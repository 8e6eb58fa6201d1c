package mime

import (
	"bytes"
	"errors"
	"strings"

	"pdfverdict/mime/archive"
	"pdfverdict/mime/transfer"
)

var errSoftBreak = errors.New("has line breaks that mail clients decode in different ways")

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

// decode gives use each file that a client may make of text, unless its head
// rules out a PDF.
func (w *Walker) decode(text []byte, e encoding, f file, at Location, use func(file)) {
	switch e {
	case identity:
		f.data = text
		use(f)
	case uuencode:
		if !w.uuencoded(text, f, at) {
			w.decode(text, identity, f, at, use)
			w.decodeInto(transfer.UURoom(text), f, at, use, func(dst []byte) []byte { return transfer.UUDecode(dst, text) })
		}
	case quotedPrintable:
		if transfer.HasBrokenSoftBreak(text) {
			f.cut = errSoftBreak
		}
		w.decodeInto(len(text), f, at, use, func(dst []byte) []byte { return transfer.QuotedPrintable(dst, text) })
	case base64:
		if len(text) <= 4*headSize || f.claimsPDFOrContainer() || !w.isEncodedMedia(text, f) {
			w.decodeBase64(text, f, at, use)
		}
	}
}

// decodeBase64 also tries the other ways in which clients take an equals sign
// inside the text, and uses those that bring more to light.
func (w *Walker) decodeBase64(text []byte, f file, at Location, use func(file)) {
	inWay := func(padding transfer.Padding, use func(file)) {
		w.decodeInto(transfer.Base64Room(len(text)), f, at, use, func(dst []byte) []byte { return withoutFooter(padding.Decode(dst, text)) })
	}
	inWay(transfer.EndsGroup, func(usual file) {
		if use(usual); !transfer.HasInnerPadding(text) {
			return
		}
		for _, padding := range []transfer.Padding{transfer.FillsGroup, transfer.IsSkipped} {
			inWay(padding, func(other file) {
				if revealsMore(other.data, usual.data) {
					use(other)
				}
			})
		}
	})
}

// revealsMore reports whether data is more than noise where it differs from usual.
func revealsMore(data, usual []byte) bool {
	const margin = 8
	same := 0
	for same < min(len(data), len(usual)) && data[same] == usual[same] {
		same++
	}
	if same == len(data) {
		return false
	}
	tail := data[max(same-margin, 0):]
	return same < margin || containsAny(data[same:], "endobj", "xref", "%%EOF") || hasObject(tail) || hasFileMark(tail) || archive.HasZipEnd(data) && !archive.HasZipEnd(usual)
}

func (w *Walker) decodeInto(room int, f file, at Location, use func(file), decode func(dst []byte) []byte) {
	if err := w.meter.chargeReread(room); err != nil {
		w.report(Unread, f, at, err)
		return
	}
	buffer := getBuffer(room)
	f.data = decode(buffer)
	use(f)
	putBuffer(buffer[:min(room, cap(buffer))])
}

func (w *Walker) mayReread(data []byte, at Location) bool {
	err := w.meter.chargeReread(len(data))
	if err != nil {
		w.report(Unread, file{}, at, err)
	}
	return err == nil
}

func (w *Walker) isEncodedMedia(encoded []byte, f file) bool {
	head := transfer.Base64(getBuffer(4*headSize), encoded[:2*headSize])
	defer putBuffer(head[:4*headSize])
	f.data = head
	return len(head) >= headSize && isMedia(head) && !f.deservesUnpacking() && bytes.IndexByte(encoded[:2*headSize], '=') < 0
}

// withoutFooter drops what a mailing list's footer decodes to after the end of
// a PDF, unless a viewer could take it for more of the file.
func withoutFooter(data []byte, unpadded int) []byte {
	const maxFooter = 4 << 10
	tail := data[unpadded:]
	if len(tail) > maxFooter || containsAny(tail, "obj", "xref", "trailer", "%%EOF") || !endsAsPDF(data[:unpadded]) {
		return data
	}
	return data[:unpadded]
}

// uuencoded walks the files in a text, and reports whether it has any. They
// take the name and type of part, where it has them.
func (w *Walker) uuencoded(text []byte, part file, at Location) (hasFiles bool) {
	for block := range transfer.UUBlocks(text) {
		if hasFiles = true; !w.countPart(at.deeper()) {
			break
		}
		f := part
		if f.name == "" || isPDFName(block.Name) {
			f.name = block.Name
		}
		use := w.attachment(at.within(text, block.End))
		if block.Base64 {
			w.decode(block.Text, base64, f, at, use)
		} else {
			w.decodeInto(transfer.UURoom(block.Text), f, at, use, func(dst []byte) []byte { return transfer.UUDecode(dst, block.Text) })
		}
	}
	return hasFiles
}

// attachment returns a function that walks a file which a text carries.
func (w *Walker) attachment(at Location) func(file) {
	return func(f file) {
		w.showMember(f, f.data)
		w.file(f, at.deeper())
	}
}
