package pdftest

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// writer lays a finished document out as a file. Its zero value writes plain,
// correct syntax, and each Disguise changes something about it.
type writer struct {
	// edits change the objects, in the order of their stages.
	edits [stageCount][]func(*Document)

	streamEdits []func(*object)
	mutator     *mutator

	lock          *lock
	packed        bool   // in an object stream
	packsStreams  bool   // those too, though the standard forbids it
	buriesTrailer bool   // in a string that is never closed
	decoysFirst   bool   // each object has a harmless definition before the real one
	prefix        string // before the header
	gap           string // between the tokens of an object's header
	noEndobj      bool
	lengthError   int
	offsetError   int
	noTable       bool
	replacements  map[Ref]string // objects defined again after the end
	listed        bool           // the replacements are a proper update

	out         bytes.Buffer
	offsets     map[Ref]int
	lengths     []int // that wait for an object of their own
	firstLength Ref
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
	for i := 0; w.decoysFirst && i < len(done.objects); i++ {
		fmt.Fprintf(&w.out, "%d 0 obj (1) endobj\n", int(done.first)+i)
	}
	trailer := fmt.Sprintf("/Root %v %s", root, w.lock.trailerEntries())
	table := w.revision(done, trailer)
	w.replace(done, fmt.Sprintf("%s /Prev %d", trailer, table))
	return []byte(w.prefix + w.out.String() + d.tail)
}

// revision writes the objects and their table, and returns the table's offset.
func (w *writer) revision(d *Document, trailer string) int {
	var members []Ref
	container := d.Next()
	if w.firstLength = container; w.packed {
		w.firstLength++
	}
	for i, o := range d.objects {
		if ref := d.first + Ref(i); w.packed && (!o.stream || w.packsStreams) {
			members = append(members, ref)
		} else {
			w.object(ref, w.lock.encrypt(ref, w.edited(o)))
		}
	}
	if !w.packed {
		return w.table(w.writeLengths(d.Next()), trailer)
	}
	w.object(container, w.lock.encrypt(container, w.objectStream(d, members)))
	return w.tableStream(container, members, trailer)
}

func (w *writer) edited(o object) object {
	for i := 0; o.stream && i < len(w.streamEdits); i++ {
		w.streamEdits[i](&o)
	}
	return o
}

// writeLengths returns the next free number.
func (w *writer) writeLengths(next Ref) Ref {
	for _, length := range w.lengths {
		w.object(next, object{body: strconv.Itoa(length)})
		next++
	}
	w.lengths = nil
	return next
}

func (w *writer) object(ref Ref, o object) {
	w.offsets[ref] = w.out.Len() + w.offsetError
	w.out.WriteString(w.mutator.syntax(fmt.Sprintf("%d %s0 %[2]sobj\n", int(ref), w.gap)) + w.value(o))
	if !w.noEndobj {
		w.out.WriteString(w.mutator.syntax("endobj\n"))
	}
}

func (w *writer) value(o object) string {
	if !o.stream {
		return w.mutator.syntax(o.body) + "\n"
	}
	data := w.mutator.data(o.data)
	length := " " + cmp.Or(o.length, strconv.Itoa(len(data)+w.lengthError))
	if o.lengthElsewhere {
		length, w.lengths = fmt.Sprintf("\n%v", w.firstLength+Ref(len(w.lengths))), append(w.lengths, len(data))
	}
	head := fmt.Sprintf("%s/Length%s >>\nstream%s\n", strings.TrimSuffix(o.body, ">>"), length, o.afterKeyword)
	return w.mutator.syntax(head) + string(data) + w.mutator.syntax("\nendstream\n")
}

func (w *writer) objectStream(d *Document, members []Ref) object {
	var pairs, bodies strings.Builder
	for _, ref := range members {
		fmt.Fprintf(&pairs, "%d %d ", int(ref), bodies.Len())
		bodies.WriteString(w.value(d.objects[ref-d.first]))
	}
	header := w.mutator.syntax(pairs.String())
	o := w.edited(object{
		body: fmt.Sprintf("<< /Type /ObjStm /N %d /First %d >>", len(members), len(header)),
		data: []byte(header + bodies.String()), stream: true,
	})
	if len(w.streamEdits) == 0 {
		adding("/Filter /FlateDecode")(&o)
		o.data = Deflate(o.data)
	}
	return o
}

func (w *writer) table(size Ref, trailer string) int {
	if w.buriesTrailer {
		w.out.WriteString("99 0 obj (\nendobj\n")
	}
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
	w.out.WriteString(w.mutator.syntax(fmt.Sprintf("trailer\n<< /Size %d %s>>\n", int(size), trailer)))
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
	start, self := w.out.Len(), w.writeLengths(container+1)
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
	w.object(self, object{body: fmt.Sprintf("<< /Type /XRef /W [1 4 2] /Size %d %s>>", int(self)+1, trailer), data: rows, stream: true})
	w.end(start)
	return start
}

func (w *writer) end(table int) {
	if !w.noTable {
		w.out.WriteString(w.mutator.syntax(fmt.Sprintf("startxref\n%d\n", table)))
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
