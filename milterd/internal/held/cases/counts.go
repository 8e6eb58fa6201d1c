package cases

import (
	"cmp"
	"context"
	"database/sql"
	"maps"
	"slices"
	"strconv"
	"time"
)

// Kind is what a counter counts messages by. Package report gives the kinds their meaning.
type Kind string

// Counter is one thing that is counted, for one day and one set of recipients' domains.
type Counter struct {
	Domains, Day string
	Kind         Kind
	Name         string
}

// allMail stands in place of the domains in the counters that have every message.
const allMail = ""

// Day names the date of a time on this host, as counters have it.
func Day(at time.Time) string { return at.Local().Format(time.DateOnly) }

// NewCounter returns a counter for a message, which Named completes.
func NewCounter(at time.Time, recipients []string) Counter {
	return Counter{Domains: recipientsColumn(recipients), Day: Day(at)}
}

// WithoutDomains returns the counter as only the logins without a limit see it.
func (c Counter) WithoutDomains() Counter {
	c.Domains = domainColumn(noDomain)
	return c
}

// Named takes any text as the name.
func (c Counter) Named(kind Kind, name string) Counter {
	const longest = 254 // as an address can be
	c.Kind, c.Name = kind, Clip(name, longest)
	return c
}

// Batch is what a daemon has gathered since it last wrote.
type Batch struct {
	// Writer names one run of a daemon, and Number grows with each of its batches.
	Writer string
	Number int64

	Counts    map[Counter]int64
	Monitored []MonitoredCase
}

// Write stores all of a batch or nothing. It skips one that it has stored
// before, so a writer that got no answer may simply try again.
func (s *Store) Write(ctx context.Context, b Batch) error {
	return s.add(ctx, func(tx *sql.Tx) error {
		if fresh, err := changed(ctx, tx, `INSERT INTO batches VALUES ($1, $2, $3) ON CONFLICT (writer)
			DO UPDATE SET number = excluded.number, written_at = excluded.written_at WHERE batches.number < excluded.number`,
			b.Writer, b.Number, time.Now().Unix()); !fresh {
			return err
		}
		for _, c := range b.Monitored {
			if _, err := s.insert(ctx, tx, c.summary, c.report); err != nil {
				return err
			}
		}
		return addCounts(ctx, tx, b.Counts)
	})
}

func addCounts(ctx context.Context, tx *sql.Tx, counts map[Counter]int64) error {
	rows := maps.Clone(counts)
	for c, messages := range counts {
		c.Domains = allMail
		rows[c] += messages
	}
	// Every host locks rows in the same order, so that no two can deadlock.
	for _, c := range slices.SortedFunc(maps.Keys(rows), compareCounters) {
		if _, err := tx.ExecContext(ctx, `INSERT INTO counts VALUES ($1, $2, $3, $4, $5) ON CONFLICT (domains, kind, day, name)
			DO UPDATE SET messages = counts.messages + excluded.messages`, c.Domains, c.Day, c.Kind, c.Name, rows[c]); err != nil {
			return err
		}
	}
	return nil
}

func compareCounters(a, b Counter) int {
	return cmp.Or(cmp.Compare(a.Domains, b.Domains), cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Day, b.Day), cmp.Compare(a.Name, b.Name))
}

// Total is the sum of a name's counters.
type Total struct {
	Day, Name string
	Messages  int
}

// Daily returns a kind's totals for each day since a time, the earliest first.
func (s *Store) Daily(ctx context.Context, kind Kind, since time.Time) ([]Total, error) {
	return s.totals(ctx, kind, since, "day", " GROUP BY day, name ORDER BY day, name")
}

// Commonest returns a kind's largest totals since a time, without days.
func (s *Store) Commonest(ctx context.Context, kind Kind, since time.Time, most int) ([]Total, error) {
	return s.totals(ctx, kind, since, "''", " GROUP BY name ORDER BY total DESC, name LIMIT "+strconv.Itoa(most))
}

func (s *Store) totals(ctx context.Context, kind Kind, since time.Time, day, grouping string) (totals []Total, err error) {
	where := conditions{sql: " WHERE TRUE"}
	// As an expression, or SQLite would go by the days and then have to sort every sender.
	where.add(true, "kind = $%d AND day || '' >= $%d", kind, Day(since))
	where.add(len(s.domains) == 0, "domains = $%d", allMail)
	s.limitToDomains(&where, "counts")
	err = s.each(ctx, func(rows *sql.Rows) error {
		var t Total
		err := rows.Scan(&t.Day, &t.Name, &t.Messages)
		totals = append(totals, t)
		return err
	}, "SELECT "+day+", name, CAST(SUM(messages) AS BIGINT) AS total FROM counts"+where.sql+grouping, where.args...)
	return totals, err
}

// ByDomain sums a kind's counters for each recipient domain.
func (s *Store) ByDomain(ctx context.Context, kind Kind) (map[string]int, error) {
	where := conditions{sql: " WHERE TRUE"}
	where.add(true, "kind = $%d", kind)
	s.limitToDomains(&where, "counts")
	totals := map[string]int{}
	err := s.each(ctx, func(rows *sql.Rows) error {
		var column string
		var messages int
		err := rows.Scan(&column, &messages)
		for _, domain := range splitDomains(column) {
			totals[domain] += messages
		}
		return err
	}, "SELECT domains, CAST(SUM(messages) AS BIGINT) FROM counts"+where.sql+" GROUP BY domains", where.args...)
	delete(totals, noDomain)
	return totals, err
}

// pruneCounts drops the days that ended before a time.
func (s *Store) pruneCounts(ctx context.Context, before time.Time) error {
	for more := true; more; {
		more = false
		if err := s.change(ctx, func(tx *sql.Tx) (err error) {
			more, err = changed(ctx, tx, `DELETE FROM counts WHERE (domains, kind, day, name) IN
				(SELECT domains, kind, day, name FROM counts WHERE day < $1 LIMIT $2)`, Day(before), BatchSize)
			return err
		}); err != nil {
			return err
		}
	}
	return s.change(ctx, func(tx *sql.Tx) error {
		_, err := tx.ExecContext(ctx, `DELETE FROM batches WHERE written_at < $1`, before.Unix())
		return err
	})
}
