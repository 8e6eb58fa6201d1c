package intake

import (
	"sync"
	"sync/atomic"
	"time"
)

// quota bounds the memory that all the messages in flight take together.
type quota struct {
	// turns has a token for each message over SmallSize that is being read or judged.
	// The others stay in the MTA's queue files, where they cost nothing, until a
	// worker could take them.
	turns chan struct{}

	mu   sync.Mutex
	used int64 // of limits.buffered_bytes
}

// charge adds size to a message's account. A message that does not fit loses
// all that it holds in the same step. So of several that compete for the last
// room, one always gets through.
func (q *quota) charge(account *int64, size, limit int64) bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	fits := q.used+size <= limit
	if !fits {
		size = -*account
	}
	q.used += size
	*account += size
	return fits
}

func (q *quota) refund(account *int64) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.used -= *account
	*account = 0
}

// turn is a connection's claim on one of quota.turns.
type turn struct {
	quota *quota
	held  atomic.Bool
}

// await serves messages in order of arrival. One that has waited for the whole
// timeout goes on without a turn, so stuck connections cannot block the rest.
func (t *turn) await(timeout time.Duration) {
	if t.held.Load() {
		return
	}
	select {
	case t.quota.turns <- struct{}{}:
		t.held.Store(true)
	case <-time.After(timeout):
	}
}

// end may be called again, and from any goroutine.
func (t *turn) end() {
	if t.held.CompareAndSwap(true, false) {
		<-t.quota.turns
	}
}
