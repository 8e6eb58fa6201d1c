package mime

import (
	"bytes"
	"errors"
	"strings"
)

var errPartial = errors.New("goes on in another message")

func (w *Walker) message(message []byte, at Location) {
	p := readMessage(message)
	if w.visitor.text != nil {
		w.visitor.text(DecodeHeader(p.Get("Subject")))
	}
	w.part(p, "text/plain", at)
}

// part walks a message or a part, whose type is defaultType if it has none.
func (w *Walker) part(p part, defaultType string, at Location) {
	if !w.countPart(at) {
		return
	}
	c := p.content(defaultType)
	at.rereading = at.rereading || c.disputed || p.refused != nil || len(c.encodings) > 1
	if isMultipart(c.mediaType) && w.multipart(p.body, c, at) && !c.disputed && p.refused == nil {
		return
	}
	if c.mediaType == "message/partial" && (c.parameters["number"] == "" || c.parameters["number"] != c.parameters["total"]) {
		at.continues = errPartial
	}
	for _, e := range c.encodings {
		if w.body(p.body, e, c, at); e != identity && len(p.refused) > len(p.body) && !isBlank(p.refused[0]) {
			w.body(p.refused, e, c, at)
		}
	}
	if p.refused != nil && w.mayReread(p.refused, at) {
		w.leftover(p.refused, c.name, at)
	}
}

// multipart walks the parts of body, and reports whether it has any.
func (w *Walker) multipart(body []byte, c content, at Location) bool {
	partType := "text/plain"
	if c.mediaType == "multipart/digest" {
		partType = "message/rfc822"
	}
	for piece := range split(body, c.parameters["boundary"]) {
		inside := at.deeper()
		switch {
		case w.stopped:
			return true
		case piece.isLast && len(piece.text) == len(body):
			return false
		case piece.isLast:
			inside.unclosed = true
		default:
			inside = inside.closed()
		}
		if piece.isPart {
			w.part(readPart(piece.text), partType, inside)
		} else {
			w.leftover(piece.text, "", inside)
		}
	}
	return true
}

// body walks the body of a part in one encoding. Where a client sees a
// delimiter that go-message does not, more parts lie in it.
func (w *Walker) body(text []byte, e encoding, c content, at Location) {
	if at.rereading && !w.mayReread(text, at) {
		return
	}
	if e == identity && !c.attached {
		w.showText(text, c)
		w.leftover(text, "", at)
		return
	}
	dashes := dashedLine(text)
	at.rereading = at.rereading || dashes < len(text) && !isMessageType(c.mediaType)
	w.decode(text, e, c.file(), at, func(f file) { w.leaf(f, c, at) })
	switch {
	case e == base64:
		w.leftover(text[dashes:], "", at)
	case e == identity && isMessageType(c.mediaType):
	default:
		w.hiddenParts(text, at)
	}
}

// dashedLine returns where the first line that starts with two dashes does, or the text's length.
func dashedLine(text []byte) int {
	for start := 0; ; start += 2 {
		at := bytes.Index(text[start:], []byte("--"))
		if at < 0 {
			return len(text)
		}
		if start += at; start == 0 || text[start-1] <= ' ' {
			return start
		}
	}
}

func (c content) file() file { return file{name: c.name, mediaType: c.mediaType} }

// leaf walks the decoded body of a part.
func (w *Walker) leaf(f file, c content, at Location) {
	w.showText(f.data, c)
	switch {
	case isMultipart(c.mediaType) && !c.attached:
		// A multipart must not be encoded, but some clients decode it.
		if w.countPart(at.deeper()) && !w.multipart(f.data, c, at) {
			w.leftover(f.data, "", at.deeper())
		}
	case c.mediaType == "message/partial":
		// A later piece starts anywhere, so it need not have the marks of a text.
		at.rereading = true
		w.file(f, at)
		w.sweepEncoded(f, at)
	case c.attached && errors.Is(at.continues, errPartial) && len(f.data) < longestMagic:
		w.report(Unread, f, at, errPartial)
	case c.attached:
		w.showMember(f, f.data)
		w.file(f, at)
	default:
		w.bodyText(f, at)
	}
}

func (w *Walker) showText(data []byte, c content) {
	if w.visitor.text != nil && (strings.HasPrefix(c.mediaType, "text/") || isMultipart(c.mediaType) && !c.disputed) {
		w.visitor.text(plainText(data, c.mediaType, c.parameters["charset"]))
	}
}

// bodyText walks what clients show as the text of a message. MayHoldPDF
// depends on its looking no further than the marks.
func (w *Walker) bodyText(f file, at Location) {
	text := f.data
	f.mediaType, f.isBody = "text/plain", true
	if !hasMark(text) {
		w.uuencoded(text, file{}, at)
		return
	}
	isBinary := bytes.Contains(text, []byte(markBinary))
	if isBinary {
		at.rereading = true
		w.rawContainers(text, at)
	}
	// A PDF after the header of a part is no PDF with junk before it.
	if junk, _, found := bytes.Cut(text, []byte(markHeader)); found && indexFold(junk, "content-", len("content")) >= 0 && hasRawPDF(text) {
		w.open(f, at)
		w.sweep(f, at)
		return
	}
	switch {
	case isBinary:
		w.file(f, at)
	case isBuiltLikePDF(text):
		w.found(f, at)
		w.sweepEncoded(f, at)
	default:
		w.sweep(f, at)
	}
}
