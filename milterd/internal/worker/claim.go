package worker

import (
	"context"
	"fmt"
	"net/netip"
	"slices"
	"time"
)

// claim is one message's hold on a worker, or its place in a queue for one.
// Only its own goroutine calls its methods.
type claim struct {
	lanes  *lanes
	client netip.Addr
	size   int64

	// These change only under the lock of the lanes.
	slow      bool // the quick lane was not enough for it
	hasWorker bool
	woken     chan struct{} // closed when it leaves a queue with a worker
}

// isQuick reports whether the message is bound by the quick time.
func (c *claim) isQuick() bool { return c.lanes.QuickTime > 0 && !c.slow }

// enter waits for a worker in the quick lane.
func (c *claim) enter(ctx context.Context) error {
	l := c.lanes
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.busy < l.workers {
		l.busy++
		c.hasWorker = true
		return nil
	}
	if c.waitIn(ctx, &l.quickQueue); c.hasWorker || ctx.Err() != nil {
		return ctx.Err()
	}
	return fmt.Errorf("all %d workers were busy for %s", l.workers, l.waitTime)
}

// trySlowLane moves the message into the slow lane with the worker that it has,
// if it need not wait for that. It reports whether the message may go on.
func (c *claim) trySlowLane() bool {
	if !c.isQuick() {
		return true
	}
	l := c.lanes
	l.mu.Lock()
	defer l.mu.Unlock()
	if c.slow = l.slowLaneHasRoom(); c.slow {
		l.slow++
	}
	return c.slow
}

// queueForSlowLane gives up the message's worker, and waits for one in the slow lane.
func (c *claim) queueForSlowLane(ctx context.Context, wasted time.Duration) error {
	l := c.lanes
	l.mu.Lock()
	defer l.mu.Unlock()
	c.slow = true
	if l.slowLaneHasRoom() { // it came free while the child was being stopped
		l.slow++
		return nil
	}
	c.hasWorker = false
	l.handOver(c)
	if !l.slowQueueHasRoom(c.size) {
		return l.refuse("overload: the slow lane and its queue are full", wasted)
	}
	if c.waitIn(ctx, &l.slowQueue); c.hasWorker || ctx.Err() != nil {
		return ctx.Err()
	}
	return l.refuse(fmt.Sprintf("overload: the slow lane was busy for %s", l.waitTime), wasted)
}

// waitIn returns when the message has a worker or has waited too long. It lets
// go of the lock meanwhile.
func (c *claim) waitIn(ctx context.Context, queue *[]*claim) {
	c.woken = make(chan struct{})
	*queue = append(*queue, c)
	c.lanes.mu.Unlock()
	select {
	case <-c.woken:
	case <-ctx.Done():
	case <-time.After(c.lanes.waitTime):
	}
	c.lanes.mu.Lock()
	if !c.hasWorker {
		*queue = slices.DeleteFunc(*queue, func(other *claim) bool { return other == c })
	}
}

// leave gives back the worker, if the message has one.
func (c *claim) leave() {
	l := c.lanes
	l.mu.Lock()
	defer l.mu.Unlock()
	if !c.hasWorker {
		return
	}
	if c.slow {
		l.slow--
	}
	c.hasWorker = false
	l.handOver(c)
}
