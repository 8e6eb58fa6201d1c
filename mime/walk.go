package mime

import (
	"bytes"
	"cmp"
	"fmt"
	"hash/maphash"
	"slices"
	"strings"

	"pdfverdict/mime/archive"
)

// Budget counts the bytes that are unpacked for one input.
type Budget interface {
	Remaining() int64
	// Spend fails once the budget is gone.
	Spend(n int64) error
	// Refund returns what was spent on a file that held no PDF.
	Refund(n int64)
}

// Limits bound the walk of one input.
type Limits struct {
	Parts   int // MIME parts, and archive members that are PDFs or containers
	Nesting int // containers inside containers
	PDFs    int
	Guesses int // passwords tried on a locked file
	// Unpacked bounds all that comes out of archives, whether it is kept or not.
	Unpacked int64
}

// Location says where in the input something is.
type Location struct {
	Inside []string // the names of the files around it, outermost first
	depth  int      // counts multiparts too

	// unclosed says that the text around it was cut off, as in a bounce.
	unclosed bool
	// continues says why the recipient may get more of what ends here than we do.
	continues error
	// rereading says that the same text is read in several ways, as clients differ on it.
	rereading bool
	// guessed says that only its content suggests that the text around it is a file.
	guessed bool
}

func (p Location) deeper() Location {
	p.depth++
	return p
}

// Enter returns the location inside the named file.
func (p Location) Enter(name string) Location {
	p.Inside = append(slices.Clip(p.Inside), name)
	return p.deeper()
}

// closed returns the location of something that ends before the text around it does.
func (p Location) closed() Location {
	p.unclosed, p.continues = false, nil
	return p
}

// within returns the location of something that ends at this offset of the text.
func (p Location) within(text []byte, end int) Location {
	if !endsQuotation(text[end:]) {
		return p.closed()
	}
	return p
}

// endsQuotation reports whether rest is what follows a text that was cut off:
// nothing, or a bounce's remark such as "--- Message truncated ---".
func endsQuotation(rest []byte) bool {
	const maxRemark = 1024
	if len(rest) > maxRemark {
		return false
	}
	line, _ := cutLine(bytes.TrimSpace(rest))
	return len(line) == 0 || hasAnyPrefix(line, "--") && bytes.Contains(line, []byte("- "))
}

// Describe names a file at this location for a person.
func (p Location) Describe(name string) string {
	const maxShown = 4
	names := append(slices.Clip(p.Inside), name)
	if len(names) > maxShown {
		names = []string{names[0], "...", names[len(names)-2], name}
	}
	return strings.Join(names, " > ")
}

// PDF is a file that is, or claims to be, a PDF.
type PDF struct {
	Name string
	Location
	// Data is valid until the visitor returns.
	Data []byte
	// Cut says why the recipient may get other bytes than Data, or more.
	Cut error
}

// Visitor is told what a walk finds.
type Visitor struct {
	PDF     func(PDF)
	Problem func(loss Loss, text string)
	// Password, if set, gets each password that opens something.
	Password func(string)
	// Member, if set, gets each file in a container with at least its head,
	// or with no data if it cannot be read.
	Member func(name string, data []byte)

	// text, if set, gets subjects and bodies, and nothing else is looked for.
	text func(string)
}

// Walker walks one input after another, and reuses its buffers. It is not safe
// for concurrent use.
type Walker struct {
	limits Limits

	visitor  Visitor
	meter    meter
	keys     keyring
	archives archive.Opener
	volumes  []volume
	joining  bool
	seen     map[uint64]bool // the files with PDFs in text that is read in several ways
	parts    int
	pdfs     int
	stopped  bool
}

// NewWalker returns a Walker that keeps to the limits.
func NewWalker(limits Limits) *Walker { return &Walker{limits: limits} }

// Message walks a message.
func (w *Walker) Message(message []byte, budget Budget, v Visitor) {
	w.run(len(message), budget, v, func(w *Walker) { w.message(message, Location{}) })
}

// File walks a file, which may be a PDF, a message, a container or none of them.
func (w *Walker) File(name string, data []byte, budget Budget, v Visitor) {
	w.run(len(data), budget, v, func(w *Walker) { w.file(file{name: name, data: data, isInput: true}, Location{}) })
}

// Embedded walks a file that a visitor has found in the PDF that it was given.
// It shares the limits of the walk under way. A visitor for members sees the
// file's members, not the file.
func (w *Walker) Embedded(in PDF, name string, data []byte, v Visitor) {
	outer := w.visitor
	w.visitor = v
	defer func() { w.visitor = outer }()
	if at := in.Enter(in.Name).closed(); w.countPart(at) {
		w.file(file{name: name, data: data}, at)
	}
}

func (w *Walker) run(size int, budget Budget, v Visitor, start func(*Walker)) {
	*w = Walker{limits: w.limits, visitor: v, keys: newKeyring(start, size)}
	w.meter = meter{Budget: budget, prepaid: int64(size), unpackable: w.limits.Unpacked}
	w.archives.Unlock = w.unlock
	defer func() { *w = Walker{limits: w.limits} }()
	start(w)
	w.joinVolumes()
}

// countPart counts a part and reports whether it is within the limits.
func (w *Walker) countPart(at Location) bool {
	if w.stopped {
		return false
	}
	if w.parts++; w.parts > w.limits.Parts {
		w.stop("more than %d parts and archive members (limits.parts)", w.limits.Parts)
		return false
	}
	if at.depth > w.limits.Nesting {
		w.visitor.Problem(Unread, fmt.Sprintf("nested more than %d deep (limits.nesting)", w.limits.Nesting))
		return false
	}
	return true
}

func (w *Walker) stop(format string, limit int) {
	w.stopped = true
	w.visitor.Problem(Unread, fmt.Sprintf(format, limit))
}

func (w *Walker) found(f file, at Location) {
	key, isRepeat := w.isRepeat(f, at)
	if w.stopped || isRepeat {
		return
	}
	if at.rereading {
		w.seen[key] = true
	}
	if w.pdfs++; w.pdfs > w.limits.PDFs {
		w.stop("more than %d PDFs (limits.pdfs)", w.limits.PDFs)
		return
	}
	w.visitor.PDF(PDF{Name: f.label(), Location: at, Data: f.data, Cut: cmp.Or(f.cut, at.continues)})
}

var hashSeed = maphash.MakeSeed()

// isRepeat reports whether another reading of the same text gave this file.
func (w *Walker) isRepeat(f file, at Location) (key uint64, isRepeat bool) {
	if !at.rereading {
		return 0, false
	}
	if w.seen == nil {
		w.seen = map[uint64]bool{}
	}
	key = maphash.Bytes(hashSeed, f.data)
	return key, w.seen[key]
}
