package reader

import (
	"slices"
	"sync"

	"pdfverdict/features/reader/inflate"
)

// scratch holds the large buffers of one file, and a sync.Pool hands them to the
// next. Without the pool, a message of the test corpus allocates three times as
// much and takes 7% more CPU time.
type scratch struct {
	decoder inflate.Decoder
	block   []byte    // decoded streams and pixels, end to end; the spare capacity is free
	slabs   [][]entry // those past the length are free too
	syntax  []byte
	// holdsLarge says that a stream above largestPart was left in a block, which spares
	// a file with one picture the copy. Further ones are copied out.
	holdsLarge bool
	// The arrays behind File.entries and File.newest.
	entries, numbered []*entry
}

const (
	firstBlock   = 256 << 10
	largestBlock = 8 << 20
	largestPart  = largestBlock / 4 // many larger parts would each waste the rest of a block
	slabSize     = 256
	// More than this is not kept for the next file.
	keptSlabs, keptSyntax = 256, 16 << 10
)

var scratches = sync.Pool{New: func() any { return new(scratch) }}

// Close wipes the file's buffers and leaves them to the next file. Neither the file
// nor its decoded streams may be used afterwards. Without Close they are collected as usual.
func (f *File) Close() {
	s, entries, numbered := f.scratch, f.entries, f.newest.low
	if *f = (File{}); s != nil && len(s.slabs) <= keptSlabs {
		s.entries, s.numbered = entries, numbered
		s.wipe()
		scratches.Put(s)
	}
}

// wipe leaves none of a file's bytes, and no pointer to them.
func (s *scratch) wipe() {
	if cap(s.syntax) > keptSyntax {
		s.syntax = nil
	}
	for i, slab := range s.slabs {
		s.slabs[i] = wiped(slab)
	}
	s.decoder.Reset(nil)
	s.holdsLarge = false
	s.slabs, s.block, s.syntax = s.slabs[:0], wiped(s.block), wiped(s.syntax[:cap(s.syntax)])
	s.entries, s.numbered = wiped(s.entries), wiped(s.numbered)
}

func wiped[T any](items []T) []T {
	clear(items)
	return items[:0]
}

// Buffer returns an empty slice of that capacity, which lasts until Close.
func (f *File) Buffer(size int) []byte {
	s := f.scratch
	if size > largestPart && size > cap(s.block)-len(s.block) {
		return make([]byte, 0, size)
	}
	for cap(s.block)-len(s.block) < size {
		s.replaceBlock()
	}
	return s.keep(size)[:0]
}

// replaceBlock starts a larger block. The parts that were taken of the old one stay valid.
func (s *scratch) replaceBlock() {
	s.block = make([]byte, 0, min(max(4*cap(s.block), firstBlock), largestBlock))
}

// keep takes the first free bytes of the block.
func (s *scratch) keep(size int) []byte {
	start := len(s.block)
	s.block = s.block[:start+size]
	return s.block[start : start+size : start+size]
}

func (s *scratch) newEntry() *entry {
	if n := len(s.slabs); n == 0 || len(s.slabs[n-1]) == slabSize {
		s.slabs = slices.Grow(s.slabs, 1)[:n+1]
		s.slabs[n] = slices.Grow(s.slabs[n], slabSize)
	}
	slab := &s.slabs[len(s.slabs)-1]
	*slab = (*slab)[:len(*slab)+1]
	return &(*slab)[len(*slab)-1]
}
