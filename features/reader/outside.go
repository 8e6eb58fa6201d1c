package reader

import (
	"bytes"
	"slices"
	"sort"

	"pdfverdict/features/raw"
)

// findTrailers goes through the bytes between the objects.
func (f *File) findTrailers() {
	covered := 0
	for _, e := range f.entries {
		if e.start > covered {
			f.readGap(covered, e.start)
		}
		covered = max(covered, e.offset+e.size, e.dataEnd)
		if e.marks&markTrailer != 0 && e.dataStart > 0 && !e.nested {
			f.trailers = append(f.trailers, e)
		}
		if e.open && !e.nested && f.isCutOff(e) && e != f.entries[len(f.entries)-1] && e.marks&markTrailer == 0 && !bytes.Contains(e.text, []byte("startxref")) {
			f.fail("object %d is never closed", e.number)
		}
	}
	f.readGap(covered, len(f.data))
}

func (f *File) readGap(from, to int) {
	const usual = len("\r\nendstream\r\nendobj\r\n\r\n")
	for from < to {
		gap, _, found := bytes.Cut(f.data[from:to], []byte("trailer"))
		f.checkGap(gap)
		if len(gap) > usual {
			f.outside = append(f.outside, gap)
		}
		if from += len(gap) + len("trailer"); !found {
			return
		}
		trailer := f.newEntry(0, f.data[from:to])
		if trailer == nil {
			return
		}
		trailer.start, trailer.offset = from, from
		if trailer.depth > 0 {
			f.trailers = append(f.trailers, trailer)
			from += trailer.size
		}
	}
}

// checkGap catches active content that a viewer, reading the syntax around it
// in another way, may take for part of an object.
func (f *File) checkGap(gap []byte) {
	for l := (lexer{data: gap}); f.Unread == "" && !f.Locked; {
		if l.until('/'); l.at == len(gap) {
			return
		}
		// Megabytes of binary padding spell a name of two letters by chance. That
		// is harmless unless other objects offer it the rest of an action.
		name := l.name()
		if markOf(name) != 0 && (len(name) > 2 || !isChance(gap, l.at) || !f.Afford(len(f.entries)) || f.has(markGrave)) {
			f.fail("/%s stands outside every object", name)
		}
	}
}

// failUnlessLocked is for damage that missing the key would explain.
func (f *File) failUnlessLocked(format string, args ...any) {
	if !f.Locked {
		f.fail(format, args...)
	}
}

// Outside returns the bytes that belong to no object, without most of the
// padding around them. A file with too many to look through is Unread.
func (f *File) Outside() []byte {
	const copies, tableEntry = 4, 20 // judging the bytes copies them several times
	room := int(f.options.Budget.Remaining()/copies) + tableEntry*len(f.entries)
	pieces := make([][]byte, len(f.outside))
	for i, gap := range f.outside {
		if pieces[i] = withoutPadding(gap); len(pieces[i]) > room {
			f.fail("the bytes that belong to no object pass a quarter of limits.decoded_bytes")
			pieces[i] = pieces[i][:room]
		}
		room -= len(pieces[i])
	}
	return bytes.Join(pieces, []byte("\n"))
}

// withoutPadding keeps a margin, since a format's header may end in zeros.
func withoutPadding(gap []byte) []byte {
	const margin = 512
	size := len(bytes.TrimRight(gap, blanks))
	start := size - len(bytes.TrimLeft(gap[:size], blanks))
	return gap[max(start-margin, 0):min(size+margin, len(gap))]
}

// Unaccounted returns the first of the active names that stands as text in a
// stream's data, where no parsed object explains it.
func (f *File) Unaccounted(names []raw.Name) (raw.Name, bool) {
	if len(names) == 0 {
		return raw.Name{}, false
	}
	streams := f.streams()
	for _, name := range names {
		s := streamAround(streams, name.Offset)
		if s != nil && s.decoded == nil && !s.holdsPDF && markOf([]byte(name.Kind)) != 0 && !isChance(f.data, name.Offset) {
			return name, true
		}
	}
	return raw.Name{}, false
}

// streams returns the streams that lie in no other, in the order of the file.
func (f *File) streams() (streams []*entry) {
	for _, e := range f.entries {
		if e.dataStart > 0 && !e.nested {
			streams = append(streams, e)
		}
	}
	return streams
}

func streamAround(streams []*entry, offset int) *entry {
	i := sort.Search(len(streams), func(i int) bool { return streams[i].dataEnd > offset })
	if i == len(streams) || streams[i].dataStart > offset {
		return nil
	}
	return streams[i]
}

// isChance recognises a short name that compressed data happens to spell.
func isChance(data []byte, offset int) bool {
	const context = 12
	around := data[max(0, offset-context):min(len(data), offset+context)]
	return slices.ContainsFunc(around, func(c byte) bool { return c > '~' || c < ' ' && classOf[c] != blank })
}
