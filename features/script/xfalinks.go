package script

import (
	"bytes"

	"pdfverdict/features/address"
)

// request judges the targets of a submit element.
func (f *form) request(how string, targets ...string) {
	for _, target := range targets {
		if p := f.quoting([]byte(target)); target != "" && p.step() {
			v := p.constant(target)
			p.later(func() { p.checkAddress(how, v) })
		}
	}
}

// references judges the attributes that point at other nodes and files.
func (f *form) references(t *xmlToken) {
	if bytes.IndexByte(t.body, '(') >= 0 || bytes.IndexByte(t.body, '&') >= 0 {
		for _, path := range t.attributes("ref") {
			f.quoting([]byte(path)).checkPredicate(path)
		}
	}
	for _, target := range append(t.attributes("href"), t.attributes("usehref")...) {
		switch string(t.name) {
		case "include", "import":
			f.quoting(t.body).report(&externalEntity, "includes another file", "")
		case "a": // waits for a click
			f.link(target)
		default:
			f.resource(target)
		}
	}
}

// resource judges an address that the viewer may fetch by itself.
func (f *form) resource(target string) {
	switch to := address.ParsePath(target); {
	case to.RemoteShare():
		f.quoting([]byte(target)).report(&remotePath, "refers to a file on a remote Windows share", "")
	case !to.Share() && address.Parse(target).Host != "":
		f.link(target)
	}
}

func (f *form) instruction(t *xmlToken) {
	switch {
	case bytes.HasPrefix(t.body, []byte("xml-stylesheet")):
		for _, target := range t.attributes("href") {
			if address.Parse(target).Scheme != "" {
				f.quoting(t.body).report(&externalEntity, "loads a remote style sheet", "")
			}
		}
	case bytes.HasPrefix(t.body, []byte("xml")):
		for _, encoding := range t.attributes("encoding") {
			if !keepsASCII(encoding) {
				f.quoting(t.body).report(&badXML, "is in the encoding "+encoding, "")
			}
		}
	}
}

func (f *form) declaration(t *xmlToken) {
	keywords, _, _ := bytes.Cut(bytes.ReplaceAll(t.body, []byte("'"), []byte(`"`)), []byte(`"`))
	switch {
	case bytes.Contains(keywords, []byte("SYSTEM")), bytes.Contains(keywords, []byte("PUBLIC")):
		f.quoting(t.body).report(&externalEntity, "declares an external entity", "")
	case string(t.name) != "DOCTYPE":
		f.quoting(t.body).report(&badXML, "declares entities or attribute defaults", "")
	}
}
