package reader

import (
	"slices"
	"sync"

	"pdfverdict/features/reader/inflate"
)

// memory is what a file needs in bulk. It serves one file after another,
// because fresh pages cost as much as filling them.
type memory struct {
	decoder inflate.Decoder
	block   []byte    // decoded streams and pixels, end to end; the spare capacity is free
	slabs   [][]entry // those past the length are free too
	tidied  []byte
	// The arrays behind File.entries and File.newest.
	entries, numbered []*entry
}

const (
	firstBlock   = 256 << 10
	largestBlock = 8 << 20
	largestPart  = largestBlock / 4 // a larger one would waste the rest of a block
	slabSize     = 256
	keptSlabs    = 256
)

var memories = sync.Pool{New: func() any { return new(memory) }}

// Close wipes the file's memory and leaves it to the next. Neither the file nor
// its decoded streams may be used afterwards. Without Close they are mere garbage.
func (f *File) Close() {
	m, entries, numbered := f.memory, f.entries, f.newest.low
	*f = File{}
	if m == nil || len(m.slabs) > keptSlabs || cap(m.tidied) > largestBlock {
		return
	}
	clear(entries)
	clear(numbered)
	m.entries, m.numbered = entries[:0], numbered[:0]
	for i, slab := range m.slabs {
		clear(slab)
		m.slabs[i] = slab[:0]
	}
	clear(m.block)
	m.decoder.Reset(nil)
	m.block, m.slabs = m.block[:0], m.slabs[:0]
	memories.Put(m)
}

// Room returns an empty slice of that capacity, which lasts until Close.
func (f *File) Room(size int) []byte {
	m := f.memory
	if size > largestPart {
		return make([]byte, 0, size)
	}
	for cap(m.block)-len(m.block) < size {
		m.replaceBlock()
	}
	return m.keep(size)[:0]
}

// replaceBlock leaves the old block to those who have parts of it.
func (m *memory) replaceBlock() {
	m.block = make([]byte, 0, min(max(4*cap(m.block), firstBlock), largestBlock))
}

// keep takes the first free bytes of the block.
func (m *memory) keep(size int) []byte {
	start := len(m.block)
	m.block = m.block[:start+size]
	return m.block[start : start+size : start+size]
}

func (m *memory) newEntry() *entry {
	if n := len(m.slabs); n == 0 || len(m.slabs[n-1]) == slabSize {
		m.slabs = slices.Grow(m.slabs, 1)[:n+1]
		m.slabs[n] = slices.Grow(m.slabs[n], slabSize)
	}
	slab := &m.slabs[len(m.slabs)-1]
	*slab = (*slab)[:len(*slab)+1]
	return &(*slab)[len(*slab)-1]
}
