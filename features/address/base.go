package address

import (
	"slices"
	"strings"
)

// Resolve returns the addresses that viewers make of a link in a document
// with a base address. They differ: pdf.js resolves the link as a browser does,
// PDFium appends it to the base as text, poppler puts a slash between the two,
// and some pass over the base if the link starts with a host.
func Resolve(base, link string) []string {
	base, link = withoutIgnored(base), withoutIgnored(link)
	from, to := Parse(base), Parse(link)
	var readings []string
	switch {
	case to.Scheme == "" || to.Guessed:
		readings = []string{resolve(from, link), base + link}
		if !strings.HasSuffix(base, "/") && !strings.HasSuffix(base, "?") {
			readings = append(readings, base+"/"+strings.TrimPrefix(link, "/"))
		}
		if to.Guessed {
			readings = append(readings, link)
		}
	case to.Scheme == from.Scheme && to.Web() && !strings.HasPrefix(slashed(to.Rest), "//"):
		readings = []string{link, resolve(from, to.Rest)} // https:page is relative
	default:
		return []string{link}
	}
	slices.Sort(readings)
	return slices.Compact(readings)
}

func resolve(base Address, link string) string {
	path, root := slashed(link), base.Scheme+"://"+base.authority()
	switch {
	case base.Host == "":
		return link
	case strings.HasPrefix(path, "//"):
		return base.Scheme + ":" + link
	case strings.HasPrefix(path, "/"):
		return root + link
	case link == "" || link[0] == '#':
		return strings.TrimSuffix(root+base.Path+"?"+base.Query, "?") + link
	case link[0] == '?':
		return root + base.Path + link
	}
	return root + base.Path[:strings.LastIndexByte(base.Path, '/')+1] + link
}

// authority returns the user, host and port as they were written.
func (a Address) authority() string {
	text := strings.TrimLeft(a.Rest, `/\`)
	if end := strings.IndexAny(text, `/\?#`); end >= 0 {
		return text[:end]
	}
	return text
}
