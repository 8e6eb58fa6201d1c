package cases

import (
	"context"
	"database/sql"
	"fmt"
	"slices"
	"time"
)

// Decide records a decision on each case that is still held, and returns how
// many were. It replaces one that is not carried out yet. A release labels the
// message's PDFs benign; a deletion says nothing of them, since plain spam is
// deleted too.
func (s *Store) Decide(ctx context.Context, actor string, d Decision, ids ...ID) (int, error) {
	return s.update(ctx, ids, actor, "decided to "+string(d), func(tx *sql.Tx, id ID) (bool, error) {
		held, err := changed(ctx, tx, `UPDATE cases SET decision = $1, decided_by = $2 WHERE id = $3 AND state = 'held'`,
			d, Plain(actor), id)
		if !held || err != nil {
			return false, err
		}
		var label Label
		if err := tx.QueryRowContext(ctx, `SELECT label FROM cases WHERE id = $1`, id).Scan(&label); err != nil {
			return false, err
		}
		switch {
		case d == Release:
			err = setLabel(ctx, tx, id, Benign)
		case label == Benign: // a release was withdrawn
			err = setLabel(ctx, tx, id, "")
		}
		return true, err
	})
}

// MarkMalicious labels each case's worst PDF and withdraws a pending release.
// It deletes nothing, and works on closed cases too.
func (s *Store) MarkMalicious(ctx context.Context, actor string, ids ...ID) (int, error) {
	return s.update(ctx, ids, actor, "marked as malicious", func(tx *sql.Tx, id ID) (bool, error) {
		if _, err := tx.ExecContext(ctx, `UPDATE cases SET decision = '', decided_by = ''
			WHERE id = $1 AND state IN ('held', 'gone') AND decision = 'release'`, id); err != nil {
			return false, err
		}
		known, err := changed(ctx, tx, `UPDATE cases SET label = label WHERE id = $1`, id)
		if !known || err != nil {
			return false, err
		}
		return true, setLabel(ctx, tx, id, Malicious)
	})
}

// setLabel blames only the worst PDF, since an attack may travel with honest files.
func setLabel(ctx context.Context, tx *sql.Tx, id ID, label Label) error {
	if _, err := tx.ExecContext(ctx, `UPDATE cases SET label = $1 WHERE id = $2`, label, id); err != nil {
		return err
	}
	_, err := tx.ExecContext(ctx, `UPDATE feature_rows SET label = CASE WHEN worst OR $1 THEN $2 ELSE '' END, labelled_at = $3
		WHERE case_id = $4`, label != Malicious, label, time.Now().UnixNano(), id)
	return err
}

// Finish records that messages have left the hold queue. Released and Deleted
// replace Gone, which another process may have concluded meanwhile.
func (s *Store) Finish(ctx context.Context, actor string, state State, ids ...ID) error {
	what := string(state)
	if state == Gone {
		what = "no longer in the hold queue"
	}
	_, err := s.update(ctx, ids, actor, what, func(tx *sql.Tx, id ID) (bool, error) {
		return changed(ctx, tx, `UPDATE cases SET state = $1, closed_at = $2
			WHERE id = $3 AND state IN ('held', 'gone') AND state <> $1`, state, time.Now().Unix(), id)
	})
	return err
}

// Reattach ties a case that is held or gone to the host and the sender under
// which its message was found.
func (s *Store) Reattach(ctx context.Context, id ID, host, queueSender string) error {
	_, err := s.update(ctx, []ID{id}, host, "found in the hold queue", func(tx *sql.Tx, id ID) (bool, error) {
		return changed(ctx, tx, `UPDATE cases SET state = 'held', closed_at = NULL, host = $1, queue_sender = $2
			WHERE id = $3 AND state IN ('held', 'gone')`, host, Plain(queueSender), id)
	})
	return err
}

// SetNotified reports whether it changed the mark, so that of two processes only one sends the notices.
func (s *Store) SetNotified(ctx context.Context, id ID, notified bool) (ok bool, err error) {
	err = s.change(ctx, func(tx *sql.Tx) error {
		ok, err = changed(ctx, tx, `UPDATE cases SET notified = $1 WHERE id = $2 AND notified <> $1`, notified, id)
		return err
	})
	return ok && err == nil, err
}

// batchSize keeps a transaction so short that Record never waits long for the write lock.
const batchSize = 200

// update applies change to each case, and audits those that it changed.
func (s *Store) update(ctx context.Context, ids []ID, actor, what string, change func(*sql.Tx, ID) (bool, error)) (int, error) {
	total := 0
	for batch := range slices.Chunk(slices.Compact(slices.Sorted(slices.Values(ids))), batchSize) {
		count := 0
		err := s.change(ctx, func(tx *sql.Tx) error {
			for _, id := range batch {
				if ok, err := change(tx, id); err != nil {
					return err
				} else if !ok {
					continue
				}
				count++
				if _, err := tx.ExecContext(ctx, `INSERT INTO events VALUES ($1, $2, $3, $4)`,
					id, time.Now().UnixNano(), Plain(actor), what); err != nil {
					return err
				}
			}
			return nil
		})
		if err != nil {
			return total, err
		}
		total += count
	}
	return total, nil
}

// Prune drops the cases that were closed before a time. Labelled rows stay.
func (s *Store) Prune(ctx context.Context, before time.Time) error {
	old := fmt.Sprintf(`(SELECT id FROM cases WHERE closed_at < $1 AND state <> 'held' ORDER BY closed_at, id LIMIT %d)`, batchSize)
	for more := true; more; {
		more = false
		err := s.change(ctx, func(tx *sql.Tx) (err error) {
			for _, rows := range []string{
				"feature_rows WHERE label = '' AND case_id", "reports WHERE case_id", "search_texts WHERE case_id",
				"events WHERE case_id", "cases WHERE id",
			} {
				if more, err = changed(ctx, tx, "DELETE FROM "+rows+" IN "+old, before.Unix()); err != nil {
					return err
				}
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}
