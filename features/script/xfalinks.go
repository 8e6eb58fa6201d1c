package script

import (
	"bytes"
	"strings"
)

// request judges the targets of a submit element.
func (f *form) request(how string, targets ...string) {
	for _, target := range targets {
		if p := f.quoting([]byte(target)); target != "" && p.step() {
			address := p.constant(target)
			p.later(func() { p.checkAddress(how, address) })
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
	for _, address := range append(t.attributes("href"), t.attributes("usehref")...) {
		if name := string(t.name); name == "include" || name == "import" {
			f.quoting(t.body).report(&externalEntity, "includes another file", "")
		} else if name != "a" || !isShare(address) { // a link waits for a click
			f.resource(address)
		}
	}
}

// resource judges an address that the viewer may fetch by itself. Forms keep
// the paths of their designer's file server, whose name has no dots.
func (f *form) resource(address string) {
	switch link, kind := parseAddress(spelling{address, true}); kind {
	case webAddress:
		f.link(link)
	case shareAddress:
		_, rest, _ := strings.Cut(strings.ReplaceAll(link, `\`, "/"), "//")
		server, _, _ := strings.Cut(strings.TrimLeft(rest, "/"), "/")
		if strings.ContainsAny(server, ".@:") || server != "" && isDigit(server[0]) {
			f.quoting([]byte(address)).report(&remotePath, "refers to a file on a remote Windows share", "")
		}
	default:
	}
}

func (f *form) instruction(t *xmlToken) {
	switch {
	case bytes.HasPrefix(t.body, []byte("xml-stylesheet")):
		for _, address := range t.attributes("href") {
			if _, kind := parseAddress(spelling{address, true}); kind != passiveAddress {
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
