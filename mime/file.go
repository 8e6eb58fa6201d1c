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
	cut       error // why data may differ from what the recipient gets

	isInput bool
	// isBody says that it is text of the message, in a part that has this name.
	isBody bool
	// isGuess says that only its content suggests that it is a file at all.
	isGuess bool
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

// claimsPDF reports whether the name or the type promises a PDF. A forwarded
// message is named after its subject, and macOS sends a file's attributes
// under that file's name.
func (f file) claimsPDF() bool {
	if f.isBody || f.isGuess || !isPDFName(f.name) && !isPDFType(f.mediaType) {
		return false
	}
	isBorrowed := isMessageType(f.mediaType) && LooksLikeMessage(f.data) || isAppleDouble(f.data) && !hintsAtPDF(headOf(f.data))
	return !isBorrowed
}

// claimsPDFOrContainer reports whether the name or type alone is a reason to read it.
func (f file) claimsPDFOrContainer() bool {
	return f.claimsPDF() || f.claimsContainer() || volumeOf(f) != nil
}

// deservesUnpacking reports whether the name or the head suggests a PDF or a container.
func (f file) deservesUnpacking() bool {
	return f.claimsPDFOrContainer() || hintsAtPDF(headOf(f.data)) || f.format() != noFormat || LooksLikeMessage(f.data)
}

// isSourceCode reports whether the file opens in an editor, whatever PDF
// syntax it quotes.
func (f file) isSourceCode() bool {
	endings := []string{
		".c", ".cc", ".cpp", ".cs", ".diff", ".go", ".h", ".hpp", ".java", ".js", ".kt", ".lua", ".m", ".md", ".mjs", ".patch", ".php",
		".pl", ".pm", ".ps1", ".py", ".r", ".rb", ".rs", ".rst", ".scala", ".sh", ".swift", ".tex", ".ts", ".txtar", ".yar", ".yara",
	}
	return slices.Contains(endings, extension(f.name)) && !f.claimsPDF() && bytes.IndexByte(headOf(f.data), 0) < 0
}

// file walks whatever f turns out to be.
func (w *Walker) file(f file, at Location) {
	if w.stopped || w.keepVolume(f, at) {
		return
	}
	before := w.pdfs
	key, isRepeat := w.isRepeat(f, at)
	if isRepeat {
		return
	}
	w.identify(f, at)
	if w.pdfs > before && at.rereading {
		w.seen[key] = true
	}
}

// identify allows for a file that is both a PDF and an archive, depending on
// the program that opens it.
func (w *Walker) identify(f file, at Location) {
	claimsPDF, once := f.claimsPDF(), at
	once.rereading = false
	// Some mailers give a signed or packed PDF the type of a PDF.
	isWrapped := !isPDFName(f.name) && f.format() != noFormat
	if f.hasPDFMagic() || claimsPDF && !isWrapped && isBuiltLikePDF(f.data) {
		w.found(f, once)
		if f.claimsContainer() || f.format() != noFormat {
			w.open(f, at)
		}
		return
	}

	before := w.pdfs
	opened := w.open(f, at)
	switch {
	case w.pdfs > before && opened:
	case claimsPDF && (f.isInput || hasPDFSyntax(f.data)):
		w.found(f, once)
	case (!opened || hintsAtPDF(headOf(f.data)) && endsAsPDF(f.data)) && !f.isSourceCode() && isBuiltLikePDF(f.data):
		w.found(f, once)
		w.sweepEncoded(f, at)
	case !opened:
		w.sweep(f, at)
	}
	if claimsPDF && w.pdfs == before && len(f.data) > 0 && f.cut == nil {
		w.report(Skipped, f, at, errNoPDF)
	}
}

// hasPDFMagic reports whether the file starts as a PDF, and is not merely a
// text that opens with the same word.
func (f file) hasPDFMagic() bool {
	if f.isGuess {
		return startsAsPDF(f.data) && hasObject(f.data)
	}
	isText := strings.HasPrefix(f.mediaType, "text/") || extension(f.name) == ".txt" || f.isSourceCode()
	return startsAsPDF(f.data) && (!isText || f.claimsPDF() || hasObject(f.data) || bytes.Contains(f.data, []byte(markBinary)))
}

// open walks the inside of f, and reports whether it is a container and nothing else.
func (w *Walker) open(f file, at Location) bool {
	kind := f.format()
	if kind == noFormat && !f.isBody && (isMessageType(f.mediaType) || extension(f.name) == ".eml" || LooksLikeMessage(f.data)) {
		inside := at.Enter(f.label())
		if f.isInput {
			inside = at
		}
		w.messages(f, inside)
		return true
	}
	before := w.pdfs
	if kind != noFormat {
		w.members(openContainer{f, kind, at}, w.list(kind, f.name, f.data))
	}
	if buried, start := f.buriedFormat(kind); buried != noFormat {
		w.members(openContainer{f, buried, at}, w.list(buried, f.name, f.data[start:]))
	}
	return kind != noFormat || w.pdfs > before
}

// messages walks a file that holds a message, or an mbox of them.
func (w *Walker) messages(f file, inside Location) {
	message := trimLead(f.data)
	if !LooksLikeMbox(message) || isMessageType(f.mediaType) || extension(f.name) == ".eml" {
		w.message(message, inside)
		return
	}
	if !w.mayReread(message, inside) {
		return
	}
	for message, err := range Mbox(bytes.NewReader(message), math.MaxInt64) {
		if err != nil || w.stopped {
			return
		}
		w.message(message, inside)
	}
}
