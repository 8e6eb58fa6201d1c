package worker

import (
	"context"
	"fmt"
	"net/netip"
	"slices"
	"time"
)

// ticket is one message's claim on a worker. Only its own goroutine calls its methods.
type ticket struct {
	lanes  *lanes
	client netip.Addr
	size   int64

	// These change only under the lock of the lanes.
	slow      bool // the quick lane was not enough for it
	hasWorker bool
	woken     chan struct{} // closed when it leaves a queue with a worker
}

// isQuick reports whether the message is bound by the quick time.
func (t *ticket) isQuick() bool { return t.lanes.QuickTime > 0 && !t.slow }

// enter waits for a worker in the quick lane.
func (t *ticket) enter(ctx context.Context) error {
	l := t.lanes
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.busy < l.workers {
		l.busy++
		t.hasWorker = true
		return nil
	}
	if t.waitIn(ctx, &l.quickQueue); t.hasWorker || ctx.Err() != nil {
		return ctx.Err()
	}
	return fmt.Errorf("all %d workers were busy for %s", l.workers, l.waitTime)
}

// trySlowLane moves the message into the slow lane with the worker that it has,
// if it need not wait for that. It reports whether the message may go on.
func (t *ticket) trySlowLane() bool {
	if !t.isQuick() {
		return true
	}
	l := t.lanes
	l.mu.Lock()
	defer l.mu.Unlock()
	if t.slow = l.slowLaneHasRoom(); t.slow {
		l.slow++
	}
	return t.slow
}

// queueForSlowLane gives up the message's worker, and waits for one in the slow lane.
func (t *ticket) queueForSlowLane(ctx context.Context, wasted time.Duration) error {
	l := t.lanes
	l.mu.Lock()
	defer l.mu.Unlock()
	t.slow = true
	if l.slowLaneHasRoom() { // it came free while the child was being stopped
		l.slow++
		return nil
	}
	t.hasWorker = false
	l.handOver(t)
	if !l.slowQueueHasRoom(t.size) {
		return l.refuse("overload: the slow lane and its queue are full", wasted)
	}
	if t.waitIn(ctx, &l.slowQueue); t.hasWorker || ctx.Err() != nil {
		return ctx.Err()
	}
	return l.refuse(fmt.Sprintf("overload: the slow lane was busy for %s", l.waitTime), wasted)
}

// waitIn returns when the message has a worker or has waited too long. It lets
// go of the lock meanwhile.
func (t *ticket) waitIn(ctx context.Context, queue *[]*ticket) {
	t.woken = make(chan struct{})
	*queue = append(*queue, t)
	t.lanes.mu.Unlock()
	select {
	case <-t.woken:
	case <-ctx.Done():
	case <-time.After(t.lanes.waitTime):
	}
	t.lanes.mu.Lock()
	if !t.hasWorker {
		*queue = slices.DeleteFunc(*queue, func(other *ticket) bool { return other == t })
	}
}

// leave gives back the worker, if the message has one.
func (t *ticket) leave() {
	l := t.lanes
	l.mu.Lock()
	defer l.mu.Unlock()
	if !t.hasWorker {
		return
	}
	if t.slow {
		l.slow--
	}
	t.hasWorker = false
	l.handOver(t)
}
