// Package mime finds the PDFs in a message: in every part, whatever its name
// or type, and inside forwarded messages, archives and Outlook's wrappers.
//
// Start with Walker. message.go takes messages apart, file.go decides what a
// file is, and member.go does so for the members of containers, whose formats
// are in the sub-packages. Mail clients forgive malformed mail and do not agree
// on how, so where they differ the walk reads it each way.
package mime

import (
	"errors"
	"fmt"
	"slices"
	"strings"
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
	Parts   int // MIME parts, and archive members that are unpacked
	Nesting int // containers inside containers
	PDFs    int
	Guesses int // passwords tried on a locked file
}

// Place says where in the input something is.
type Place struct {
	Inside []string // the names of the files around it, outermost first
	depth  int      // counts multiparts too
}

func (p Place) deeper() Place { return Place{p.Inside, p.depth + 1} }

// Enter returns the place inside the named file.
func (p Place) Enter(name string) Place {
	return Place{append(slices.Clip(p.Inside), name), p.depth + 1}
}

// Describe names a file at this place for a person.
func (p Place) Describe(name string) string {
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
	Place
	// Data is valid until the visitor returns.
	Data []byte
	// Cut says why Data may not be all of the file.
	Cut error
}

// Loss says what it means that something could not be read.
type Loss int

const (
	// Unread means that a PDF may have gone unseen.
	Unread Loss = iota
	// Locked means that an archive names a PDF, or hides its names, and that
	// no password opened it.
	Locked
	// Skipped means that nothing suggests a PDF in what was locked or damaged.
	Skipped
)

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
	limits  Limits
	buffers *buffers

	visitor Visitor
	meter   meter
	keys    keyring
	parts   int
	pdfs    int
	stopped bool
}

// NewWalker returns a Walker that keeps to the limits.
func NewWalker(limits Limits) *Walker { return &Walker{limits: limits, buffers: new(buffers)} }

// Message walks a message.
func (w *Walker) Message(message []byte, budget Budget, v Visitor) {
	w.run(len(message), budget, v, func(w *Walker) { w.message(message, Place{}) })
}

// File walks a file, which may be a PDF, a message, a container or none of them.
func (w *Walker) File(name string, data []byte, budget Budget, v Visitor) {
	w.run(len(data), budget, v, func(w *Walker) { w.file(file{name: name, data: data, isInput: true}, Place{}) })
}

// Embedded walks a file that a visitor has found in the PDF that it was given.
// It shares the limits of the walk under way. A visitor for members sees the
// file's members, not the file.
func (w *Walker) Embedded(in PDF, name string, data []byte, v Visitor) {
	outer := w.visitor
	w.visitor = v
	defer func() { w.visitor = outer }()
	if at := in.Enter(in.Name); w.admit(at) {
		w.file(file{name: name, data: data}, at)
	}
}

func (w *Walker) run(size int, budget Budget, v Visitor, start func(*Walker)) {
	*w = Walker{limits: w.limits, buffers: w.buffers, visitor: v, meter: newMeter(budget, size), keys: keyring{start: start, size: size}}
	defer func() { *w = Walker{limits: w.limits, buffers: w.buffers} }()
	start(w)
}

// admit counts a part and reports whether it is within the limits.
func (w *Walker) admit(at Place) bool {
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

func (w *Walker) found(f file, at Place) {
	if w.stopped {
		return
	}
	if w.pdfs++; w.pdfs > w.limits.PDFs {
		w.stop("more than %d PDFs (limits.pdfs)", w.limits.PDFs)
		return
	}
	w.visitor.PDF(PDF{Name: f.label(), Place: at, Data: f.data, Cut: f.cut})
}

// report tells the visitor that f could not be read. Passing a limit is never
// harmless, whatever the file seems to be.
func (w *Walker) report(loss Loss, f file, at Place, err error) {
	if errors.As(err, new(limitError)) {
		loss = Unread
	}
	w.visitor.Problem(loss, at.Describe(f.label())+": "+err.Error())
}
