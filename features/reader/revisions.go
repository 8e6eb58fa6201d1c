package reader

import (
	"cmp"
	"reflect"
	"slices"

	"github.com/pdfcpu/pdfcpu/pkg/pdfcpu/types"
)

// dependency records that a stream was decoded while the file was being opened, with
// the definitions of a reference that were known by then.
type dependency struct {
	ref         types.IndirectRef
	of          *entry
	definitions int
}

// resolveUnique resolves a value that decides how a stream is read, and so may have only
// one meaning. of is that stream, or nil for a value that holds for the whole file.
func (f *File) resolveUnique(o types.Object, of *entry) types.Object {
	ref, indirect := o.(types.IndirectRef)
	if !indirect {
		return o
	}
	meanings := f.meanings(ref, of, 0)
	if f.opening {
		f.dependencies = append(f.dependencies, dependency{ref, of, len(f.definitions(int(ref.ObjectNumber), of))})
	}
	if len(meanings) == 0 {
		return nil
	}
	for _, other := range meanings[1:] {
		if f.Unread == "" && f.Afford(f.newest.get(int(ref.ObjectNumber)).size) && !reflect.DeepEqual(other, meanings[0]) {
			f.failRedefined(ref)
		}
	}
	return meanings[0]
}

func (f *File) failRedefined(ref types.IndirectRef) {
	f.fail("object %d has several definitions, and a stream's encoding depends on it", ref.ObjectNumber)
}

// checkDependencies catches a definition that turned up after a stream which
// depends on it had been decoded.
func (f *File) checkDependencies() {
	f.opening = false
	for _, r := range f.dependencies {
		if len(f.definitions(int(r.ref.ObjectNumber), r.of)) > r.definitions {
			f.failRedefined(r.ref)
		}
	}
}

// meanings is Versions without the definitions that no viewer would pair with the stream.
func (f *File) meanings(o types.Object, of *entry, depth int) (meanings []types.Object) {
	ref, indirect := o.(types.IndirectRef)
	if !indirect {
		return []types.Object{o}
	}
	if depth > f.options.MaxNesting {
		return nil
	}
	for _, e := range f.definitions(int(ref.ObjectNumber), of) {
		for _, reading := range f.readings(e) {
			meanings = append(meanings, f.meanings(reading, of, depth+1)...)
		}
		f.checkFlaws(e)
	}
	return meanings
}

// definitions pairs a stream that an update has replaced with the definition
// that was written nearest to it, and any other with those still in force.
func (f *File) definitions(number int, of *entry) (list []*entry) {
	for e := f.newest.get(number); e != nil && f.Afford(lookUpSteps); e = e.older {
		list = append(list, e)
	}
	switch {
	case len(list) < 2:
		return list
	case of != nil && f.isReplaced(of):
		distance := func(e *entry) int { return max(e.offset-of.offset, of.offset-e.offset) }
		return []*entry{slices.MinFunc(list, func(a, b *entry) int { return cmp.Compare(distance(a), distance(b)) })}
	}
	return slices.DeleteFunc(list, f.isReplaced)
}

// isReplaced reports whether every viewer takes another definition than e: both
// one that follows the tables, and one that takes the last in the file.
func (f *File) isReplaced(e *entry) bool {
	later := f.newest.get(e.number)
	for later != nil && f.Afford(1) && (later.offset <= e.offset || later.nested || later.generation < e.generation) {
		later = later.older
	}
	if later == nil {
		return false
	}
	l, listed := f.currentListings()[e.number]
	if l.packed {
		return !e.packed || !slices.Contains(f.members[l.container], e)
	}
	_, _, valueAt, found := f.headerAt(f.headerOffset() + l.offset)
	return listed && found && (e.packed || valueAt != e.offset)
}

// currentListings follows the tables from the newest to the oldest, as a viewer
// does. It returns none if they do not connect.
func (f *File) currentListings() map[int]listing {
	if f.current != nil {
		return f.current
	}
	f.current = map[int]listing{} // decoding a table may lead back here
	origin := f.headerOffset()
	if !f.sectionsConnect(origin) {
		return f.current
	}
	current, seen := map[int]listing{}, map[*entry]bool{}
	note := func(l listing) {
		if _, known := current[l.number]; !known && len(current) < f.options.MaxObjects {
			current[l.number] = l
		}
	}
	for starts := []int{f.startOffset()}; len(starts) > 0 && f.Afford(len(f.trailers)); starts = starts[1:] {
		start := origin + starts[0]
		i := slices.IndexFunc(f.trailers, func(e *entry) bool { return e.offset > start })
		if i < 0 || seen[f.trailers[i]] {
			continue
		}
		trailer := f.trailers[i]
		seen[trailer], starts = true, append(starts, f.earlierSections(trailer)...)
		if f.listStreams(trailer, note); trailer.dataStart == 0 {
			listTable(f.data[start:trailer.start], note)
		}
	}
	f.current = current
	return current
}
