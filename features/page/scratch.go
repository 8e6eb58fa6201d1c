package page

import (
	"sync"

	"pdfverdict/features/reader"
)

// scratch is memory that one reading leaves to the next, and one document to
// the next. Fresh memory for a page's words costs about as much as reading them.
type scratch struct {
	spare         [][]span
	saved         []graphicsState
	path, strokes Shape
	codes         []byte
	patches       []patch
	bands         [bands + 1][]*patch
	decoded       map[*reader.Stream]bool
	placed        []placed
	lines         []Line
	lineEnds      []int
	lineText      []byte
	found         [FirstPages]found
	spareFonts    []*font
}

// found is what a reading collects of one page.
type found struct {
	words   []word
	text    []byte // of the words
	squares []Square
}

var scratches = sync.Pool{New: func() any { return &scratch{decoded: map[*reader.Stream]bool{}} }}

// Close leaves the document's memory to the next. Its pages must not be used
// afterwards, but the strings that they gave may. Without Close it is mere garbage.
func (d *Document) Close() {
	// The memory grows no faster than the work, so that of a costly document is not kept.
	const mostWork, mostFonts = 1 << 20, 16
	s := d.scratch
	if d.scratch = nil; allowance-d.work > mostWork {
		return
	}
	for _, f := range d.fonts {
		if len(s.spareFonts) < mostFonts {
			*f = font{}
			s.spareFonts = append(s.spareFonts, f)
		}
	}
	// These point into the file, which they would keep alive.
	clear(s.saved[:cap(s.saved)])
	clear(s.decoded)
	scratches.Put(s)
}

func (s *scratch) blankFont() *font {
	last := len(s.spareFonts) - 1
	if last < 0 {
		return new(font)
	}
	f := s.spareFonts[last]
	s.spareFonts[last], s.spareFonts = nil, s.spareFonts[:last]
	return f
}
