package cases

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"time"

	"pdfverdict/milterd/internal/policy"
)

// Filter selects cases. Fields that are zero select all.
type Filter struct {
	ID      ID
	QueueID string
	Host    string
	State   State
	Verdict policy.Verdict
	// Search is what a person typed; see searchTerms.
	Search string
	// Labelled selects the cases that have a label.
	Labelled bool
	// Closed selects the cases that are not held.
	Closed bool
	// Requested selects the cases that a recipient has asked for.
	Requested bool
	// Before selects older cases than this one.
	Before ID
	// Since selects the cases from this time on.
	Since time.Time
	Limit int

	// candidates lists, in SQL, the only ids that can match Search. It is set by narrow.
	candidates string
}

// conditions collects a WHERE clause and its arguments.
type conditions struct {
	sql  string
	args []any
}

// add takes a condition with a verb for each argument's number.
func (c *conditions) add(wanted bool, condition string, args ...any) {
	if !wanted {
		return
	}
	var numbers []any
	for _, arg := range args {
		c.args = append(c.args, arg)
		numbers = append(numbers, len(c.args))
	}
	c.sql += " AND " + fmt.Sprintf(condition, numbers...)
}

func (s *Store) where(f Filter) conditions {
	c := conditions{sql: " WHERE TRUE"}
	c.add(f.ID != 0, "id = $%d", f.ID)
	c.add(f.QueueID != "", "queue_id = $%d", Plain(f.QueueID))
	c.add(f.Host != "" && f.QueueID == "", "host = $%d", Plain(f.Host))
	// As an expression, or SQLite would read all of the host's cases in place of the few with that id.
	c.add(f.Host != "" && f.QueueID != "", "host || '' = $%d", Plain(f.Host))
	c.add(f.State != "", "state = $%d", Plain(string(f.State)))
	c.add(f.Verdict != "", "verdict = $%d", Plain(string(f.Verdict)))
	c.add(f.Closed, "state <> 'held'")
	c.add(f.Labelled, "label <> ''")
	c.add(f.Requested, "id IN (SELECT id FROM cases WHERE request <> '')")
	c.add(f.Before != 0, "id < $%d", f.Before)
	c.add(!f.Since.IsZero(), "id >= $%d", FirstID(f.Since))
	s.limitToDomains(&c, "cases")
	c.add(f.candidates != "", "id IN "+f.candidates)
	terms := searchTerms(f.Search)
	for _, term := range terms {
		c.add(true, "words LIKE $%d ESCAPE '!'", term.like())
	}
	// The slower test comes last, so that it sees only the texts that pass the first.
	for _, term := range terms {
		condition, pattern := s.backend.between(term.before, term.text, term.after)
		c.add(term.before+term.after != "", condition, pattern)
	}
	if len(terms) > 0 {
		c.sql = " JOIN search_texts ON case_id = id" + c.sql
	}
	return c
}

const selectCases = `SELECT id, host, queue_id, held_at, client, login, sender, queue_sender, recipients, message_id, subject,
	header_from, verdict, reason, why, restored, state, decision, decided_by, label, revision, claimed_at, notified,
	request, alerted_at FROM cases`

func scanCase(rows *sql.Rows) (c Case, err error) {
	var heldAt, claimedAt int64
	var recipients string
	err = rows.Scan((*int64)(&c.ID), &c.Host, &c.QueueID, &heldAt, &c.Client, &c.Login, &c.Sender, &c.QueueSender,
		&recipients, &c.MessageID, &c.Subject, &c.From, (*string)(&c.Verdict), &c.Reason, &c.Why, &c.Restored,
		(*string)(&c.State), (*string)(&c.Decision), &c.DecidedBy, (*string)(&c.Label), &c.Revision, &claimedAt, &c.Notified,
		&c.Request, &c.AlertedAt)
	c.HeldAt, c.Recipients = time.Unix(heldAt, 0), splitLines(recipients)
	c.Claimed = claimedAt != 0 && time.Since(time.Unix(claimedAt, 0)) <= claimTime
	return c, err
}

// Find returns the cases that f selects, newest first.
func (s *Store) Find(ctx context.Context, f Filter) ([]Case, error) {
	if err := s.narrow(ctx, &f); err != nil {
		return nil, err
	}
	if f.Limit > 0 && len(s.domains) > 1 && f.Search == "" {
		return s.findByDomain(ctx, f)
	}
	return s.find(ctx, s.where(f), "id", f.Limit)
}

