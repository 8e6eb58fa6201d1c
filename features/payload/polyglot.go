package payload

import (
	"encoding/binary"

	"pdfverdict/features/finding"
)

// Polyglot judges the bytes of a PDF that belong to no object. Under another
// name the same file opens in the program that those bytes were written for.
func Polyglot(outside []byte) []finding.Finding {
	kind, what := secondFormat(outside)
	if kind == nil {
		return nil
	}
	return []finding.Finding{kind.New("the PDF is also "+what, "")}
}

func secondFormat(data []byte) (*finding.Kind, string) {
	if onlyStructure(data) {
		return nil, ""
	}
	text := lower(data)
	switch {
	case isWordArchive(text), contains(text, "mime-version") && contains(text, "schemas-microsoft-com:office", "<w:worddocument"):
		return &polyglot, "a Word web archive"
	case contains(text, "<hta:application"), hasScript(text) && contains(text, "activexobject", "createobject", "vbscript", "<job"):
		return &polyglot, "a Windows script"
	case hasProgram(data):
		return &polyglot, "a program"
	case contains(data, zipMagic) && contains(text, "vbaproject.bin", "meta-inf/manifest.mf"),
		contains(data, oleMagic) && judgeOLE(data).kind == &macro:
		return &polyglot, "a Java program or an Office file with macros"
	case contains(text, "mime-version") && contains(text, "multipart/related") && contains(text, "content-location", "<html"):
		return &polyglotSuspect, "a web archive"
	case contains(data, zipMagic) && contains(data, "PK\x05\x06") && !isPassiveOpenDocument(data),
		contains(data, rarMagic, sevenZipMagic, oleMagic):
		return &polyglotSuspect, "an archive or Office file"
	case contains(text, `{\rt`) && judgeRTF(text).kind == &officeObject:
		return &polyglotSuspect, "an RTF file with an object"
	case isScriptedPage(text):
		return &polyglotSuspect, "a page with a script"
	}
	return nil, ""
}

// onlyStructure is the quick way out for cross-reference tables and trailers:
// every format above needs one of these.
func onlyStructure(data []byte) bool {
	return !contains(data, ":", "\x00", "\x03", "\x1a", "\x1c", "\x7f", "{", "</")
}

// isPassiveOpenDocument matches the original that LibreOffice keeps in a hybrid
// PDF, by the names in the zip's central directory.
func isPassiveOpenDocument(data []byte) bool {
	const entry, nameLength, name = "PK\x01\x02", 24, 42
	return contains(data, "mimetypeapplication/vnd.oasis.opendocument.") && !following(data, entry, func(rest []byte) bool {
		if len(rest) < name {
			return true
		}
		end := name + int(binary.LittleEndian.Uint16(rest[nameLength:]))
		return end > min(len(rest), name+maxPartName) || !isOpenDocumentPart(parseName(string(rest[name:end])))
	})
}

const maxPartName = 255

func isOpenDocumentPart(n fileName) bool {
	switch n.ending {
	case "", "xml", "rdf", "png", "jpg", "jpeg", "gif", "svm", "emf", "wmf", "ttf", "otf":
		return judgeName(n).harmless
	}
	return n.ending == "svg" && n.inOfficePackage()
}

// isScriptedPage spares the site's own page, which web applications often
// write after a download: it loads scripts but builds no code or files.
func isScriptedPage(text []byte) bool {
	sitePage := contains(text, "<!doctype html", "__viewstate") && contains(text, " src=")
	return hasScript(text) && (!sitePage || contains(text, "atob(", "new blob", "eval(", "fromcharcode"))
}

func hasProgram(data []byte) bool {
	const headerPointer = 0x3c - len("MZ")
	return contains(data, "\x7fELF\x01\x01\x01", "\x7fELF\x02\x01\x01", "This program cannot be run in DOS mode") ||
		following(data, "MZ", func(rest []byte) bool {
			return len(rest) >= headerPointer+4 &&
				at(rest, int(binary.LittleEndian.Uint32(rest[headerPointer:]))-len("MZ"), "PE\x00\x00")
		})
}
