package payload

import (
	"bytes"
	"html"
	"path"
	"slices"
	"strings"

	"pdfverdict/features/address"
)

// installerClass is the class id of a Windows Installer database.
const installerClass = "\x84\x10\x0c\x00\x00\x00\x00\x00\xc0\x00\x00\x00\x00\x00\x00\x46"

// judgeOLE searches a compound file for the names of its streams. A directory
// entry never straddles sectors, so no walk of the sector chains is needed,
// and none can be misled.
func judgeOLE(data []byte) judgement {
	text := lower(data)
	switch {
	case contains(data, installerClass):
		return raises(&program, "a Windows installer")
	case contains(text, wide("_vba_project"), wide("vba\x00"), wide("macros\x00"), "_vba_project"), hasMacroSheet(data):
		return raises(&macro, "an Office file with macros")
	case contains(text, wide("ole10native"), wide("equation native"), wide("ocxname"), "ddeauto"):
		return raises(&officeObject, "an Office file with a packaged object or command")
	case contains(text, wide("encryptedpackage")):
		return raises(&opaque, "a locked Office file")
	case len(data) == HeadSize:
		return raises(&opaque, "an old Office file inside an archive")
	}
	return judgement{harmless: contains(text,
		wide("worddocument"), wide("workbook"), wide("powerpoint document"), wide("__substg1.0_"))}
}

// wide returns ASCII text as UTF-16LE.
func wide(text string) string {
	return strings.Join(strings.Split(text, ""), "\x00") + "\x00"
}

// hasMacroSheet looks for a BoundSheet8 record that declares an Excel 4 macro
// sheet: length (2 bytes), position (4), visibility, type, and a counted name.
func hasMacroSheet(data []byte) bool {
	const boundSheet, macroSheet, fixed = "\x85\x00", 1, 8
	return following(data, boundSheet, func(r []byte) bool {
		return len(r) > 2+fixed && r[1] == 0 && r[7] == macroSheet && r[8] > 0 && r[9] <= 1 &&
			int(r[0]) == fixed+int(r[8])<<r[9]
	})
}

func judgeRTF(text []byte) judgement {
	switch {
	case contains(text, `\object`, `\objdata`, `\objupdate`, `\objemb`, `\objocx`, `\objautlink`, `\*\template`, "ddeauto"):
		return raises(&officeObject, "an RTF file with an object, command or template")
	case len(text) == HeadSize:
		return raises(&opaque, "an RTF file inside an archive")
	}
	return harmless()
}

// judgeOfficePart judges a member of an OOXML or OpenDocument file by its name.
func judgeOfficePart(n fileName) judgement {
	rooted := "/" + n.path
	switch {
	case path.Base(n.path) == "vbaproject.bin", strings.Contains(rooted, "/xl/macrosheets/"),
		strings.Contains(rooted, "/basic/") && n.ending == "xml" && !strings.Contains(rooted, "/script-l"):
		return raises(&macro, "the macros of an Office file")
	case n.inOfficePackage() && strings.Contains(rooted, "/activex/"):
		return raises(&officeObject, "an ActiveX control")
	}
	return judgement{}
}

// judgeOfficeXML catches macros whose part was renamed, and what Office
// fetches or runs when it opens the file.
func judgeOfficeXML(name fileName, text []byte) judgement {
	switch {
	case contains(text, "vnd.ms-office.vbaproject", "ms-excel.macrosheet", `macrospresent="yes"`):
		return raises(&macro, "part of an Office file with macros")
	case name.inOfficePackage() && contains(text, "ddeauto", "<ddelink"):
		return raises(&officeObject, "part of an Office file with a DDE command")
	case name.ending == "rels" && fetchesOnOpen(text):
		return raises(&officeObject, "part of an Office file that loads a remote template or object")
	}
	return judgement{}
}

func fetchesOnOpen(relationships []byte) bool {
	for element := range bytes.SplitSeq(relationships, []byte("<")) {
		plain := []byte(strings.ToLower(html.UnescapeString(string(element))))
		fetched := slices.ContainsFunc([]string{"/attachedtemplate", "/oleobject", "/frame", "/subdocument"}, func(kind string) bool {
			return contains(plain, kind+`"`, kind+"'")
		})
		if fetched && contains(plain, "external") && following(element, "target", isRemoteTarget) {
			return true
		}
	}
	return false
}

// isRemoteTarget takes what follows an attribute's name. It spares the author's
// disk and file server: most Word files record a template there.
func isRemoteTarget(attribute []byte) bool {
	quoted := bytes.TrimLeft(attribute, "= \t\r\n")
	if len(quoted) == 0 || quoted[0] != '"' && quoted[0] != '\'' {
		return false
	}
	target, _, _ := bytes.Cut(quoted[1:], quoted[:1])
	switch to := address.ParsePath(html.UnescapeString(string(target))); {
	case to.Share():
		return to.RemoteShare()
	case to.Local():
		return false
	default: // a handler may wrap an address, but Disk:Templates:Letter is a path on an old Mac
		return to.Host != "" || strings.ContainsAny(to.Rest, `/\`) || to.Scheme == "mhtml" || strings.HasSuffix(to.Scheme, "script")
	}
}
