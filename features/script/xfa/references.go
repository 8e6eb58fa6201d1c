package xfa

import (
	"bytes"

	"pdfverdict/features/address"
)

// references reads the attributes that point at other nodes and files.
func (f *form) references(t *xmlToken) {
	if bytes.IndexByte(t.body, '(') >= 0 || bytes.IndexByte(t.body, '&') >= 0 {
		for _, path := range t.attributes("ref") {
			f.visitor.NodePath(path)
		}
	}
	for _, target := range append(t.attributes("href"), t.attributes("usehref")...) {
		switch string(t.name) {
		case "include", "import":
			f.fault(&ExternalEntity, "includes another file", t.body)
		case "a":
			f.visitor.Link(target)
		default:
			f.visitor.Resource(target)
		}
	}
}

func (f *form) instruction(t *xmlToken) {
	switch {
	case bytes.HasPrefix(t.body, []byte("xml-stylesheet")):
		for _, target := range t.attributes("href") {
			if address.Parse(target).Scheme != "" {
				f.fault(&ExternalEntity, "loads a remote style sheet", t.body)
			}
		}
	case bytes.HasPrefix(t.body, []byte("xml")):
		for _, encoding := range t.attributes("encoding") {
			if !keepsASCII(encoding) {
				f.fault(&Unreadable, "is in the encoding "+encoding, t.body)
			}
		}
	}
}

func (f *form) declaration(t *xmlToken) {
	keywords, _, _ := bytes.Cut(bytes.ReplaceAll(t.body, []byte("'"), []byte(`"`)), []byte(`"`))
	switch {
	case bytes.Contains(keywords, []byte("SYSTEM")), bytes.Contains(keywords, []byte("PUBLIC")):
		f.fault(&ExternalEntity, "declares an external entity", t.body)
	case string(t.name) != "DOCTYPE":
		f.fault(&Unreadable, "declares entities or attribute defaults", t.body)
	}
}
