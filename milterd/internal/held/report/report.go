// Package report says what the filter did over some days, or under monitor_only
// would have done. Each daemon has a Recorder, which counts mail in memory and
// writes the counts to the case store in batches. Load reads them back, with
// what became of the cases.
package report

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"pdfverdict/milterd/internal/held/cases"
	"pdfverdict/milterd/internal/policy"
)

// listLength is the number of reasons, of senders and of cases in a report.
const listLength = 10

// Report covers the whole days from Since until now. Its JSON is what
// `milterd report --json` prints.
type Report struct {
	Since    time.Time              `json:"since"`
	Messages int                    `json:"messages"`
	Verdicts map[policy.Verdict]int `json:"verdicts"`
	Outcomes map[Outcome]int        `json:"outcomes"`
	// Excused counts the delivered mail that was not clean.
	Excused int `json:"-"`
	// Days has no gaps, and starts with the first on which there was mail.
	Days []Day `json:"days"`
	// Reasons and Senders count only mail that was stopped, or would have been.
	Reasons    []Share     `json:"reasons"`
	Senders    []Share     `json:"senders"`
	Cases      Cases       `json:"cases"`
	Waits      *Waits      `json:"waits"` // nil if nothing was released
	Thresholds []Threshold `json:"thresholds"`
	// Latest are the newest cases.
	Latest []cases.Case `json:"-"`
}

// Day counts the messages of one date.
type Day struct {
	Date     string                 `json:"date"`
	Verdicts map[policy.Verdict]int `json:"verdicts"`
}

// Share is a reason or a sender, and its number of messages.
type Share struct {
	Name string `json:"name"`
	// Why is a reason as a sentence.
	Why      string `json:"why,omitempty"`
	Messages int    `json:"messages"`
}

// Load reads the report from the day of since on. The store may be limited to
// domains. The agreement is the min_agreement that is configured now.
func Load(ctx context.Context, store *cases.Store, since time.Time, agreement float64) (*Report, error) {
	year, month, day := since.Local().Date()
	r := &Report{Since: time.Date(year, month, day, 0, 0, 0, 0, time.Local), Thresholds: newThresholds(agreement)}
	for _, load := range []func(context.Context, *cases.Store) error{r.loadDays, r.loadShares, r.loadThresholds, r.loadCases, r.loadLabels} {
		if err := load(ctx, store); err != nil {
			return nil, err
		}
	}
	return r, nil
}

func (r *Report) loadDays(ctx context.Context, store *cases.Store) error {
	totals, err := store.Daily(ctx, kindMessage, r.Since)
	r.Verdicts, r.Outcomes, r.Days = zeros(policy.Verdicts), zeros(outcomes), []Day{}
	for _, total := range totals {
		verdict, outcome, _ := strings.Cut(total.Name, " ")
		r.Messages += total.Messages
		r.Verdicts[policy.Verdict(verdict)] += total.Messages
		r.Outcomes[Outcome(outcome)] += total.Messages
		if Outcome(outcome) == Delivered && policy.Verdict(verdict) != policy.Clean && policy.Verdict(verdict) != policy.None {
			r.Excused += total.Messages
		}
		r.extendDays(total.Day)
		r.Days[len(r.Days)-1].Verdicts[policy.Verdict(verdict)] += total.Messages
	}
	if len(r.Days) > 0 {
		r.extendDays(cases.Day(time.Now()))
	}
	return err
}

// extendDays adds the days up to a date. One after today, from a host in
// another time zone or with a wrong clock, follows without those between.
func (r *Report) extendDays(last string) {
	today := cases.Day(time.Now())
	for len(r.Days) == 0 || r.Days[len(r.Days)-1].Date < last {
		date := last
		if len(r.Days) > 0 {
			if previous, err := time.Parse(time.DateOnly, r.Days[len(r.Days)-1].Date); err == nil && r.Days[len(r.Days)-1].Date < today {
				date = previous.AddDate(0, 0, 1).Format(time.DateOnly)
			}
		}
		r.Days = append(r.Days, Day{date, zeros(policy.Verdicts)})
	}
}

// zeros gives the JSON every key, whatever mail there was.
func zeros[K comparable](keys []K) map[K]int {
	counts := make(map[K]int, len(keys))
	for _, key := range keys {
		counts[key] = 0
	}
	return counts
}

func (r *Report) loadShares(ctx context.Context, store *cases.Store) error {
	reasons, reasonsErr := store.Commonest(ctx, kindReason, r.Since, listLength)
	senders, sendersErr := store.Commonest(ctx, kindSender, r.Since, listLength)
	r.Reasons, r.Senders = []Share{}, []Share{}
	for _, total := range reasons {
		r.Reasons = append(r.Reasons, Share{total.Name, policy.DescribeReason(total.Name), total.Messages})
	}
	for _, total := range senders {
		r.Senders = append(r.Senders, Share{Name: total.Name, Messages: total.Messages})
	}
	return errors.Join(reasonsErr, sendersErr)
}

// Stopped counts the messages that were stopped, or would have been.
func (r *Report) Stopped() int { return r.Messages - r.Outcomes[Delivered] }

// Empty reports whether there is nothing to show.
func (r *Report) Empty() bool { return r.Messages == 0 && len(r.Latest) == 0 }

// SeenVerdicts lists the verdicts that any message got, from best to worst.
func (r *Report) SeenVerdicts() []policy.Verdict {
	return slices.DeleteFunc(slices.Clone(policy.Verdicts), func(v policy.Verdict) bool { return r.Verdicts[v] == 0 })
}
