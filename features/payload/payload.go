// Package payload judges the files that a PDF carries: its attachments
// ([Judge]) and whatever lies between its objects ([Polyglot]).
//
// A file is judged twice, by its name (names.go), which decides what a double
// click does, and by its content (content.go), which a name cannot change.
// Either can condemn it; both must be on the allow-list to recognise it.
// Names are read as Windows saves them, without trailing dots, blanks and
// invisible characters.
//
// Only the first [HeadSize] bytes of an archive's member are examined. That is too
// little for .doc, .xls, RTF and SVG, so longer ones raise payload-opaque; pictures
// inside an Office file are exempt. An exploit inside a picture, a font or an Office
// file without macros is not seen.
//
// Between the objects, padding, HTTP headers, a web site's error messages and the
// original in a LibreOffice hybrid PDF do not count as a second format.
package payload

import (
	"fmt"

	"pdfverdict/features/finding"
)

// HeadSize is how much of an archive's member Judge needs. Data of exactly
// this length is taken for the start of a longer file.
const HeadSize = 4096

// A judgement is what a name or a content says about a file. The zero value
// means that it is unknown: no finding, but not recognised either.
type judgement struct {
	kind     *finding.Kind
	what     string
	harmless bool
}

func harmless() judgement { return judgement{harmless: true} }

func raises(kind *finding.Kind, what string) judgement { return judgement{kind: kind, what: what} }

// Judge returns the findings for an embedded file or a member of an embedded
// archive, and whether it is of a kind known to be passive. An archive or PDF
// is recognised as a wrapper only: the caller judges what is inside.
func Judge(name string, data []byte) (findings []finding.Finding, recognised bool) {
	file := parseName(name)
	byContent, byName := judgeContent(file, data), judgeName(file)
	if byContent.kind != nil {
		findings = append(findings, byContent.kind.New(fmt.Sprintf("%q is %s", name, byContent.what), ""))
	}
	if byName.kind != nil && byName.kind != byContent.kind {
		findings = append(findings, byName.kind.New(fmt.Sprintf("%q is named as %s", name, byName.what), ""))
	}
	if file.reversed {
		findings = append(findings, disguisedName.New(fmt.Sprintf("%+q is displayed backwards", name), ""))
	}
	return findings, len(findings) == 0 && byContent.harmless && byName.harmless
}
