package reader

import (
	"bytes"
	"errors"
	"slices"

	"github.com/pdfcpu/pdfcpu/pkg/pdfcpu/types"
)

// listing is a table's entry: an offset, or an index in an object stream.
type listing struct {
	number, offset   int
	packed           bool
	container, index int
}

// followCrossReferences learns which definitions the tables list. It adds the
// objects that only the tables reveal: those inside a stream's data, and those
// whose header reads differently from where a table points, such as the
// "5 0 obj" in "15 0 obj".
func (f *File) followCrossReferences() {
	before, origin := len(f.entries), f.headerOffset()
	sound := len(f.nestedEntries) > 0 && f.sectionsConnect(origin)
	f.eachListed(func(l listing) {
		if l.packed {
			return
		}
		sound = f.list(origin+l.offset, l.number) && sound
		if origin > 0 { // some viewers count from the start of the file
			f.list(l.offset, l.number)
		}
	})
	if !sound || !f.listsOuterStreams() { // a viewer now searches the file for headers
		f.entries = append(f.entries, f.nestedEntries...)
	}
	if f.redefined || len(f.nestedEntries) > 0 {
		f.relink()
	}
	f.openObjectStreams(f.entries[before:])
	f.eachListedInStreams(f.alias)
}

// listsOuterStreams reports whether the tables list each stream that holds a nested object.
// Without this test, a table that decodes to noise would pass as sound, since it lists nothing wrongly.
func (f *File) listsOuterStreams() bool {
	streams := f.streams()
	return !slices.ContainsFunc(f.nestedEntries, func(inner *entry) bool {
		outer := streamAround(streams, inner.offset)
		return outer != nil && !outer.listed
	})
}

// sectionsConnect reports whether startxref and each /Prev lead to a table that we read.
func (f *File) sectionsConnect(origin int) bool {
	streams, tableStreams := f.streams(), map[int]bool{}
	starts := []int{f.startOffset()}
	for _, trailer := range f.trailers {
		tableStreams[trailer.start] = trailer.dataStart > 0
		starts = append(starts, f.earlierSections(trailer)...)
	}
	return !slices.ContainsFunc(starts, func(start int) bool {
		if start <= 0 || origin+start >= len(f.data) || f.steps < 0 {
			return true
		}
		l := lexer{data: f.data, at: origin + start}
		l.skipBlanks()
		f.Afford(l.at - origin - start)
		return !tableStreams[l.at] && (streamAround(streams, l.at) != nil || !l.keyword("xref"))
	})
}

func (f *File) earlierSections(trailer *entry) (starts []int) {
	for _, key := range []string{"XRefStm", "Prev"} {
		if offset := f.integer(f.dictOf(trailer)[key], 0); offset != 0 {
			starts = append(starts, offset)
		}
	}
	return starts
}

// startOffset returns the number after the last startxref, or -1.
func (f *File) startOffset() int {
	if keyword := bytes.LastIndex(f.data, []byte("startxref")); keyword >= 0 {
		l := lexer{data: f.data, at: keyword + len("startxref")}
		if offset, ok := l.integer(); ok {
			return offset
		}
	}
	return -1
}

func (f *File) list(offset, number int) (found bool) {
	e := f.entryAt(offset, number)
	if e != nil {
		e.listed = true
	}
	return e != nil
}

// entryAt returns the object of that number at offset, and adds it if it is new.
func (f *File) entryAt(offset, number int) *entry {
	found, generation, valueAt, ok := f.headerAt(offset)
	if !ok || found != number && found != anyNumber {
		return nil
	}
	for e := f.newest.get(number); e != nil && f.Afford(1); e = e.older {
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

// anyNumber stands for one such as 1-7, which viewers read in different ways.
const anyNumber = -1

// headerAt reads "7 0 obj".
func (f *File) headerAt(offset int) (number, generation, valueAt int, ok bool) {
	if offset < 0 || offset >= len(f.data) || f.steps < 0 {
		return 0, 0, 0, false
	}
	l := lexer{data: f.data, at: offset}
	number, numbered := l.looseInteger()
	generation, ok = l.looseInteger()
	ok = (ok || number == anyNumber) && numbered && l.keyword("obj")
	return number, max(generation, 0), l.at, f.Afford(l.at-offset) && ok
}

func (l *lexer) looseInteger() (int, bool) {
	l.skipBlanks()
	if n, ok := l.plainInteger(); ok {
		return n, true
	}
	start := l.at
	for l.at < len(l.data) && isNumeric(l.data[l.at]) {
		l.at++
	}
	if n, whole := atoi(l.data[start:l.at]); whole {
		return n, true
	}
	return anyNumber, l.at > start
}

func (f *File) eachListed(visit func(listing)) {
	for _, gap := range f.outside {
		if _, table, found := bytes.Cut(gap, []byte("xref")); found {
			listTable(table, visit)
		}
	}
	f.eachListedInStreams(visit)
}

func (f *File) eachListedInStreams(visit func(listing)) {
	for _, trailer := range f.trailers {
		f.listStreams(trailer, visit)
	}
}

func (f *File) listStreams(trailer *entry, visit func(listing)) {
	for _, reading := range f.readings(trailer) {
		if s, ok := reading.(*Stream); ok {
			for _, table := range f.asTable(s) {
				f.listStream(table, visit)
			}
		}
	}
}

// asTable returns the variants of a cross-reference stream, which is never decrypted.
func (f *File) asTable(s *Stream) []*Stream {
	if s.table == nil {
		s.table = &Stream{Dict: s.Dict, Number: s.Number, entry: s.entry, inTheClear: true}
	}
	return f.variants(s.table)
}

// listTable reads pairs of numbers. A pair with a letter after it is an entry,
// and one without starts a subsection.
func listTable(table []byte, visit func(listing)) {
	for l, number := (lexer{data: table}), 0; l.at < len(table); {
		first, _ := l.integer()
		switch _, paired := l.integer(); {
		case !paired:
			l.next()
		case l.keyword("n"):
			visit(listing{number: number, offset: first})
			number++
		case l.keyword("f"):
			number++
		default:
			number = first
		}
	}
}

func (f *File) listStream(s *Stream, visit func(listing)) {
	widths := f.integers(s.Dict["W"])
	if len(widths) != 3 || slices.Min(widths) < 0 || slices.Max(widths) > 8 || widths[1] == 0 {
		return
	}
	rows, _, _ := f.Decode(s) // a viewer uses what it gets
	if !errors.Is(s.decoded.dispute, errNoHeader) {
		f.checkDispute(s)
	}
	rowSize := widths[0] + widths[1] + widths[2]
	ranges := f.integers(s.Dict["Index"])
	if len(ranges) == 0 {
		ranges = []int{0, len(rows)}
	}
	const inFile, inStream = 1, 2
	for ; len(ranges) >= 2; ranges = ranges[2:] {
		for i := 0; i < ranges[1] && len(rows) >= rowSize; i, rows = i+1, rows[rowSize:] {
			switch kind, field := bigEndian(rows[:widths[0]]), bigEndian(rows[widths[0]:][:widths[1]]); {
			case widths[0] == 0, kind == inFile:
				visit(listing{number: ranges[0] + i, offset: field})
			case kind == inStream:
				visit(listing{number: ranges[0] + i, packed: true, container: field, index: bigEndian(rows[rowSize-widths[2] : rowSize])})
			}
		}
	}
}

func (f *File) integers(o types.Object) (list []int) {
	for _, item := range f.Array(o) {
		if !f.Afford(lookUpSteps) {
			return nil
		}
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
