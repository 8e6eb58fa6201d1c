package reader

import (
	"bytes"
	"sort"
)

// findTrailers goes through the bytes between the objects.
func (f *File) findTrailers() {
	covered := 0
	var last *entry
	for _, e := range f.entries {
		if e.start > covered {
			f.readGap(last, covered, e.start)
		}
		if e.dataStart > 0 && last != nil && last.open && e.start < covered { // a viewer may still be reading the last object
			f.checkGap(f.data[e.offset+e.size : e.dataEnd])
		}
		last = e
		covered = max(covered, e.offset+e.size, e.dataEnd)
		if e.marks&markTrailer != 0 && e.dataStart > 0 && !e.nested {
			f.trailers = append(f.trailers, e)
		}
		if e.open && !e.nested && f.isCutOff(e) && e != f.entries[len(f.entries)-1] && e.marks&markTrailer == 0 && !bytes.Contains(e.text, []byte("startxref")) {
			f.fail("object %d is never closed", e.number)
		}
	}
	f.readGap(last, covered, len(f.data))
}

func (f *File) readGap(after *entry, from, to int) {
	const usual = len("\r\nendstream\r\nendobj\r\n\r\n")
	for from < to {
		gap, _, found := bytes.Cut(f.data[from:to], []byte("trailer"))
		f.checkFileGap(after, gap)
		if len(gap) > usual {
			f.outside = append(f.outside, gap)
		}
		if from += len(gap) + len("trailer"); !found {
			return
		}
		if trailer := f.addTrailer(from, to); trailer != nil {
			after, from = trailer, from+trailer.size
		} else if f.steps < 0 {
			return
		}
	}
}

// addTrailer returns nil unless a dictionary starts at from.
func (f *File) addTrailer(from, to int) *entry {
	trailer := f.newEntry(0, f.data[from:to])
	if trailer == nil || trailer.depth == 0 {
		return nil
	}
	trailer.start, trailer.offset = from, from
	f.trailers = append(f.trailers, trailer)
	return trailer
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
	left := int(f.options.Budget.Remaining()/copies) + tableEntry*len(f.entries)
	pieces := make([][]byte, len(f.outside))
	for i, gap := range f.outside {
		if pieces[i] = withoutPadding(gap); len(pieces[i]) > left {
			f.fail("the bytes that belong to no object pass a quarter of limits.decoded_bytes")
			pieces[i] = pieces[i][:left]
		}
		left -= len(pieces[i])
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

// streams returns the streams that lie in no other, in the order of the file.
func (f *File) streams() (streams []*entry) {
	for _, e := range f.entries {
		if e.dataStart > 0 && !e.nested {
			streams = append(streams, e)
		}
	}
	return streams
}

// streamAround counts the line of the keyword as part of the data.
func streamAround(streams []*entry, offset int) *entry {
	i := sort.Search(len(streams), func(i int) bool { return streams[i].dataEnd > offset })
	if i == len(streams) || streams[i].offset+streams[i].size > offset {
		return nil
	}
	return streams[i]
}
