package outlook

import (
	"bytes"
	"cmp"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/richardlehane/mscfb"

	"pdfverdict/mime/container"
)

// CompoundMagic starts a compound file.
const CompoundMagic = "\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"

// Compound lists the texts and attachments of a .msg file, with those of the
// messages embedded in it, and the files embedded in an Office document.
func Compound(data []byte) container.Members {
	return func(yield func(container.Member, error) bool) {
		doc, err := mscfb.New(bytes.NewReader(data))
		if err != nil {
			yield(container.Member{}, err)
			return
		}
		// Streams can share sectors, so all their text may exceed the file.
		c := compound{properties: map[propertyKey]*mscfb.File{}, textLeft: int64(len(data))}
		for _, f := range doc.File {
			if p, ok := parseStreamName(f.Name); ok {
				c.properties[keyOf(f, p.id)] = f
			}
		}
		for _, f := range doc.File {
			if m, ok := c.member(f); ok && !yield(m, nil) {
				return
			}
		}
	}
}

type compound struct {
	properties map[propertyKey]*mscfb.File
	textLeft   int64
}

type propertyKey struct {
	storage string
	id      int
}

func keyOf(sibling *mscfb.File, id int) propertyKey {
	return propertyKey{strings.Join(sibling.Path, "/"), id}
}

// parseStreamName reads a name such as __substg1.0_37010102.
func parseStreamName(name string) (property, bool) {
	digits, ok := strings.CutPrefix(strings.ToLower(name), "__substg1.0_")
	tag, err := strconv.ParseUint(digits, 16, 32)
	return property{id: int(tag >> 16), kind: int(tag & 0xffff)}, ok && err == nil
}

func (c *compound) member(f *mscfb.File) (m container.Member, ok bool) {
	if f.Size <= 0 {
		return m, false
	}
	m = container.Member{Name: f.Name, Size: f.Size, Open: func() (io.Reader, error) { return f, nil }}
	p, isProperty := parseStreamName(f.Name)
	switch {
	case !isProperty:
		return m, slices.Contains([]string{"contents", "package", "ole10native"}, strings.ToLower(f.Name))
	case p.id == propSubject || p.id == propBody || p.id == propHTML:
		return c.read(f).asText(), true
	case p.id == propData:
		text := func(id int) string { return c.read(c.properties[keyOf(f, id)]).text() }
		m.Name, m.Type = cmp.Or(text(propLongName), text(propShortName)), text(propMediaType)
		return m, true
	}
	return m, false
}

// read returns as much of a text property as can be read.
func (c *compound) read(f *mscfb.File) property {
	if f == nil {
		return property{}
	}
	p, _ := parseStreamName(f.Name)
	p.value, _ = io.ReadAll(io.LimitReader(f, min(maxText, c.textLeft)))
	c.textLeft -= int64(len(p.value))
	return p
}
