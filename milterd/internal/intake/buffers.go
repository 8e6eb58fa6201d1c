package intake

import (
	"fmt"
	"slices"
	"sync"
	"time"

	"golang.org/x/sys/unix"
)

// buffer holds one message at a time, outside Go's heap. It grows without
// copying, and the collector does not let as much garbage again pile up beside it.
// With slices from a sync.Pool, 200 busy connections took 359 MB and not 263.
type buffer struct {
	mapping []byte
	length  int // of the message in it
	touched int // the longest so far; only these bytes take up memory

	counted int       // its share of bufferPool.spareBytes
	needed  time.Time // when a message last filled half of what is touched
}

// minMapping spares most messages a second system call. Addresses cost nothing.
const minMapping = 1 << 20

// grow returns the first size bytes of the buffer, which may have moved.
func (b *buffer) grow(size int) ([]byte, error) {
	if size > len(b.mapping) {
		var mapping []byte
		var err error
		if b.mapping == nil {
			mapping, err = unix.Mmap(-1, 0, max(2*size, minMapping), unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANONYMOUS)
		} else {
			mapping, err = unix.Mremap(b.mapping, 2*size, unix.MREMAP_MAYMOVE)
		}
		if err != nil {
			return nil, fmt.Errorf("overload: no memory for the message: %w", err)
		}
		b.mapping = mapping
	}
	b.length, b.touched = size, max(b.touched, size)
	return b.mapping[:size:size], nil
}

func (b *buffer) free() {
	if b.mapping != nil {
		_ = unix.Munmap(b.mapping) // fails only on what is not a mapping
	}
}

const (
	maxSpareBytes = 16 << 20
	maxSpareTime  = 5 * time.Second
)

// bufferPool keeps buffers for the next messages, because the kernel takes longer
// to supply fresh pages than we take to fill them. Without it the daemon spent
// 0.57 ms and not 0.50 on a small PDF, and 10 ms and not 5 on a 6 MB manual.
type bufferPool struct {
	mu     sync.Mutex
	spares []*buffer // the most recently used is last
	// spareBytes goes on counting a buffer that is taken again. Otherwise each of
	// many small messages could come to hold the pages of an earlier large one.
	spareBytes int
}

func (p *bufferPool) get() *buffer {
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.spares) == 0 {
		return new(buffer)
	}
	last := p.spares[len(p.spares)-1]
	p.spares = p.spares[:len(p.spares)-1]
	return last
}

// put wipes a buffer and keeps it, or frees it if enough is kept already.
func (p *bufferPool) put(b *buffer) {
	p.mu.Lock()
	p.spareBytes -= b.counted
	keep := p.spareBytes+b.touched <= maxSpareBytes
	if keep {
		b.counted = b.touched
		p.spareBytes += b.counted
	}
	p.mu.Unlock()
	if !keep {
		b.free()
		return
	}
	if 2*b.length >= b.touched {
		b.needed = time.Now()
	}
	clear(b.mapping[:b.length])
	b.length = 0

	p.mu.Lock()
	defer p.mu.Unlock()
	p.spares = append(p.spares, b)
}

// trim frees the spare buffers that no message has needed for that long.
func (p *bufferPool) trim(age time.Duration) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.spares = slices.DeleteFunc(p.spares, func(b *buffer) bool {
		if time.Since(b.needed) < age {
			return false
		}
		p.spareBytes -= b.counted
		b.free()
		return true
	})
}
