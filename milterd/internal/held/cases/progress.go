package cases

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"time"
)

// claimTime is how long a claim outlives a process that died with it.
const claimTime = 5 * time.Minute

// Claim reserves a case for carrying out its decision, unless it has changed
// or is reserved. Until Finish or Unclaim, nobody can take the decision back.
func (s *Store) Claim(ctx context.Context, c Seen) (ok bool, err error) {
	now := time.Now()
	err = s.change(ctx, func(tx *sql.Tx) error {
		ok, err = changed(ctx, tx, `UPDATE cases SET claimed_at = $1
			WHERE id = $2 AND revision = $3 AND state = 'held' AND claimed_at < $4`, now.Unix(), c.ID, c.Revision, now.Add(-claimTime).Unix())
		return err
	})
	return ok && err == nil, err
}

// Unclaim records that a decision could not be carried out. The timer tries
// again and again, so each cause enters the history once.
func (s *Store) Unclaim(ctx context.Context, actor string, id ID, cause error) error {
	what := Clip("could not carry out the decision: "+cause.Error(), maxText)
	return s.update(ctx, []ID{id}, actor, what, func(tx *sql.Tx, id ID) (isNew bool, err error) {
		if _, err := tx.ExecContext(ctx, `UPDATE cases SET claimed_at = 0 WHERE id = $1`, id); err != nil {
			return false, err
		}
		err = tx.QueryRowContext(ctx, `SELECT COUNT(*) = 0 FROM events WHERE case_id = $1 AND what = $2`, id, what).Scan(&isNew)
		return isNew, err
	})
}

// Finish records that messages have left the hold queue, and erases their
// previews. Released and Deleted replace Gone, which another process may have
// concluded meanwhile.
func (s *Store) Finish(ctx context.Context, actor string, state State, ids ...ID) error {
	what := string(state)
	if state == Gone {
		what = "no longer in the hold queue"
	}
	anyErased := false
	err := s.update(ctx, ids, actor, what, func(tx *sql.Tx, id ID) (bool, error) {
		closed, err := changed(ctx, tx, `UPDATE cases SET state = $1, closed_at = $2, revision = revision + 1
			WHERE id = $3 AND state IN ('held', 'gone') AND state <> $1`, state, time.Now().Unix(), id)
		if err != nil {
			return false, err
		}
		erased, err := changed(ctx, tx, `DELETE FROM previews WHERE case_id = $1`, id)
		anyErased = anyErased || erased
		return closed, err
	})
	if err != nil {
		return err
	}
	return s.scrub(ctx, anyErased)
}

// Reattach ties a case that is held or gone to the host and the sender under
// which its message was found.
func (s *Store) Reattach(ctx context.Context, id ID, host, queueSender string) error {
	return s.update(ctx, []ID{id}, host, "found in the hold queue", func(tx *sql.Tx, id ID) (bool, error) {
		return changed(ctx, tx, `UPDATE cases SET state = 'held', closed_at = NULL, host = $1, queue_sender = $2
			WHERE id = $3 AND state IN ('held', 'gone')`, host, Plain(queueSender), id)
	})
}

// SetNotified reports whether it changed the mark, so that of two processes only one sends the notices.
func (s *Store) SetNotified(ctx context.Context, id ID, notified bool) (ok bool, err error) {
	err = s.change(ctx, func(tx *sql.Tx) error {
		ok, err = changed(ctx, tx, `UPDATE cases SET notified = $1 WHERE id = $2 AND notified <> $1`, notified, id)
		return err
	})
	return ok && err == nil, err
}

// A transaction on many cases is short and is followed by a pause, so that
// Record never waits long for the write lock.
const (
	BatchSize  = 200
	BatchPause = 3 * time.Millisecond
)

// update applies change to each case, and audits those that it changed.
func (s *Store) update(ctx context.Context, ids []ID, actor, what string, change func(*sql.Tx, ID) (bool, error)) error {
	// In the order in which Decide locks rows, so that the two cannot deadlock.
	ids = slices.Compact(slices.Sorted(slices.Values(ids)))
	slices.Reverse(ids)
	for batch := range slices.Chunk(ids, BatchSize) {
		err := s.change(ctx, func(tx *sql.Tx) error {
			var done []ID
			for _, id := range batch {
				if ok, err := change(tx, id); err != nil {
					return err
				} else if ok {
					done = append(done, id)
				}
			}
			return audit(ctx, tx, actor, what, done...)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// prunePause lets Record in between two batches, which are slow because they erase
// words from the index. SQLite tries a lock again after a tenth of a second at most.
const prunePause = 120 * time.Millisecond

// Prune drops the cases that were closed before a time, the counts, and expired rules. Labelled rows stay.
func (s *Store) Prune(ctx context.Context, before time.Time) error {
	old := fmt.Sprintf(`(SELECT id FROM cases WHERE closed_at < $1 AND state <> 'held' ORDER BY closed_at, id LIMIT %d)`, BatchSize)
	for more := true; more; {
		more = false
		err := s.change(ctx, func(tx *sql.Tx) (err error) {
			if err := s.backend.words().dropWords(ctx, tx, old, before.Unix()); err != nil {
				return err
			}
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
		if more {
			time.Sleep(prunePause)
		}
	}
	return errors.Join(s.pruneCounts(ctx, before), s.pruneRules(ctx, before))
}
