package payload

import (
	"bytes"
	"html"
	"strings"
)

const (
	blanks = " \t\r\n\f"
	// plainPage describes a web page in which nothing graver was found.
	plainPage = "a web page"
)

func judgeText(name fileName, data []byte) judgement {
	text := bytes.TrimLeft(lowerText(data), blanks)
	switch {
	case startsWith(text, "#!/", "#! /"):
		if interpreter, _, _ := bytes.Cut(text, []byte("\n")); contains(interpreter, "sh") {
			return raises(&shellScript, "a shell script")
		}
		return judgement{}
	case startsWith(text, "@echo off", "#@~^", "windows registry editor"):
		return raises(&hostScript, "a Windows script")
	case startsWith(text, "[internetshortcut]", "[{000214a0-", "[desktop entry]", "web\r\n1\r\n", "web\n1\n"),
		startsWith(text, "id;p") && contains(text, "\no;e", ";eexec("): // SYLK with macros
		return raises(&shortcut, "a shortcut or query")
	case isWordArchive(text):
		return raises(&macro, "a Word web archive with macros")
	case startsWith(text, "<") || name.opensInBrowser():
		return judgeMarkup(name, text, len(data) == HeadSize)
	case contains(text, "=cmd|", "+cmd|", "-cmd|", "@cmd|", "=msexcel|"):
		return raises(&officeObject, "a table with a DDE command")
	}
	return harmless()
}

func (n fileName) opensInBrowser() bool {
	return n.isPage() || n.ending == "svg" || n.ending == "svgz"
}

func (n fileName) isPage() bool {
	switch n.ending {
	case "html", "htm", "xhtml", "xht", "shtml", "shtm":
		return true
	}
	return false
}

func judgeMarkup(name fileName, text []byte, cut bool) judgement {
	if j := judgeOfficeXML(name, text); j.kind != nil {
		return j
	}
	head := text[:min(len(text), HeadSize)]
	drawing := name.opensInBrowser() || contains(head, "<svg")
	switch {
	case contains(text, "<hta:application"), (hasElement(head, "job") || hasElement(head, "scriptlet")) && hasScript(text):
		return raises(&hostScript, "a Windows script")
	case name.isPage() && (cut || !isStyleSheet(text)), rootIsHTML(text):
		return raises(&webPage, plainPage)
	case drawing && isInteractive(text),
		contains(text, "/1999/xhtml", "/2000/svg", "urn:schemas-microsoft-com:xslt") && hasScript(text):
		return raises(&webPage, "markup with a script")
	case name.opensInBrowser() && !name.inOfficePackage() && (cut || !startsWith(text, "<")):
		return raises(&opaque, "a drawing that is packed or inside an archive")
	}
	return harmless()
}

func rootIsHTML(text []byte) bool {
	return startsWith(text, "<!doctype html", "<html", "<head>", "<body>", "<script", "<iframe", "<meta ")
}

// isStyleSheet matches the lone style element that tagged LaTeX attaches.
func isStyleSheet(text []byte) bool {
	return startsWith(text, "<style>") && bytes.Count(text, []byte("<")) == 2 && contains(text, "</style>")
}

func hasScript(text []byte) bool { return hasElement(text, "script") }

// hasElement finds one under any namespace prefix.
func hasElement(text []byte, name string) bool {
	prefixed := []byte(":" + name)
	for tag := range bytes.SplitSeq(text, []byte("<")) {
		end := bytes.IndexAny(tag, blanks+"/>")
		if end >= 0 && (string(tag[:end]) == name || bytes.HasSuffix(tag[:end], prefixed)) {
			return true
		}
	}
	return false
}

func isInteractive(text []byte) bool {
	plain := []byte(strings.ToLower(html.UnescapeString(string(text))))
	return hasScript(plain) || contains(plain, "javascript:", "foreignobject", "<iframe") || hasHandler(plain)
}

// hasHandler looks for an attribute such as onload.
func hasHandler(text []byte) bool {
	for part := range bytes.SplitAfterSeq(text, []byte("=")) {
		before, isAttribute := bytes.CutSuffix(part, []byte("="))
		before = bytes.TrimRight(before, blanks)
		start := bytes.LastIndexAny(before, blanks+`"'`) + 1
		// The length tells a name from base64 that ends in padding.
		if name := before[start:]; isAttribute && startsWith(name, "on") && len(name) < 24 {
			return true
		}
	}
	return false
}

// isWordArchive matches MHTML that holds a VBA project, which Word saves as
// an ActiveMime part.
func isWordArchive(text []byte) bool {
	return contains(text, "mime-version") && contains(text, "qwn0axzltwltz", "activemime", "application/x-mso", "editdata.mso", "edit-time-data")
}
