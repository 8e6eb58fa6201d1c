// Package outlook lists the attachments of Outlook's two wrappers: TNEF, known
// as winmail.dat, and the compound files of .msg and older Office documents.
package outlook

import (
	"bytes"
	"cmp"
	"io"

	"pdfverdict/mime/container"
)

// TNEFMagic starts a TNEF stream.
const TNEFMagic = "\x78\x9f\x3e\x22"

// The attributes of [MS-OXTNEF] that matter here, without their type.
const (
	attSubject        = 0x8004
	attBody           = 0x800c
	attAttachData     = 0x800f
	attAttachTitle    = 0x8010
	attAttachRendData = 0x9002
	attMsgProps       = 0x9003
	attAttachment     = 0x9005
)

// TNEF lists the texts and attachments of a TNEF stream. Checksums are ignored.
func TNEF(data []byte) container.Members {
	return func(yield func(container.Member, error) bool) {
		const keySize, attributeHeader, checksumSize = 2, 9, 2
		t := tnefReader{yield: yield}
		c := cursor{data: data}
		c.take(len(TNEFMagic) + keySize)
		for len(c.data) >= attributeHeader && !t.done {
			c.take(1) // the level
			id := c.uint32() & 0xffff
			value := c.take(c.uint32())
			t.cut = c.short
			t.attribute(id, value)
			c.take(checksumSize)
		}
		t.flush()
		if t.cut && !t.done {
			yield(container.Member{}, io.ErrUnexpectedEOF)
		}
	}
}

type tnefReader struct {
	yield func(container.Member, error) bool
	done  bool
	cut   bool // the last attribute was cut short

	// The attachment under way. Its name may come after its data.
	title, name, mediaType string
	data                   []byte
	dataCut                bool
}

func (t *tnefReader) emit(m container.Member) { t.done = t.done || !t.yield(m, nil) }

func (t *tnefReader) attribute(id int, value []byte) {
	switch id {
	case attSubject, attBody:
		t.emit(container.Member{Text: true, Data: []byte(fromWindows1252(value))})
	case attAttachRendData:
		t.flush()
	case attAttachTitle:
		t.title = fromWindows1252(value)
	case attAttachData:
		t.setData(value, t.cut)
	case attMsgProps, attAttachment:
		if rest := eachProperty(value, t.property); len(rest) > 0 {
			// Outlook may be able to read what we could not.
			t.emit(container.Member{Data: rest})
		}
	}
}

func (t *tnefReader) property(p property) {
	switch p.id {
	case propSubject, propBody, propHTML:
		t.emit(p.asText())
	case propLongName:
		t.name = p.text()
	case propMediaType:
		t.mediaType = cmp.Or(t.mediaType, p.text())
	case propData:
		if p.kind == kindObject {
			const interfaceID = 16
			p.value = p.value[min(interfaceID, len(p.value)):]
			t.mediaType = "message/rfc822" // named after its subject, whatever that ends in
		}
		t.setData(p.value, p.cut)
	}
}

// setData lists any earlier data of the attachment, such as the placeholder of
// an embedded message, without a name.
func (t *tnefReader) setData(data []byte, cut bool) {
	if len(t.data) > 0 {
		t.emit(container.Member{Data: t.data})
	}
	t.data, t.dataCut = data, cut
}

func (t *tnefReader) flush() {
	m := container.Member{Name: cmp.Or(t.name, t.title), Type: t.mediaType, Data: t.data}
	if t.dataCut {
		r := io.MultiReader(bytes.NewReader(m.Data), container.Failing(io.ErrUnexpectedEOF))
		m.Data, m.Open = nil, func() (io.Reader, error) { return r, nil }
	}
	if len(t.data) > 0 {
		t.emit(m)
	}
	*t = tnefReader{yield: t.yield, done: t.done, cut: t.cut}
}
