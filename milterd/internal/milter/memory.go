package milter

import (
	"fmt"
	"runtime"
	"slices"
	"sync"
	"time"

	"golang.org/x/sys/unix"
)

// Regions are kept for reuse, because fresh pages cost more than filling them.
// A reused one still counts as spare, since its message may need little of it.
const (
	spareBytes = 24 << 20
	spareTime  = 5 * time.Second
)

// memory is what all the messages in flight share.
type memory struct {
	wires sync.Pool // of *wireBuffers
	small sync.Pool // of *[]byte
	// lanes has a token for each large message being read or judged. The others
	// stay in the MTA's queue files, where they cost nothing, until a worker
	// could take them.
	lanes chan struct{}

	mu     sync.Mutex
	used   int64
	spares []*region // the most recently used last
	kept   int       // the bytes that regions had when they last became spare
}

func newMemory() *memory {
	return &memory{lanes: make(chan struct{}, 2+2*runtime.GOMAXPROCS(0))}
}

// awaitLane serves messages in order of arrival. One that runs out of patience
// goes on without a lane, so stuck connections cannot block the rest.
func (m *memory) awaitLane(patience time.Duration) bool {
	select {
	case m.lanes <- struct{}{}:
		return true
	default: // spares the usual case a timer
	}
	select {
	case m.lanes <- struct{}{}:
		return true
	case <-time.After(patience):
		return false
	}
}

// charge adds size to a message's account. A message that does not fit loses
// all that it holds in the same step. So of several that compete for the last
// room, one always gets through.
func (m *memory) charge(account *int64, size, limit int64) bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	fits := m.used+size <= limit
	if !fits {
		size = -*account
	}
	m.used += size
	*account += size
	return fits
}

func (m *memory) refund(account *int64) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.used -= *account
	*account = 0
}

func (m *memory) takeRegion() *region {
	m.mu.Lock()
	defer m.mu.Unlock()
	if len(m.spares) == 0 {
		return new(region)
	}
	last := m.spares[len(m.spares)-1]
	m.spares = m.spares[:len(m.spares)-1]
	return last
}

func (m *memory) returnRegion(r *region) {
	m.mu.Lock()
	m.kept -= r.kept
	keep := m.kept+r.touched <= spareBytes
	if keep {
		r.kept, r.returned = r.touched, time.Now()
		m.kept, m.spares = m.kept+r.kept, append(m.spares, r)
	}
	m.mu.Unlock()
	if !keep {
		r.free()
	}
}

// trim frees the regions that have been spare for age.
func (m *memory) trim(age time.Duration) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for len(m.spares) > 0 && time.Since(m.spares[0].returned) >= age {
		m.kept -= m.spares[0].kept
		m.spares[0].free()
		m.spares = slices.Delete(m.spares, 0, 1)
	}
}

// region holds a large message outside Go's heap. It grows without copying, and
// the collector does not let as much garbage again pile up beside it.
type region struct {
	mapping  []byte
	touched  int // only these bytes take up memory
	kept     int // its share of memory.kept
	returned time.Time
}

// grow returns the region's first size bytes, which may have moved.
func (r *region) grow(size int) ([]byte, error) {
	if size > len(r.mapping) {
		var mapping []byte
		var err error
		if r.mapping == nil {
			mapping, err = unix.Mmap(-1, 0, 2*size, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANONYMOUS)
		} else {
			mapping, err = unix.Mremap(r.mapping, 2*size, unix.MREMAP_MAYMOVE)
		}
		if err != nil {
			return nil, fmt.Errorf("overload: no memory for the message: %w", err)
		}
		r.mapping = mapping
	}
	r.touched = max(r.touched, size)
	return r.mapping[:size:size], nil
}

func (r *region) free() {
	if r.mapping != nil {
		_ = unix.Munmap(r.mapping) // fails only on what is not a mapping
	}
}
