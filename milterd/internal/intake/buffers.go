package intake

import (
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sys/unix"
)

// Regions are kept for reuse, because fresh pages cost more than filling them.
// A reused one still counts as spare, since its message may need little of it.
const (
	spareBytes = 24 << 20
	spareTime  = 5 * time.Second
)

// bufferPool is what all the messages in flight share.
type bufferPool struct {
	small sync.Pool // of *[]byte
	// turns has a token for each message over HeapSize that is being read or judged. The others
	// stay in the MTA's queue files, where they cost nothing, until a worker
	// could take them.
	turns chan struct{}

	mu     sync.Mutex
	used   int64
	spares []*region // the most recently used last
	kept   int       // the bytes that regions had when they last became spare
}

// turn is a connection's share of bufferPool.turns.
type turn struct {
	pool *bufferPool
	held atomic.Bool
}

// await serves messages in order of arrival. One that runs out of patience
// goes on without a turn, so stuck connections cannot block the rest.
func (t *turn) await(patience time.Duration) {
	if t.held.Load() {
		return
	}
	select {
	case t.pool.turns <- struct{}{}: // spares the usual case a timer
	default:
		select {
		case t.pool.turns <- struct{}{}:
		case <-time.After(patience):
			return
		}
	}
	t.held.Store(true)
}

// end may be called again, and from any goroutine.
func (t *turn) end() {
	if t.held.CompareAndSwap(true, false) {
		<-t.pool.turns
	}
}

// charge adds size to a message's account. A message that does not fit loses
// all that it holds in the same step. So of several that compete for the last
// room, one always gets through.
func (p *bufferPool) charge(account *int64, size, limit int64) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	fits := p.used+size <= limit
	if !fits {
		size = -*account
	}
	p.used += size
	*account += size
	return fits
}

func (p *bufferPool) refund(account *int64) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.used -= *account
	*account = 0
}

func (p *bufferPool) takeRegion() *region {
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.spares) == 0 {
		return new(region)
	}
	last := p.spares[len(p.spares)-1]
	p.spares = p.spares[:len(p.spares)-1]
	return last
}

func (p *bufferPool) returnRegion(r *region) {
	p.mu.Lock()
	p.kept -= r.kept
	keep := p.kept+r.touched <= spareBytes
	if keep {
		r.kept, r.returned = r.touched, time.Now()
		p.kept, p.spares = p.kept+r.kept, append(p.spares, r)
	}
	p.mu.Unlock()
	if !keep {
		r.free()
	}
}

// trim frees the regions that have been spare for age.
func (p *bufferPool) trim(age time.Duration) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for len(p.spares) > 0 && time.Since(p.spares[0].returned) >= age {
		p.kept -= p.spares[0].kept
		p.spares[0].free()
		p.spares = slices.Delete(p.spares, 0, 1)
	}
}

// region holds a large message outside Go's heap. It grows without copying, and
// the collector does not let as much garbage again pile up beside it.
type region struct {
	mapping  []byte
	touched  int // only these bytes take up memory
	kept     int // its share of bufferPool.kept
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
