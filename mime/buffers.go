package mime

import (
	"runtime"
	"slices"
)

const (
	// maxKept bounds the memory that an idle Walker holds on to.
	maxKept = 8 << 20
	// hugeBuffer is a size at which the garbage is collected first, because
	// the last buffer of that size may be part of it.
	hugeBuffer = 64 << 20
)

// buffers lends out memory for decoded files, so that ordinary mail makes no
// garbage of its own size.
type buffers struct {
	free [][]byte // by rising capacity
}

// take returns an empty buffer with at least that capacity.
func (b *buffers) take(room int) []byte {
	if i := b.fitting(room); i < len(b.free) {
		buffer := b.free[i]
		b.free = slices.Delete(b.free, i, i+1)
		return buffer
	}
	if room >= hugeBuffer {
		runtime.GC()
	}
	return make([]byte, 0, room)
}

// give takes a buffer back, wiped of the mail that it held.
func (b *buffers) give(buffer []byte) {
	if cap(buffer) == 0 || cap(buffer) > maxKept {
		return
	}
	clear(buffer)
	b.free = slices.Insert(b.free, b.fitting(cap(buffer)), buffer[:0])
	kept := 0
	for i, free := range slices.Backward(b.free) {
		if kept += cap(free); kept > maxKept {
			b.free = slices.Delete(b.free, 0, i+1)
			return
		}
	}
}

func (b *buffers) fitting(room int) int {
	i, _ := slices.BinarySearchFunc(b.free, room, func(buffer []byte, room int) int { return cap(buffer) - room })
	return i
}
