package link

import (
	"path"
	"slices"
	"strings"

	"pdfverdict/features/address"
)

// A fileKind sorts endings by how often an honest document links to one.
type fileKind int

const (
	otherFile fileKind = iota
	archive            // often
	program            // in manuals and release notes
	dropper            // next to never
)

func fileKindOf(ending string) fileKind {
	switch ending {
	case "zip", "rar", "7z", "gz", "tgz", "tar", "cab", "ace", "arj", "lzh", "xz", "bz2":
		return archive
	case "exe", "msi", "msix", "appx", "dll", "jar", "apk", "dmg", "iso", "img", "js", "ps1", "bat", "cmd",
		"docm", "xlsm", "pptm", "xlam", "one", "rdp", "reg", "chm", "application", "appinstaller", "vhd", "vhdx":
		return program
	case "hta", "vbs", "vbe", "jse", "wsf", "wsh", "scr", "pif", "cpl", "lnk", "msc", "xll", "iqy", "scf",
		"library-ms", "search-ms", "settingcontent-ms", "appref-ms":
		return dropper
	}
	return otherFile
}

func (d *document) downloadSignal(c candidate) signal {
	t := c.to
	name := fileName(t)
	ending := strings.TrimPrefix(path.Ext(name), ".")
	stem := strings.TrimRight(strings.TrimSuffix(name, ending), ". _")
	kind := fileKindOf(ending)
	local := !t.OnInternet()
	switch {
	case kind == otherFile, local && kind == archive, local && officeFile(ending), ending == "js" && isLibrary(stem) && !namedLikePaperwork(stem):
		return signal{}
	case kind == dropper:
		return signal{&payload, "fetches a ." + ending + " file"}
	case documentEnding(path.Ext(stem)):
		return signal{&payload, "fetches a ." + ending + " file that poses as a document"}
	case d.sparse && namedLikePaperwork(stem),
		d.sparse && kind == program && !local && !officeFile(ending) && !c.Printed && !inReference(t, ending):
		return signal{&payload, "fetches a ." + ending + " file, and the document offers little else"}
	}
	return signal{&download, "fetches a ." + ending + " file"}
}

// fileName returns the name of what a link fetches, in lower case, as far as
// the link tells.
func fileName(t address.Address) string {
	if t.Host == "" && t.Scheme != "file" && len(t.Scheme) > 1 || showsSource(t) {
		return ""
	}
	name := baseName(t.Path)
	for _, other := range t.Parameters("file", "filename", "download", "attachment") {
		if other = baseName(other); kindOfName(other) > kindOfName(name) {
			name = other
		}
	}
	return name
}

func kindOfName(name string) fileKind { return fileKindOf(strings.TrimPrefix(path.Ext(name), ".")) }

func baseName(escaped string) string {
	name := strings.ToLower(address.Unescape(escaped[strings.LastIndexByte(escaped, '/')+1:]))
	return strings.TrimRight(name, ". \x00") // as Windows saves it
}

// showsSource reports whether a link leads to a page about a file or project,
// such as github.com/chartjs/Chart.js.
func showsSource(t address.Address) bool {
	if t.Under("github.com", "gitlab.com", "bitbucket.org", "codeberg.org") {
		fetches := func(folder string) bool { return strings.Contains(t.Path, folder) }
		return !t.Under("raw.github.com") && !strings.Contains(t.Query, "raw") &&
			!slices.ContainsFunc([]string{"/raw/", "/download/", "/downloads/", "/files/", "/uploads/", "/archive/"}, fetches)
	}
	return t.Under("wikipedia.org", "npmjs.com", "stackoverflow.com", "linkedin.com", "instagram.com", "facebook.com")
}

// isLibrary reports whether a name with .js after it is that of a well-known
// product, and so of many pages about it.
func isLibrary(stem string) bool {
	const libraries = " alpine angular backbone chart d3 day discord electron ember express knockout leaflet meteor moment nest next" +
		" node nuxt p5 pdf react reveal solid svelte tensorflow three video vue "
	last := stem[strings.LastIndexAny(stem, "-_ +")+1:] // as in what-is-node.js
	return strings.Contains(libraries, " "+last+" ")
}

// inReference reports whether a link looks like an entry of a reference work,
// which is named after its subject: /wiki/Cmd.exe, /topics/Marko.js.
func inReference(t address.Address, ending string) bool {
	for folder := range strings.SplitSeq(strings.ToLower(path.Dir(t.Path)), "/") {
		switch folder {
		case "wiki", "glossary", "tag", "tags", "tagged", "topic", "topics":
			return true
		case "docs", "blog", "learn", "package", "packages", "libraries", "projects", "skills":
			if ending == "js" {
				return true
			}
		}
	}
	return false
}

func officeFile(ending string) bool {
	return slices.Contains([]string{"docm", "xlsm", "pptm", "xlam", "one"}, ending)
}

func documentEnding(dotted string) bool {
	return slices.Contains([]string{".pdf", ".doc", ".docx", ".xls", ".xlsx", ".jpg", ".png"}, dotted)
}

// namedLikePaperwork reports whether a name promises a single paper, which
// nobody needs to pack. The plural, a year's invoices, is an honest archive.
func namedLikePaperwork(stem string) bool {
	for word := range strings.FieldsFuncSeq(stem, func(r rune) bool { return r < 'a' || r > 'z' }) {
		switch word {
		case "invoice", "receipt", "payment", "remittance", "statement", "document", "rechnung", "factura", "fatura",
			"fattura", "facture", "faktura", "comprobante", "comprovante":
			return true
		}
	}
	return false
}