// findByDomain merges the newest cases of each domain, which an index has in
// order. One query for them all would sort every case of those domains.
func (s *Store) findByDomain(ctx context.Context, f Filter) ([]Case, error) {
	several := s.Within(Rights{}).where(f)
	mixed, names := s.mixedDomains("cases")
	several.add(true, "domains IN ("+mixed+")", names...)
	// The plus keeps SQLite from walking through everyone's cases in the order of their ids.
	found, err := s.find(ctx, several, "+id", f.Limit)
	if err != nil {
		return nil, err
	}
	for _, domain := range slices.Compact(slices.Sorted(slices.Values(s.domains))) {
		more, err := s.Within(Rights{Domains: []string{domain}}).Find(ctx, f)
		if err != nil {
			return nil, err
		}
		found = append(found, more...)
	}
	slices.SortFunc(found, func(a, b Case) int { return cmp.Compare(b.ID, a.ID) })
	return found[:min(len(found), f.Limit)], nil
}

func (s *Store) find(ctx context.Context, where conditions, order string, limit int) ([]Case, error) {
	query := selectCases + where.sql + " ORDER BY " + order + " DESC"
	if limit > 0 {
		query += fmt.Sprint(" LIMIT ", limit)
	}
	var found []Case
	err := s.each(ctx, func(rows *sql.Rows) error {
		c, err := scanCase(rows)
		found = append(found, c)
		return err
	}, query, where.args...)
	if err != nil {
		return nil, err
	}
	return found, nil
}

// narrow asks the word index which cases can match the search.
func (s *Store) narrow(ctx context.Context, f *Filter) error {
	if f.Search == "" {
		return nil
	}
	return s.read(ctx, func(db *sql.DB) error {
		ids, ok, err := s.backend.words().candidates(ctx, db, searchTerms(f.Search))
		if ok {
			f.candidates = idList(ids)
		}
		return err
	})
}

// Count returns how many cases f selects, up to its limit.
func (s *Store) Count(ctx context.Context, f Filter) (count int, err error) {
	if err := s.narrow(ctx, &f); err != nil {
		return 0, err
	}
	where := s.where(f)
	from := "cases" + where.sql
	if f.Limit > 0 {
		from = fmt.Sprintf("(SELECT id FROM %s LIMIT %d) AS first_cases", from, f.Limit)
	}
	err = s.each(ctx, func(rows *sql.Rows) error { return rows.Scan(&count) }, "SELECT COUNT(*) FROM "+from, where.args...)
	return count, err
}

// ErrNoCase is returned for an unknown ID.
var ErrNoCase = errors.New("no such case")

// Get returns one case.
func (s *Store) Get(ctx context.Context, id ID) (Case, error) {
	if id == 0 {
		return Case{}, ErrNoCase
	}
	found, err := s.Find(ctx, Filter{ID: id})
	if err != nil {
		return Case{}, err
	} else if len(found) == 0 {
		return Case{}, ErrNoCase
	}
	return found[0], nil
}

// Backlog is the mail that waits, on all the hosts of a store.
type Backlog struct {
	Count  int
	Oldest time.Time // zero if nothing is held
}

// Backlog counts the cases that are held.
func (s *Store) Backlog(ctx context.Context) (b Backlog, err error) {
	held := s.where(Filter{State: Held})
	err = s.each(ctx, func(rows *sql.Rows) error {
		var oldest sql.NullInt64
		err := rows.Scan(&b.Count, &oldest)
		if oldest.Valid {
			b.Oldest = time.Unix(oldest.Int64, 0)
		}
		return err
	}, `SELECT waiting, held_at FROM (SELECT COUNT(*) AS waiting, MIN(id) AS oldest FROM cases`+held.sql+`) AS backlog
		LEFT JOIN cases ON id = oldest`, held.args...)
	return b, err
}

// Hosts lists the mail hosts that have cases. A limited login learns of none.
func (s *Store) Hosts(ctx context.Context) (hosts []string, err error) {
	if len(s.domains) > 0 {
		return nil, nil
	}
	// This hops along the index, where DISTINCT would read all of it.
	err = s.each(ctx, func(rows *sql.Rows) error {
		var host string
		err := rows.Scan(&host)
		hosts = append(hosts, host)
		return err
	}, `WITH RECURSIVE hosts (name) AS (
			SELECT MIN(host) FROM cases
			UNION ALL SELECT (SELECT MIN(host) FROM cases WHERE host > name) FROM hosts WHERE name IS NOT NULL
		) SELECT name FROM hosts WHERE name IS NOT NULL`)
	return hosts, err
}
