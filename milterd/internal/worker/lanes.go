package worker

import (
	"errors"
	"net/netip"
	"slices"
	"sync"
	"time"
)

// Lanes keep costly messages from holding up the rest. Without a QuickTime there
// is one lane, in which every input may use any worker for as long as it needs.
type Lanes struct {
	QuickTime  time.Duration // CPU time for a message in the quick lane
	Queue      int           // messages that may wait for the slow lane
	QueueBytes int64         // and their size together
}

// SlowLaneError says that a message needs the slow lane and did not get it.
type SlowLaneError struct {
	Reason string
	// Pause is how long to put off the reply. Senders that try again at once
	// would otherwise fill the quick lane with messages that cannot finish there.
	Pause time.Duration
}

func (e *SlowLaneError) Error() string { return e.Reason }

// refusalSpacing keeps the retries of refused messages to about a third of one worker.
const refusalSpacing = 3

var errNeedsSlowLane = errors.New("the message needs the slow lane, which is busy")

// lanes decide which message gets the next free worker.
type lanes struct {
	Lanes
	workers  int
	waitTime time.Duration

	mu          sync.Mutex
	busy        int      // workers in use
	slow        int      // those of them in the slow lane
	quickQueue  []*claim // the oldest first
	slowQueue   []*claim // empty unless the slow lane is full
	nextRefusal time.Time
}

// slowLaneHasRoom keeps one worker for the quick lane, unless there is only one.
func (l *lanes) slowLaneHasRoom() bool { return l.slow < max(1, l.workers-1) }

func (l *lanes) slowQueueHasRoom(size int64) bool {
	for _, c := range l.slowQueue {
		size += c.size
	}
	return len(l.slowQueue) < l.Queue && size <= l.QueueBytes
}

func (l *lanes) slowMessages() int {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.slow + len(l.slowQueue)
}

// handOver passes the worker that a message has finished with to a waiting one.
func (l *lanes) handOver(last *claim) {
	switch {
	case len(l.slowQueue) > 0 && l.slowLaneHasRoom():
		l.slow++
		wake(&l.slowQueue, 0)
	case len(l.quickQueue) > 0 && last.slow:
		wake(&l.quickQueue, l.newestUnlike(last))
	case len(l.quickQueue) > 0:
		wake(&l.quickQueue, l.oldestNotFrom(last.client))
	default:
		l.busy--
	}
}

// oldestNotFrom lets clients take turns, so that one of them cannot fill the queue ahead of the others.
func (l *lanes) oldestNotFrom(client netip.Addr) int {
	return max(0, slices.IndexFunc(l.quickQueue, func(c *claim) bool { return c.client != client }))
}

// newestUnlike chooses the message that follows a costly one. In a flood, the old
// messages in the queue are likely to be costly too, and so are those of the same
// client or size. In order of arrival, an invoice would wait for the quick time of
// each. So the newest message that differs most from the costly one goes first.
func (l *lanes) newestUnlike(costly *claim) (best int) {
	most := 0
	for i, c := range l.quickQueue {
		differences := 0
		if c.client != costly.client {
			differences++
		}
		if max(c.size, costly.size) > min(c.size, costly.size)*9/8 {
			differences++
		}
		if differences >= most {
			best, most = i, differences
		}
	}
	return best
}

func wake(queue *[]*claim, i int) {
	c := (*queue)[i]
	*queue = slices.Delete(*queue, i, i+1)
	c.hasWorker = true
	close(c.woken)
}

// refuse turns away a message. wasted is how long it held a worker of the quick lane.
func (l *lanes) refuse(reason string, wasted time.Duration) error {
	now := time.Now()
	pause := min(max(l.nextRefusal.Sub(now), 0), l.waitTime)
	l.nextRefusal = now.Add(pause + refusalSpacing*wasted)
	return &SlowLaneError{Reason: reason, Pause: pause}
}
