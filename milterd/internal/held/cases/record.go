package cases

import (
	"cmp"
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"time"

	"pdfverdict/milterd/internal/policy"
	"pdfverdict/mime"
)

// Message is what the daemon knows of a message that it has the MTA hold.
type Message struct {
	// Host is the MTA's name for itself, its j macro. Empty means this machine's.
	Host    string
	QueueID string
	// Subject, From and MessageID are the first such headers' values, as received.
	Subject   string
	From      string
	MessageID string
	Envelope  policy.Envelope
	Report    policy.Report
	// PassesAt is as in Case.
	PassesAt []string
	// HeldAt is now, if zero.
	HeldAt time.Time
}

const (
	// defaultRecordTime stays well inside the ten seconds that Sendmail waits for a verdict.
	defaultRecordTime = 2 * time.Second
	// maxText bounds each text of a case, and maxWords all that is searched.
	maxText  = 500
	maxWords = 20000
)

// Record opens a case. It returns within Options.RecordTime whatever the store does.
// Call it before answering the MTA, and hold the message even if it fails.
func (s *Store) Record(ctx context.Context, m Message) error {
	if m.QueueID == "" {
		return errors.New("the MTA sent no queue id; add the macro i to those that it sends at the end of a message")
	}
	ctx, cancel := context.WithTimeout(ctx, s.recordTime)
	defer cancel()
	// A hung disk ignores the context.
	done := make(chan error, 1)
	go func() {
		done <- s.add(ctx, func(tx *sql.Tx) error {
			_, err := s.insert(ctx, tx, m.Case(), m.Report)
			return err
		})
	}()
	select {
	case err := <-done:
		return err
	case <-ctx.Done():
		return s.named(fmt.Errorf("no answer within %s; run 'milterd doctor'", s.recordTime))
	}
}

// Restore opens a case for a message that was held while the store was down.
// Unlike Record it creates no store, which is the daemon's to own, and returns
// zero if there is none.
func (s *Store) Restore(ctx context.Context, m Message) (ID, error) {
	c := m.Case()
	c.Restored = true
	var id ID
	if err := s.change(ctx, func(tx *sql.Tx) (err error) {
		id, err = s.insert(ctx, tx, c, m.Report)
		return err
	}); err != nil {
		return 0, err
	}
	return id, nil
}

// Case returns the case that m would open.
func (m Message) Case() Case {
	c := Case{
		Host:      HostName(m.Host),
		QueueID:   Clip(m.QueueID, maxText),
		HeldAt:    m.HeldAt,
		Login:     Clip(m.Envelope.Login, maxText),
		Sender:    Clip(m.Envelope.Sender, maxText),
		MessageID: Clip(strings.TrimSpace(m.MessageID), maxText),
		Subject:   Clip(m.Report.Mask(strings.TrimSpace(mime.DecodeHeader(m.Subject))), maxText),
		From:      Clip(m.Report.Mask(strings.TrimSpace(mime.DecodeHeader(m.From))), maxText),
		Verdict:   m.Report.Verdict,
		Reason:    Clip(m.Report.Reason, maxText),
		Why:       Clip(m.Report.Why(), maxText),
		PassesAt:  m.PassesAt,
		State:     Held,
	}
	c.QueueSender = c.Sender
	if c.HeldAt.IsZero() {
		c.HeldAt = time.Now()
	}
	if m.Envelope.Client.IsValid() {
		c.Client = m.Envelope.Client.String()
	}
	for _, recipient := range m.Envelope.Recipients {
		c.Recipients = append(c.Recipients, Clip(recipient, maxText))
	}
	return c
}

// HostName returns a mail host's name as cases have it. Empty means this machine.
func HostName(name string) string {
	if name == "" {
		name, _ = os.Hostname()
	}
	return strings.ToLower(Clip(cmp.Or(name, "localhost"), maxText))
}

const idsPerMicrosecond = 1000

// FirstID is the lowest id of a case that is held at this time or later.
func FirstID(at time.Time) ID { return ID(at.UnixMicro() * idsPerMicrosecond) }

// newID needs no sequence, which the two databases spell differently. Its last
// digits are random, to keep hosts apart.
func newID(heldAt time.Time) ID {
	return FirstID(heldAt) + ID(rand.Int64N(idsPerMicrosecond))
}

func (s *Store) insert(ctx context.Context, tx *sql.Tx, c Case, report policy.Report) (ID, error) {
	closedAt := sql.NullInt64{Int64: c.HeldAt.Unix(), Valid: c.State != Held}
	for fresh := false; !fresh; {
		var err error
		c.ID = max(newID(c.HeldAt), c.ID+1)
		fresh, err = changed(ctx, tx, `INSERT INTO cases (id, host, queue_id, held_at, client, login, sender,
			queue_sender, recipients, message_id, subject, verdict, reason, restored, header_from, why, domains, state, closed_at, passes_at)
			VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16, $17, $18, $19, $20)
			ON CONFLICT (id) DO NOTHING`,
			c.ID, c.Host, c.QueueID, c.HeldAt.Unix(), c.Client, c.Login, c.Sender,
			c.QueueSender, strings.Join(c.Recipients, "\n"), c.MessageID, c.Subject, c.Verdict, c.Reason, c.Restored, c.From, c.Why,
			recipientsColumn(c.Recipients), c.State, closedAt, strings.Join(c.PassesAt, " "))
		if err != nil {
			return 0, err
		}
	}
	reportJSON, err := json.Marshal(report)
	if err != nil {
		return 0, err
	}
	if _, err := tx.ExecContext(ctx, `INSERT INTO reports VALUES ($1, $2)`, c.ID, string(reportJSON)); err != nil {
		return 0, err
	}
	text := searchText(c, report)
	if _, err := tx.ExecContext(ctx, `INSERT INTO search_texts VALUES ($1, $2)`, c.ID, text); err != nil {
		return 0, err
	}
	if err := s.backend.words().addWords(ctx, tx, c.ID, text); err != nil {
		return 0, err
	}
	return c.ID, s.insertRows(ctx, tx, c.ID, report)
}
