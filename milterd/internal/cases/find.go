package cases

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"strings"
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
	// Search holds words that must all occur, in any letter case.
	Search string
	// Before selects older cases than this one.
	Before ID
	Limit  int
}

const maxSearchWords = 16

func (f Filter) sql() (clauses string, args []any) {
	clauses = " WHERE TRUE"
	where := func(set bool, condition string, arg any) {
		if set {
			args = append(args, arg)
			clauses += " AND " + fmt.Sprintf(condition, len(args))
		}
	}
	where(f.ID != 0, "id = $%d", f.ID)
	where(f.QueueID != "", "queue_id = $%d", Plain(f.QueueID))
	where(f.Host != "", "host = $%d", Plain(f.Host))
	where(f.State != "", "state = $%d", Plain(string(f.State)))
	where(f.Verdict != "", "verdict = $%d", Plain(string(f.Verdict)))
	where(f.Before != 0, "id < $%d", f.Before)
	words := strings.Fields(strings.ToLower(Clip(f.Search, maxText)))
	literal := strings.NewReplacer("!", "!!", "%", "!%", "_", "!_")
	for _, word := range words[:min(len(words), maxSearchWords)] {
		where(true, "words LIKE $%d ESCAPE '!'", "%"+literal.Replace(word)+"%")
	}
	if len(words) > 0 {
		clauses = " JOIN search_texts ON case_id = id" + clauses
	}
	clauses += " ORDER BY id DESC"
	if f.Limit > 0 {
		clauses += fmt.Sprint(" LIMIT ", f.Limit)
	}
	return clauses, args
}

// Find returns the cases that f selects, newest first.
func (s *Store) Find(ctx context.Context, f Filter) ([]Case, error) {
	var found []Case
	clauses, args := f.sql()
	err := s.each(ctx, func(rows *sql.Rows) error {
		var c Case
		var heldAt int64
		var recipients string
		err := rows.Scan((*int64)(&c.ID), &c.Host, &c.QueueID, &heldAt, &c.Client, &c.Login, &c.Sender, &c.QueueSender,
			&recipients, &c.MessageID, &c.Subject, (*string)(&c.Verdict), &c.Reason, &c.Restored,
			(*string)(&c.State), (*string)(&c.Decision), &c.DecidedBy, (*string)(&c.Label), &c.Notified)
		c.HeldAt, c.Recipients = time.Unix(heldAt, 0), splitLines(recipients)
		found = append(found, c)
		return err
	}, `SELECT id, host, queue_id, held_at, client, login, sender, queue_sender, recipients, message_id, subject,
		verdict, reason, restored, state, decision, decided_by, label, notified FROM cases`+clauses, args...)
	if err != nil {
		return nil, err
	}
	return found, nil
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
	err = s.each(ctx, func(rows *sql.Rows) error {
		var oldest sql.NullInt64
		err := rows.Scan(&b.Count, &oldest)
		if oldest.Valid {
			b.Oldest = time.Unix(oldest.Int64, 0)
		}
		return err
	}, `SELECT (SELECT COUNT(*) FROM cases WHERE state = 'held'),
		(SELECT held_at FROM cases WHERE state = 'held' ORDER BY id LIMIT 1)`)
	return b, err
}

// Hosts lists the mail hosts that have cases.
func (s *Store) Hosts(ctx context.Context) (hosts []string, err error) {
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
