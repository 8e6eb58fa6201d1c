package mime

import (
	"bytes"
	"errors"
	"math"
	"slices"
	"strings"
)

var errNoPDF = errors.New("is named or typed as a PDF, but is not one")

// file is an attachment, a member of a container or the input itself.
type file struct {
	name      string
	mediaType string
	data      []byte
	cut       error // why data may not be all of it

	isInput bool
	// excused says that the file need not be the PDF that it claims to be.
	excused bool
}

// label returns the name as it is reported: valid, and of a sane length.
func (f file) label() string {
	const maxName, keptEnd = 255, 32
	name := f.name
	if len(name) > maxName {
		name = name[:maxName-keptEnd] + "..." + name[len(name)-keptEnd:]
	}
	switch {
	case name != "":
		return strings.ToValidUTF8(name, "\uFFFD")
	case isMessageType(f.mediaType):
		return "forwarded message"
	}
	return "unnamed"
}

// claimsPDF reports whether the name or the type promises a PDF.
func (f file) claimsPDF() bool { return isPDFName(f.name) || isPDFType(f.mediaType) }

// isPromising reports whether the name or type alone is a reason to read it.
func (f file) isPromising() bool { return f.claimsPDF() || f.claimsContainer() }

// deservesUnpacking reports whether a file with this head could lead to a PDF.
func (f file) deservesUnpacking(head []byte) bool {
	return f.isPromising() || hintsAtPDF(head) || formatOf(head) != noFormat || LooksLikeMessage(head)
}

// mustBePDF reports whether the file's claim stands, so that a failure to read
// it counts. It does not where honest software is known to borrow the name or
// type of a PDF for something else.
func (f file) mustBePDF() bool {
	switch head := headOf(f.data); {
	case f.excused || !f.claimsPDF():
		return false
	case len(trimLead(f.data)) == 0:
		// Nothing can open an empty part. An empty input is worth a word.
		return f.isInput || f.cut != nil
	case isAppleDouble(head), slices.Contains([]string{"message/external-body", "text/x-moz-deleted", "text/rfc822-headers"}, f.mediaType):
		return false
	case isMessageType(f.mediaType):
		// A forwarded message is named after its subject.
		return !LooksLikeMessage(head) && formatOf(head) == noFormat
	case !isPDFName(f.name) && extension(f.name) != "":
		// Some mailers give every attachment the type of the first.
		return !isMedia(head) && formatOf(head) == noFormat && !hasAnyPrefix(head, "-----BEGIN ")
	}
	return true
}

// file walks whatever f turns out to be. One file can be both a PDF and an
// archive, depending on the program that opens it.
func (w *Walker) file(f file, at Place) {
	if w.stopped {
		return
	}
	mustBePDF := f.mustBePDF()
	if f.hasPDFMagic() || mustBePDF && isBuiltLikePDF(f.data) {
		w.found(f, at)
		if f.claimsContainer() || formatOf(headOf(f.data)) != noFormat {
			w.open(f, at)
		}
		return
	}

	before := w.pdfs
	opened := w.open(f, at)
	switch {
	case w.pdfs > before:
	case mustBePDF && (f.isInput || f.cut != nil || hasPDFSyntax(f.data)), (!opened || hintsAtPDF(headOf(f.data))) && isBuiltLikePDF(f.data):
		w.found(f, at)
	case !opened:
		w.uuencoded(f.data, file{}, at)
	}
	if mustBePDF && w.pdfs == before {
		w.report(Skipped, f, at, errNoPDF)
	}
}

// hasPDFMagic reports whether the file starts as a PDF, and is not merely a
// text that opens with the same word.
func (f file) hasPDFMagic() bool {
	isText := strings.HasPrefix(f.mediaType, "text/") || extension(f.name) == ".txt"
	return startsAsPDF(f.data) && (!isText || hasObject(f.data) || bytes.Contains(f.data, []byte(markBinary)))
}

// open walks the inside of f, and reports whether it has one.
func (w *Walker) open(f file, at Place) bool {
	inside := at.Enter(f.label())
	kind, start := formatOf(headOf(f.data)), 0
	if kind == noFormat && (isMessageType(f.mediaType) || extension(f.name) == ".eml" || LooksLikeMessage(f.data)) {
		if f.isInput {
			inside = at
		}
		w.messages(f, inside)
		return true
	}
	if kind == noFormat {
		kind, start = buriedFormat(f)
	}
	if kind == noFormat {
		return false
	}
	if kind.wrapsMail() || w.visitor.text == nil {
		w.members(kind.list(f.name, f.data[start:], w.unlock), f, at)
	}
	return true
}

// messages walks a file that holds a message, or an mbox of them.
func (w *Walker) messages(f file, inside Place) {
	message := trimLead(f.data)
	if !LooksLikeMbox(message) || isMessageType(f.mediaType) || extension(f.name) == ".eml" {
		w.message(message, inside)
		return
	}
	if !w.mayReread(message, f, inside) {
		return
	}
	for message, err := range Mbox(bytes.NewReader(message), math.MaxInt64) {
		if err != nil || w.stopped {
			return
		}
		w.message(message, inside)
	}
}
