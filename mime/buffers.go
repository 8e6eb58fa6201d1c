package mime

import (
	"runtime"
	"sync"
)

const (
	// maxPooled is the size of the largest buffer that is kept for reuse.
	maxPooled = 8 << 20
	// hugeBuffer is a size at which the garbage is collected first, because
	// the last buffer of that size may be part of it.
	hugeBuffer = 64 << 20
)

// buffers hold decoded files, so that ordinary mail makes no garbage of its own size.
var buffers sync.Pool // of *[]byte

// getBuffer returns an empty buffer with at least that capacity.
func getBuffer(room int) []byte {
	if spare, ok := buffers.Get().(*[]byte); ok && cap(*spare) >= room {
		return (*spare)[:0]
	}
	if room >= hugeBuffer {
		runtime.GC()
	}
	return make([]byte, 0, room)
}

// putBuffer wipes a buffer up to its length, and keeps it for reuse.
func putBuffer(buffer []byte) {
	if cap(buffer) > 0 && cap(buffer) <= maxPooled {
		clear(buffer)
		buffers.Put(&buffer)
	}
}
