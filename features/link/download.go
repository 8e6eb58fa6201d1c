package link

import (
	"path"
	"slices"
	"strings"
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

func (d *document) downloadSignal(t target) signal {
	name := fileName(t)
	ending := strings.TrimPrefix(path.Ext(name), ".")
	stem := strings.TrimRight(strings.TrimSuffix(name, ending), ". _")
	kind := fileKindOf(ending)
	local := !t.onInternet()
	switch {
	case kind == otherFile, local && kind == archive, local && officeFile(ending):
		return signal{}
	case kind == dropper:
		return signal{&payload, "fetches a ." + ending + " file"}
	case documentEnding(path.Ext(stem)):
		return signal{&payload, "fetches a ." + ending + " file that poses as a document"}
	case d.sparse && (kind == program && !local && !officeFile(ending) || namedLikePaperwork(stem)):
		return signal{&payload, "fetches a ." + ending + " file, and the document offers little else"}
	}
	return signal{&download, "fetches a ." + ending + " file"}
}

// fileName returns the name of what a link fetches, in lower case, as far as
// the link tells.
func fileName(t target) string {
	if t.host == "" && t.scheme != "file" && len(t.scheme) > 1 || showsSource(t) {
		return ""
	}
	name := baseName(t.path)
	if fileKindOf(strings.TrimPrefix(path.Ext(name), ".")) == otherFile {
		name = baseName(parameter(t.query, "file", "filename", "download", "attachment"))
	}
	return name
}

func baseName(escaped string) string {
	name := strings.ToLower(unescape(escaped[strings.LastIndexByte(escaped, '/')+1:]))
	return strings.TrimRight(name, ". \x00") // as Windows saves it
}

// showsSource reports whether a link leads to a page about a file or project,
// such as github.com/chartjs/Chart.js.
func showsSource(t target) bool {
	if t.under("github.com", "gitlab.com", "bitbucket.org", "codeberg.org") {
		fetches := func(folder string) bool { return strings.Contains(t.path, folder) }
		return !t.under("raw.github.com") && !strings.Contains(t.query, "raw") &&
			!slices.ContainsFunc([]string{"/raw/", "/download/", "/downloads/", "/files/", "/uploads/", "/archive/"}, fetches)
	}
	return t.under("wikipedia.org", "npmjs.com", "stackoverflow.com", "linkedin.com", "instagram.com", "facebook.com")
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
