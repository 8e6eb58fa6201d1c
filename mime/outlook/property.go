package outlook

import (
	"bytes"
	"encoding/binary"
	"strings"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"pdfverdict/mime/container"
)

// The MAPI properties that matter here, and the kinds of value.
const (
	propSubject   = 0x0037
	propBody      = 0x1000
	propHTML      = 0x1013
	propData      = 0x3701
	propShortName = 0x3704
	propLongName  = 0x3707
	propMediaType = 0x370e
	firstNamed    = 0x8000

	kindObject   = 0x000d
	kindString   = 0x001e
	kindUnicode  = 0x001f
	kindGUID     = 0x0048
	kindBinary   = 0x0102
	kindMultiple = 0x1000
)

// maxText is how much of a name, subject or body is read.
const maxText = 512 << 10

type property struct {
	id, kind int
	value    []byte
	cut      bool
}

func (p property) text() string {
	if p.kind != kindUnicode {
		return fromWindows1252(p.value)
	}
	text, _ := unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM).NewDecoder().Bytes(p.value[:min(len(p.value), maxText)]) // replaces, never fails
	return strings.TrimRight(string(text), "\x00")
}

func (p property) asText() container.Member {
	m := container.Member{Text: true, Data: []byte(p.text())}
	if p.id == propHTML {
		m.Type = "text/html"
	}
	return m
}

// fromWindows1252 reads an 8-bit string in the commonest of the senders' code pages.
func fromWindows1252(value []byte) string {
	text, _ := charmap.Windows1252.NewDecoder().Bytes(bytes.TrimRight(value[:min(len(value), maxText)], "\x00")) // replaces, never fails
	return string(text)
}

// cursor reads little-endian data, and notes where it runs out.
type cursor struct {
	data  []byte
	short bool
}

func (c *cursor) take(n int) []byte {
	if n < 0 || n > len(c.data) {
		n, c.short = len(c.data), true
	}
	taken := c.data[:n]
	c.data = c.data[n:]
	return taken
}

func (c *cursor) uint32() int {
	if b := c.take(4); len(b) == 4 {
		return int(binary.LittleEndian.Uint32(b))
	}
	return 0
}

// counted reads a length and that many bytes, which are padded to four.
func (c *cursor) counted() (value []byte, cut bool) {
	value = c.take(c.uint32())
	cut = c.short
	c.take(-len(value) & 3)
	return value, cut
}

// eachProperty visits the strings and binaries of a TNEF property list, and
// returns what follows a property that it does not know.
func eachProperty(list []byte, visit func(property)) (rest []byte) {
	c := cursor{data: list}
	for count := c.uint32(); count > 0 && !c.short; count-- {
		tag := c.uint32()
		p := property{id: tag >> 16, kind: tag & 0xffff &^ kindMultiple}
		if p.id >= firstNamed {
			c.skipName()
		}
		size, known := valueSize(p.kind)
		if !known {
			return c.data
		}
		values := 1
		if size == 0 || tag&kindMultiple != 0 {
			values = c.uint32()
		}
		for ; values > 0 && !c.short; values-- {
			if c.take(size); size == 0 {
				p.value, p.cut = c.counted()
				visit(p)
			}
		}
	}
	return nil
}

func (c *cursor) skipName() {
	const guidSize, byNumber = 16, 0
	c.take(guidSize)
	if c.uint32() == byNumber {
		c.uint32()
	} else {
		c.counted()
	}
}

// valueSize returns the padded size of a kind of value, or 0 if it varies.
func valueSize(kind int) (size int, known bool) {
	switch kind {
	case kindObject, kindString, kindUnicode, kindBinary:
		return 0, true
	case 0x01, 0x02, 0x03, 0x04, 0x0a, 0x0b: // null, short, long, float, error, boolean
		return 4, true
	case 0x05, 0x06, 0x07, 0x14, 0x40: // double, currency, two times and a long long
		return 8, true
	case kindGUID:
		return 16, true
	}
	return 0, false
}
