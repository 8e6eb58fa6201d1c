package report

import (
	"context"
	"crypto/rand"
	"fmt"
	"sync"
	"time"

	"pdfverdict/milterd/internal/held/cases"
)

const (
	writeInterval = 5 * time.Second
	// writeTime bounds the wait for one batch, and stopTime the wait for the last ones.
	writeTime = 20 * time.Second
	stopTime  = 5 * time.Second

	// These bound what waits in memory while the store is down.
	maxCounters       = 10_000
	maxMonitoredBytes = 8 << 20
)

// Recorder gathers counts and monitored cases, and writes them in the
// background, so that the store never delays mail. It is safe for concurrent use.
type Recorder struct {
	store *cases.Store
	warn  func(what string, err error)
	// wake asks for a write before the interval is over.
	wake chan struct{}

	mu             sync.Mutex
	counts         map[cases.Counter]int64
	monitored      []cases.MonitoredCase
	monitoredBytes int
	dropped        int // monitored cases that found no room

	// These belong to whoever calls Flush. A batch that got no answer may have been
	// stored, so it is sent again unchanged, and the store knows it by its number.
	batch  cases.Batch
	unsent bool
}

// NewRecorder tells warn of the store's trouble, once for each outage.
func NewRecorder(store *cases.Store, warn func(what string, err error)) *Recorder {
	return &Recorder{
		store: store, warn: warn, wake: make(chan struct{}, 1),
		counts: map[cases.Counter]int64{}, batch: cases.Batch{Writer: rand.Text()},
	}
}

// Count counts a message that was judged.
func (r *Recorder) Count(m cases.Message, outcome Outcome) {
	list := counters(m, outcome)
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, counter := range list {
		// Senders and domains are endless. Without them, a day has only so many counters.
		if len(r.counts) >= maxCounters && r.counts[counter] == 0 {
			if counter.Kind == kindSender {
				continue
			}
			counter = counter.WithoutDomains()
		}
		r.counts[counter]++
	}
}

// Monitor opens a case for a message that only monitor_only let through.
func (r *Recorder) Monitor(m cases.Message) {
	c, err := m.Monitored()
	if err != nil {
		r.warn("a monitored message got no case", err)
		return
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.monitoredBytes+c.Size > maxMonitoredBytes {
		r.dropped++
		return
	}
	r.monitored, r.monitoredBytes = append(r.monitored, c), r.monitoredBytes+c.Size
	select {
	case r.wake <- struct{}{}:
	default:
	}
}

// Start writes in the background until stop is called, which writes what is left.
func (r *Recorder) Start() (stop func()) {
	stopping, done := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(done)
		r.run(stopping)
	}()
	return func() {
		close(stopping)
		select {
		case <-done:
		case <-time.After(stopTime): // a hung disk ignores the context
			r.warn(lostAtStop, fmt.Errorf("case store %s: no answer within %s", r.store, stopTime))
		}
	}
}

const lostAtStop = "the latest counts and monitored cases are lost"

func (r *Recorder) run(stopping <-chan struct{}) {
	ticker := time.NewTicker(writeInterval)
	defer ticker.Stop()
	for wake := r.wake; ; {
		select {
		case <-ticker.C:
		case <-wake:
		case <-stopping:
			if err := r.Flush(context.Background()); err != nil {
				r.warn(lostAtStop, err)
			}
			return
		}
		err := r.Flush(context.Background())
		if err != nil && wake != nil {
			r.warn("counts and monitored cases wait in memory until the store is back", err)
		}
		// During an outage only the ticker starts another try.
		if wake = r.wake; err != nil {
			wake = nil
		}
	}
}

// Flush writes what has been gathered so far. It must not be called after Start.
func (r *Recorder) Flush(ctx context.Context) error {
	for more := true; more; {
		if !r.unsent {
			more = r.nextBatch()
		}
		if r.unsent {
			if err := r.write(ctx); err != nil {
				return err
			}
		}
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.dropped > 0 {
		r.warn("some monitored messages got no case", fmt.Errorf("%d found no room in memory while they waited for the store", r.dropped))
		r.dropped = 0
	}
	return nil
}

// nextBatch reports whether it had to leave anything for another.
func (r *Recorder) nextBatch() (more bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if len(r.counts)+len(r.monitored) == 0 {
		return false
	}
	r.batch.Number++
	r.batch.Counts, r.unsent = map[cases.Counter]int64{}, true
	for counter, messages := range r.counts {
		if len(r.batch.Counts) == cases.BatchSize {
			break
		}
		r.batch.Counts[counter] = messages
		delete(r.counts, counter)
	}
	taken := min(len(r.monitored), cases.BatchSize/4) // a case is several rows
	r.batch.Monitored, r.monitored = r.monitored[:taken], append([]cases.MonitoredCase(nil), r.monitored[taken:]...)
	for _, c := range r.batch.Monitored {
		r.monitoredBytes -= c.Size
	}
	return len(r.counts)+len(r.monitored) > 0
}

func (r *Recorder) write(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, writeTime)
	defer cancel()
	if err := r.store.Write(ctx, r.batch); err != nil {
		return err
	}
	r.batch.Counts, r.batch.Monitored, r.unsent = nil, nil, false
	time.Sleep(cases.BatchPause)
	return nil
}
