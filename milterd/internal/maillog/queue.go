package maillog

import (
	"bytes"
	"io"
	"sync"
	"sync/atomic"
	"time"
)

const (
	// queueSize is some ten thousand lines.
	queueSize = 2 << 20
	// batchTime lets the lines of a busy daemon share one wake-up and one write.
	// A line that follows a pause is written at once.
	batchTime = 20 * time.Millisecond
	closeTime = 2 * time.Second
)

// queue stands between the lines and their reader. When it is full it drops
// lines, because mail must not wait for the log.
type queue struct {
	out       io.Writer
	recovered func(lost uint64) // called once the reader takes lines again
	lost      atomic.Uint64

	mu      sync.Mutex
	waiting []byte

	// Only drain uses these two.
	batch    []byte
	reported uint64

	filled  chan struct{}
	closing chan struct{}
	closed  chan struct{}
}

func newQueue(out io.Writer, recovered func(lost uint64)) *queue {
	q := &queue{
		out:       out,
		recovered: recovered,
		filled:    make(chan struct{}, 1),
		closing:   make(chan struct{}),
		closed:    make(chan struct{}),
	}
	go q.drain()
	return q
}

// Write takes one line and never blocks.
func (q *queue) Write(line []byte) (int, error) {
	q.mu.Lock()
	if len(q.waiting)+len(line) <= queueSize {
		q.waiting = append(q.waiting, line...)
	} else {
		q.lost.Add(1)
	}
	q.mu.Unlock()

	select {
	case q.filled <- struct{}{}:
	default:
	}
	return len(line), nil
}

func (q *queue) drain() {
	defer close(q.closed)
	for {
		select {
		case <-q.filled:
			q.flush()
		case <-q.closing:
			q.flush()
			q.flush() // the notice of a loss, if the first left one
			return
		}
		select {
		case <-time.After(batchTime):
		case <-q.closing:
		}
	}
}

// flush writes the waiting lines, and then says how many were lost since it last said so.
func (q *queue) flush() {
	q.mu.Lock()
	q.batch, q.waiting = q.waiting, q.batch[:0]
	lost := q.lost.Load()
	q.mu.Unlock()
	if len(q.batch) == 0 {
		return
	}
	written, err := q.out.Write(q.batch)
	q.lost.Add(uint64(bytes.Count(q.batch[written:], []byte("\n"))))
	if err == nil && lost > q.reported {
		q.recovered(lost - q.reported)
		q.reported = lost
	}
}

func (q *queue) close() {
	close(q.closing)
	select {
	case <-q.closed:
	case <-time.After(closeTime):
	}
}
