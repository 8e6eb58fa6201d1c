package rules

import (
	"context"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"pdfverdict/milterd/internal/held/cases"
	"pdfverdict/milterd/internal/policy"
)

const (
	refreshInterval = 5 * time.Second
	// storeTime bounds a refresh, and waitTime how long a start or a stop waits for one.
	storeTime = 30 * time.Second
	waitTime  = 2 * time.Second
)

// Log is where a Watcher says what happens.
type Log interface {
	RulesLoaded(count int, source string)
	Warning(what string, err error)
}

// Watcher gives the daemon the store's rules, and writes their hits back. It does
// both in the background, so mail never waits for the store.
type Watcher struct {
	store *cases.Store
	saved savedRules
	log   Log

	current atomic.Pointer[policy.RuleSet]

	mu   sync.Mutex
	hits map[int64]cases.Hits

	// These belong to whoever calls refresh.
	stamp        string
	loaded, down bool
}

// NewWatcher keeps a copy of the rules in the folder, for a start while the store is down.
func NewWatcher(store *cases.Store, dir string, log Log) *Watcher {
	return &Watcher{store: store, saved: savedRules{dir, store.String()}, log: log, hits: map[int64]cases.Hits{}}
}

// Rules returns the latest rules that the store gave.
func (w *Watcher) Rules() *policy.RuleSet { return w.current.Load() }

// Count notes the hits of a message.
func (w *Watcher) Count(report policy.Report) {
	for _, rule := range report.Hits {
		w.addHits(rule.ID, cases.Hits{Count: 1, Last: time.Now()})
	}
}

func (w *Watcher) addHits(id int64, more cases.Hits) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if earlier := w.hits[id]; earlier.Last.After(more.Last) {
		more.Last = earlier.Last
	}
	w.hits[id] = cases.Hits{Count: w.hits[id].Count + more.Count, Last: more.Last}
}

// Start returns once there are rules to judge by. Stop writes the last hits.
func (w *Watcher) Start() (stop func()) {
	ctx, cancel := context.WithCancel(context.Background())
	first, done := make(chan error, 1), make(chan struct{})
	go func() {
		defer close(done)
		first <- w.refresh(ctx)
		w.run(ctx)
	}()
	// A hung disk ignores the context, so both waits have their own limit.
	select {
	case err := <-first:
		if err != nil {
			w.useSaved()
		}
	case <-time.After(waitTime):
		w.useSaved()
	}
	return func() {
		cancel()
		select {
		case <-done:
		case <-time.After(waitTime):
		}
	}
}

func (w *Watcher) run(ctx context.Context) {
	for {
		select {
		case <-time.After(refreshInterval):
			_ = w.refresh(ctx) // it has warned
		case <-ctx.Done():
			if err := w.writeHits(context.Background()); err != nil {
				w.log.Warning("the rules' latest hits are lost", err)
			}
			return
		}
	}
}

func (w *Watcher) useSaved() {
	rules, err := w.saved.read()
	if err != nil {
		w.log.Warning("there are no rules until the store is back", err)
	} else if len(rules) > 0 && w.current.CompareAndSwap(nil, policy.NewRuleSet(rules)) {
		w.log.RulesLoaded(len(rules), w.saved.path())
	}
}

// refresh warns once for each outage.
func (w *Watcher) refresh(stopping context.Context) error {
	ctx, cancel := context.WithTimeout(stopping, storeTime)
	defer cancel()
	err := w.load(ctx)
	if err == nil {
		_ = w.writeHits(ctx) // they wait for the next time, and a full disk has its own warnings
	}
	if err != nil && !w.down && stopping.Err() == nil {
		w.log.Warning("the last rules stay in force until the store is back", err)
	}
	w.down = err != nil
	return err
}

func (w *Watcher) load(ctx context.Context) error {
	latest, exists, err := w.store.RulesSince(ctx, w.stamp)
	switch {
	case err != nil:
		return err
	case !exists && w.stamp != "":
		return fmt.Errorf("case store %s: it is missing", w.store)
	case w.loaded && latest.Stamp == w.stamp:
		return nil
	}
	if before := w.current.Swap(policy.NewRuleSet(latest.Rules)); before != nil || len(latest.Rules) > 0 {
		w.log.RulesLoaded(len(latest.Rules), w.store.String())
	}
	w.stamp, w.loaded = latest.Stamp, true
	if err := w.saved.write(latest.Rules); err != nil {
		w.log.Warning("the rules would not survive a restart while the store is down", err)
	}
	return nil
}

func (w *Watcher) writeHits(ctx context.Context) error {
	w.mu.Lock()
	hits := w.hits
	w.hits = map[int64]cases.Hits{}
	w.mu.Unlock()
	if len(hits) == 0 {
		return nil
	}
	err := w.store.AddHits(ctx, hits)
	if err != nil {
		for id, unwritten := range hits {
			w.addHits(id, unwritten)
		}
	}
	return err
}
