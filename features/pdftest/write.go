package pdftest

import (
	"bytes"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// writer lays a finished document out as a file. Its zero value writes plain,
// correct syntax, and each Disguise changes something about it.
type writer struct {
	// edits change the objects, in the order of their stages.
	edits [stageCount][]func(*Document)

	lock         *lock
	packed       bool   // in an object stream
	prefix       string // before the header
	gap          string // between the tokens of an object's header
	noEndobj     bool
	lengthError  int
	offsetError  int
	noTable      bool
	replacements map[Ref]string // objects defined again after the end
	listed       bool           // the replacements are a proper update

	out     bytes.Buffer
	offsets map[Ref]int
}

// stage orders the edits, since each looks for what a later one obscures.
type stage int

const (
	structureStage stage = iota
	indirectStage
	streamStage
	textStage
	stringStage
	nameStage
	stageCount
)

// Bytes writes the document.
func (d *Document) Bytes(disguises ...Disguise) []byte {
	w := &writer{offsets: map[Ref]int{}, replacements: map[Ref]string{}}
	for _, disguise := range disguises {
		disguise.apply(w)
	}
	done, root := d.finished()
	for _, edit := range slices.Concat(w.edits[:]...) {
		edit(done)
	}
	w.out.WriteString("%PDF-1.7\n%\xe2\xe3\xcf\xd3\n")
	trailer := fmt.Sprintf("/Root %v %s", root, w.lock.trailerEntries())
	table := w.revision(done, trailer)
	w.replace(done, fmt.Sprintf("%s /Prev %d", trailer, table))
	return []byte(w.prefix + w.out.String() + d.tail)
}

// revision writes the objects and their table, and returns the table's offset.
func (w *writer) revision(d *Document, trailer string) int {
	var members []Ref
	for i, o := range d.objects {
		if ref := d.first + Ref(i); w.packed && !o.stream {
			members = append(members, ref)
		} else {
			w.object(ref, w.lock.encrypt(ref, o))
		}
	}
	if !w.packed {
		return w.table(d.Next(), trailer)
	}
	container := d.Next()
	w.object(container, w.lock.encrypt(container, objectStream(d, members)))
	return w.tableStream(container, members, trailer)
}

func (w *writer) object(ref Ref, o object) {
	w.offsets[ref] = w.out.Len() + w.offsetError
	if o.stream {
		o.body = fmt.Sprintf("%s/Length %d >>\nstream\n%s\nendstream", strings.TrimSuffix(o.body, ">>"), len(o.data)+w.lengthError, o.data)
	}
	fmt.Fprintf(&w.out, "%d %s0 %[2]sobj\n%s\n", int(ref), w.gap, o.body)
	if !w.noEndobj {
		w.out.WriteString("endobj\n")
	}
}

func objectStream(d *Document, members []Ref) object {
	var header, bodies strings.Builder
	for _, ref := range members {
		fmt.Fprintf(&header, "%d %d ", int(ref), bodies.Len())
		bodies.WriteString(d.objects[ref-d.first].body + "\n")
	}
	return object{
		body: fmt.Sprintf("<< /Type /ObjStm /N %d /First %d /Filter /FlateDecode >>", len(members), header.Len()),
		data: Deflate([]byte(header.String() + bodies.String())), stream: true,
	}
}

func (w *writer) table(size Ref, trailer string) int {
	start := w.out.Len()
	if !w.noTable {
		w.out.WriteString("xref\n0 1\n0000000000 65535 f \n")
		refs := slices.Sorted(maps.Keys(w.offsets))
		for i, ref := range refs {
			if run := runAt(refs, i); run > 0 {
				fmt.Fprintf(&w.out, "%d %d\n", int(ref), run)
			}
			fmt.Fprintf(&w.out, "%010d 00000 n \n", w.offsets[ref])
		}
	}
	fmt.Fprintf(&w.out, "trailer\n<< /Size %d %s>>\n", int(size), trailer)
	w.end(start)
	return start
}

// runAt returns the length of the run of numbers that starts at i, or 0 inside one.
func runAt(refs []Ref, i int) (n int) {
	if i > 0 && refs[i-1] == refs[i]-1 {
		return 0
	}
	for i+n < len(refs) && refs[i+n] == refs[i]+Ref(n) {
		n++
	}
	return n
}

func (w *writer) tableStream(container Ref, members []Ref, trailer string) int {
	start, self := w.out.Len(), container+1
	w.offsets[self] = start
	var rows []byte
	for ref := range self + 1 {
		kind, place, index := byte(0), 0, 0
		if i, isMember := slices.BinarySearch(members, ref); isMember {
			kind, place, index = 2, int(container), i
		} else if offset, isWritten := w.offsets[ref]; isWritten && !w.noTable {
			kind, place = 1, offset
		}
		rows = append(rows, kind, byte(place>>24), byte(place>>16), byte(place>>8), byte(place), byte(index>>8), byte(index))
	}
	w.object(self, object{fmt.Sprintf("<< /Type /XRef /W [1 4 2] /Size %d %s>>", int(self)+1, trailer), rows, true})
	w.end(start)
	return start
}

func (w *writer) end(table int) {
	if !w.noTable {
		fmt.Fprintf(&w.out, "startxref\n%d\n", table)
	}
	w.out.WriteString("%%EOF\n")
	clear(w.offsets)
}

func (w *writer) replace(d *Document, trailer string) {
	for _, ref := range slices.Sorted(maps.Keys(w.replacements)) {
		w.object(ref, object{body: w.replacements[ref]})
	}
	if w.listed && len(w.replacements) > 0 {
		w.table(d.Next()+2, trailer)
	}
}
