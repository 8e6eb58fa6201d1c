package report

import (
	"context"
	"slices"
	"time"

	"pdfverdict/milterd/internal/held/cases"
)

// Cases says what became of the mail that was held, or would have been.
type Cases struct {
	Waiting  int `json:"waiting"`
	Released int `json:"released"`
	// ReleasedAsHonest leaves out the released mail that is marked as malicious.
	ReleasedAsHonest int `json:"released_as_honest"`
	Deleted          int `json:"deleted"`
	Gone             int `json:"gone"`

	Monitored          int `json:"monitored"`
	MonitoredBenign    int `json:"monitored_benign"`
	MonitoredMalicious int `json:"monitored_malicious"`
}

// Held counts the cases whose mail is or was in the hold queue.
func (c Cases) Held() int { return c.Waiting + c.Released + c.Deleted + c.Gone }

// Waits says how long the mail was held that was released as honest, in seconds.
type Waits struct {
	Median  int64 `json:"median_seconds"`
	P90     int64 `json:"p90_seconds"`
	Longest int64 `json:"longest_seconds"`
}

func (r *Report) loadCases(ctx context.Context, store *cases.Store) error {
	states, err := store.CountStates(ctx, r.Since)
	if err != nil {
		return err
	}
	waits, err := store.Waits(ctx, r.Since)
	if err != nil {
		return err
	}
	r.Cases = Cases{
		Waiting: states[cases.Held], Released: states[cases.Released], ReleasedAsHonest: len(waits),
		Deleted: states[cases.Deleted], Gone: states[cases.Gone], Monitored: states[cases.Monitored],
	}
	if len(waits) > 0 {
		r.Waits = &Waits{percentile(waits, 50), percentile(waits, 90), percentile(waits, 100)}
	}
	r.Latest, err = store.Find(ctx, cases.Filter{Since: r.Since, Limit: listLength})
	return err
}

// percentile returns, in seconds, the least of the sorted waits that so many in a hundred do not exceed.
func percentile(waits []time.Duration, percent int) int64 {
	return int64(waits[(len(waits)*percent+99)/100-1].Seconds())
}

func (r *Report) loadLabels(ctx context.Context, store *cases.Store) error {
	counts, err := store.CountLabels(ctx, r.Since)
	for _, count := range counts {
		benign, malicious := count.Cases, 0
		if count.Label == cases.Malicious {
			benign, malicious = 0, count.Cases
		}
		if count.State == cases.Monitored {
			r.Cases.MonitoredBenign += benign
			r.Cases.MonitoredMalicious += malicious
		}
		for i := range r.Thresholds {
			if t := &r.Thresholds[i]; slices.Contains(count.PassesAt, agreementName(t.MinAgreement)) {
				t.BenignPassed += benign
				t.MaliciousPassed += malicious
			}
		}
	}
	return err
}
