package payload

import (
	"path"
	"strings"
	"unicode"
)

// A fileName is a name as Windows would save it.
type fileName struct {
	path     string // lower case, with forward slashes
	ending   string // without its dot
	cutShort string // the ending that is left if the name stops at a NUL or at "::$DATA"
	reversed bool
}

func parseName(name string) fileName {
	visible := strings.Map(func(r rune) rune {
		switch {
		case r == '\\':
			return '/'
		case unicode.Is(unicode.Cf, r):
			return -1
		}
		return unicode.ToLower(r)
	}, name)
	first, _, _ := strings.Cut(visible, "\x00")
	first, _, _ = strings.Cut(first, "::$")
	return fileName{
		path: visible, ending: ending(visible), cutShort: ending(first),
		reversed: strings.ContainsRune(name, '\u202e'),
	}
}

// ending ignores trailing dots and blanks, as Windows does.
func ending(name string) string {
	name = strings.TrimRightFunc(name, func(r rune) bool { return r == '.' || r < ' ' || unicode.IsSpace(r) })
	return strings.TrimPrefix(path.Ext(name), ".")
}

// inOfficePackage reports whether the name is that of a part of an OOXML or
// OpenDocument file.
func (n fileName) inOfficePackage() bool {
	for folder := range strings.SplitSeq(path.Dir(n.path), "/") {
		switch folder {
		case "word", "xl", "ppt", "visio", "pictures":
			return true
		}
	}
	return false
}

func judgeName(n fileName) judgement {
	if j := judgeOfficePart(n); j.kind != nil {
		return j
	}
	if j := activeEnding(n.cutShort); j.kind != nil {
		return j
	}
	if j := activeEnding(n.ending); j.kind != nil {
		return j
	}
	return judgement{harmless: passiveEnding(n.ending)}
}

// activeEnding leaves out .html and .svg, which text.go judges together
// with their content.
func activeEnding(ending string) judgement {
	switch ending {
	case "exe", "com", "scr", "pif", "cpl", "dll", "ocx", "sys", "drv", "xll", "wll", "msi", "msp", "mst", "msu",
		"msix", "msixbundle", "appx", "appxbundle", "gadget", "xbap", "vsto", "jar", "class", "apk", "dex",
		"app", "pkg", "mpkg", "dylib", "deb", "rpm", "appimage", "elf", "pyc", "pyz", "swf", "diagcab":
		return raises(&program, "a program")
	case "js", "jse", "vbs", "vbe", "vb", "wsf", "wsh", "wsc", "ws", "sct", "hta", "bat", "cmd", "ps1", "psm1",
		"psd1", "ps1xml", "psc1", "msc", "chm", "hlp", "reg", "inf", "command", "scpt", "applescript", "ahk", "au3", "pyw":
		return raises(&hostScript, "a script")
	case "sh", "bash", "zsh", "ksh", "csh":
		return raises(&shellScript, "a shell script")
	case "lnk", "url", "website", "scf", "shs", "shb", "iqy", "slk", "rdp", "jnlp", "desktop", "inetloc", "fileloc",
		"application", "appref-ms", "appinstaller", "settingcontent-ms", "library-ms", "search-ms",
		"searchconnector-ms", "theme", "themepack":
		return raises(&shortcut, "a shortcut")
	case "iso", "img", "vhd", "vhdx", "vmdk", "udf", "dmg", "wim", "daa":
		return raises(&diskImage, "a disk image")
	case "docm", "dotm", "xlsm", "xltm", "xlam", "xla", "xlm", "pptm", "potm", "ppsm", "ppam", "ppa", "sldm",
		"vsdm", "accde", "mde", "ade":
		return raises(&macro, "an Office file with macros")
	case "one", "onepkg":
		return raises(&officeObject, "a OneNote file")
	case "mht", "mhtml":
		return raises(&webPage, "a web archive")
	case "cab", "ace", "arj", "lzh", "lha":
		return raises(&opaque, "an archive in a rare format")
	}
	return judgement{}
}

// NamesDocument reports whether a double click on a file of this name only shows it.
// The name is all that is known of a file that lies beside the PDF.
func NamesDocument(name string) bool {
	switch n := parseName(name); n.ending {
	case "", "bin": // these may be programs
		return false
	case "htm", "avi", "mpg", "mpeg", "wmv", "mkv", "webm", "m4v", "mid", "midi", "flac", "aac", "aiff", "opus",
		"pps", "vsd", "epub", "djvu":
		return judgeName(n).kind == nil
	default:
		return judgeName(n).harmless
	}
}

func passiveEnding(ending string) bool {
	switch ending {
	case "", "pdf", "xml", "xsd", "xmp", "xfdf", "xbrl", "json", "yaml", "yml", "rdf", "mml", "html", "svg", "css",
		"txt", "text", "csv", "tsv", "dat", "log", "md", "edi", "ics", "vcf", "joboptions",
		"tex", "bib", "sty", "cls", "typ", "c", "h", "cpp",
		"png", "jpg", "jpeg", "jp2", "gif", "tif", "tiff", "bmp", "webp", "heic", "emf", "wmf", "wdp", "svm", "icc", "icm",
		"wav", "mp3", "mp4", "m4a", "mov", "ogg", "dxf", "dwg", "dwf", "ifc", "igs", "iges", "stl", "stp", "step", "gpx", "kml",
		"doc", "docx", "dotx", "xls", "xlsx", "xltx", "ppt", "pptx", "ppsx", "rtf", "potx", "vsdx",
		"odt", "ods", "odp", "odg", "ott", "ots", "otp", "otg",
		"rels", "vml", "bin", "psmdcp", "sigs",
		"ttf", "otf", "ttc", "woff", "woff2", "odttf", "fntdata",
		"p7s", "p7b", "p7m", "sig", "asc", "cer", "crt", "der", "pem", "tsr", "c2pa",
		"zip", "7z", "rar", "tar", "gz", "tgz", "eml", "msg":
		return true
	}
	return false
}
