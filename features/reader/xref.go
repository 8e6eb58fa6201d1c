package reader

import (
	"bytes"
	"slices"

	"github.com/pdfcpu/pdfcpu/pkg/pdfcpu/types"
)

// followCrossReferences learns which definitions the tables list. It adds and
// returns the objects that only the tables reveal: those inside a stored PDF,
// and those whose header reads differently from where a table points, such as
// the "5 0 obj" in "15 0 obj".
func (f *File) followCrossReferences() []*entry {
	before := len(f.entries)
	origins := slices.Compact([]int{0, f.headerOffset()}) // viewers count from either
	f.eachListed(func(number, offset int) {
		for _, origin := range origins {
			if e := f.entryAt(origin+offset, number); e != nil {
				e.listed = true
			}
		}
	})
	if f.redefined {
		f.relink()
	}
	return f.entries[before:]
}

// entryAt returns the object of that number at offset, and adds it if it is new.
func (f *File) entryAt(offset, number int) *entry {
	generation, valueAt, ok := f.headerAt(offset, number)
	if !ok {
		return nil
	}
	for e := f.newest[number]; e != nil && f.Afford(1); e = e.older {
		if e.offset == valueAt && !e.packed {
			return e
		}
	}
	e := f.addAt(number, generation, offset, valueAt)
	if e != nil && e.dataStart > 0 {
		e.nested, e.dataEnd = true, f.endOfData(e)
	}
	return e
}

func (f *File) headerOffset() int {
	return max(0, bytes.Index(f.data, []byte("%PDF-")))
}

func (f *File) headerAt(offset, number int) (generation, valueAt int, ok bool) {
	if offset < 0 || offset >= len(f.data) || f.steps < 0 {
		return 0, 0, false
	}
	l := lexer{f.data, offset}
	l.skipBlanks()
	found, numbered := l.integer()
	generation, ok = l.integer()
	ok = ok && numbered && found == number && l.keyword("obj")
	return generation, l.at, f.Afford(l.at-offset) && ok
}

func (f *File) eachListed(visit func(number, offset int)) {
	for _, gap := range f.outside {
		if _, table, found := bytes.Cut(gap, []byte("xref")); found {
			listTable(table, visit)
		}
	}
	for _, trailer := range f.trailers {
		for _, reading := range f.readings(trailer) {
			if s, ok := reading.(*Stream); ok {
				f.listStream(s, visit)
			}
		}
	}
}

// listTable reads pairs of numbers. A pair with a letter after it is an entry,
// and one without starts a subsection.
func listTable(table []byte, visit func(number, offset int)) {
	for l, number := (lexer{data: table}), 0; l.at < len(table); {
		first, _ := l.integer()
		switch _, paired := l.integer(); {
		case !paired:
			l.next()
		case l.keyword("n"):
			visit(number, first)
			number++
		case l.keyword("f"):
			number++
		default:
			number = first
		}
	}
}

func (f *File) listStream(s *Stream, visit func(number, offset int)) {
	widths := f.integers(s.Dict["W"])
	if len(widths) != 3 || slices.Min(widths) < 0 || slices.Max(widths) > 8 || widths[1] == 0 {
		return
	}
	rows, _, _ := f.Decode(s) // a viewer uses what it gets
	rowSize := widths[0] + widths[1] + widths[2]
	ranges := f.integers(s.Dict["Index"])
	if len(ranges) == 0 {
		ranges = []int{0, len(rows)}
	}
	const inFile = 1
	for ; len(ranges) >= 2; ranges = ranges[2:] {
		for i := 0; i < ranges[1] && len(rows) >= rowSize; i, rows = i+1, rows[rowSize:] {
			if widths[0] == 0 || bigEndian(rows[:widths[0]]) == inFile {
				visit(ranges[0]+i, bigEndian(rows[widths[0]:][:widths[1]]))
			}
		}
	}
}

func (f *File) integers(o types.Object) (list []int) {
	for _, item := range f.Array(o) {
		list = append(list, f.integer(item, 0))
	}
	return list
}

func bigEndian(digits []byte) (n int) {
	for _, b := range digits {
		n = n<<8 | int(b)
	}
	return n
}
