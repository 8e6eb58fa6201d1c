package cases

import (
	"context"
	"database/sql"
	"errors"
	"slices"
	"strings"
	"time"
)

const asked = "asked for release"

// RecipientActor names a recipient in a case's history.
func RecipientActor(address string) string { return Plain(address) + " (recipient)" }

// Ask records that a recipient wants a held message, once for each recipient.
// The operator is then due another alert.
func (s *Store) Ask(ctx context.Context, id ID, recipient, note string) error {
	actor, what := RecipientActor(recipient), asked
	if note = strings.TrimSpace(Clip(note, maxText)); note != "" {
		what += ": " + note
	}
	return s.update(ctx, []ID{id}, actor, what, func(tx *sql.Tx, id ID) (bool, error) {
		return changed(ctx, tx, `UPDATE cases SET request = $1, alerted_at = 0 WHERE id = $2 AND state = 'held'
			AND NOT EXISTS (SELECT 1 FROM events WHERE case_id = $2 AND actor = $3)`, Plain(recipient)+" "+what, id, actor)
	})
}

// AskedBy reports whether the recipient has asked for the message.
func (d Details) AskedBy(recipient string) bool {
	return slices.ContainsFunc(d.Events, func(e Event) bool { return e.Actor == RecipientActor(recipient) })
}

// SetAlerted records when the operator was told of the cases. The zero time takes that back.
func (s *Store) SetAlerted(ctx context.Context, at time.Time, ids ...ID) error {
	for batch := range slices.Chunk(ids, BatchSize) {
		if err := s.change(ctx, func(tx *sql.Tx) error {
			_, err := tx.ExecContext(ctx, `UPDATE cases SET alerted_at = $1 WHERE id IN `+idList(batch), max(0, at.Unix()))
			return err
		}); err != nil {
			return err
		}
	}
	return nil
}

// LinkKey returns the secret that signs the links in recipients' notices.
func (s *Store) LinkKey(ctx context.Context) (key []byte, err error) {
	err = s.each(ctx, func(rows *sql.Rows) error { return rows.Scan(&key) }, `SELECT secret FROM link_key`)
	if len(key) == 0 && err == nil {
		err = s.named(errors.New("it has no key for links"))
	}
	return key, err
}
