package cases

import (
	"context"
	"database/sql"
	"slices"
	"strings"
	"time"
)

// CountStates counts the cases since a time by their state.
func (s *Store) CountStates(ctx context.Context, since time.Time) (counts map[State]int, err error) {
	counts = map[State]int{}
	// An index answers each of these, where GROUP BY would read every case.
	for _, state := range States {
		if counts[state], err = s.Count(ctx, Filter{State: state, Since: since}); err != nil {
			return nil, err
		}
	}
	return counts, nil
}

// LabelCount counts the labelled cases that agree in its other fields.
type LabelCount struct {
	Label    Label
	State    State
	PassesAt []string
	Cases    int
}

// CountLabels counts the cases since a time that have a label.
func (s *Store) CountLabels(ctx context.Context, since time.Time) (counts []LabelCount, err error) {
	where := s.where(Filter{Labelled: true, Since: since})
	err = s.each(ctx, func(rows *sql.Rows) error {
		var c LabelCount
		var passesAt string
		err := rows.Scan(&c.Label, &c.State, &passesAt, &c.Cases)
		c.PassesAt = strings.Fields(passesAt)
		counts = append(counts, c)
		return err
	}, `SELECT label, state, passes_at, COUNT(*) FROM cases`+where.sql+` GROUP BY label, state, passes_at`, where.args...)
	return counts, err
}

// Waits returns how long each message waited that was held since a time, was
// released and is not marked as malicious. The shortest comes first.
func (s *Store) Waits(ctx context.Context, since time.Time) (waits []time.Duration, err error) {
	where := s.where(Filter{Since: since})
	err = s.each(ctx, func(rows *sql.Rows) error {
		var seconds int64
		err := rows.Scan(&seconds)
		waits = append(waits, time.Duration(max(0, seconds))*time.Second) // hosts' clocks may differ
		return err
	}, `SELECT closed_at - held_at FROM cases`+where.sql+` AND state = 'released' AND label <> 'malicious'`, where.args...)
	slices.Sort(waits)
	return waits, err
}
