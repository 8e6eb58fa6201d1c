package page

import (
	"sync"

	"pdfverdict/features/reader"
)

// scratch holds the buffers that one reading of a page leaves to the next, and a
// sync.Pool hands them from one document to the next. Without the pools, a message
// of the test corpus allocates half as much again and takes 3% more CPU time.
type scratch struct {
	pageOperands  []operand
	fontOperands  []operand // a font is read while the page's are in use
	saved         []graphicsState
	path, strokes Shape
	codes, widths []byte
	patches       []patch
	bands         [bands + 1][]*patch
	decoded       map[*reader.Stream]bool
	runs          []run
	rows          [][]alignedWord
	aligned       []alignedWord
	lines         []Line
	lineEnds      []int
	lineText      []byte
	pages         [FirstPages]pageBuffers
}

// pageBuffers hold what a reading collects of one page.
type pageBuffers struct {
	words   []word
	text    []byte // of the words
	squares []Square
}

var (
	scratches  = sync.Pool{New: func() any { return &scratch{decoded: map[*reader.Stream]bool{}} }}
	emptyFonts = sync.Pool{New: func() any { return new(font) }}
)

// Close wipes the document's buffers and leaves them to the next. Its pages must not be
// used afterwards, but the strings that they gave may. Without Close it is collected as usual.
func (d *Document) Close() {
	// The buffers grow no faster than the work, so those of a costly document are not kept.
	const mostWork = 1 << 20
	s := d.scratch
	if d.scratch = nil; allowance-d.work > mostWork {
		return
	}
	for _, f := range d.fonts {
		*f = font{}
		emptyFonts.Put(f)
	}
	s.wipe()
	scratches.Put(s)
}

// wipe leaves none of a document's text, and no pointer into its file.
func (s *scratch) wipe() {
	clear(s.codes[:cap(s.codes)])
	clear(s.widths[:cap(s.widths)])
	clear(s.lineText[:cap(s.lineText)])
	for _, page := range &s.pages {
		clear(page.text[:cap(page.text)])
	}
	clear(s.saved[:cap(s.saved)])
	clear(s.decoded)
}
