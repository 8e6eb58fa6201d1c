package quarantine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"pdfverdict/milterd/internal/held/cases"
	"pdfverdict/milterd/internal/held/notice"
)

// noticeAge keeps a setting that was just turned on from sending notices about old mail.
const noticeAge = 24 * time.Hour

// notify takes addresses from the queue where it can, not from the store.
func (s *Survey) notify(ctx context.Context, e Entry, settings notice.Settings) (string, error) {
	c := e.Case
	c.QueueSender, c.Recipients = e.Mail.Sender, e.Mail.Recipients
	if e.Notified || time.Since(e.Mail.Arrived) > noticeAge || !settings.Tells(c) {
		return "", nil
	}
	details, detailsErr := s.desk.Store.Details(ctx, e.ID)
	key, keyErr := s.desk.Store.LinkKey(ctx)
	if err := errors.Join(detailsErr, keyErr); err != nil {
		return "", err
	}
	if mine, err := s.desk.Store.SetNotified(ctx, e.ID, true); !mine {
		return "", err
	}
	details.Case = c
	for i, letter := range settings.About(details, key) {
		if err := s.queue.Submit(ctx, letter.To, letter.Text); err != nil {
			if i == 0 { // nobody has had one, so the next run may try again
				_, _ = s.desk.Store.SetNotified(ctx, e.ID, false)
			}
			return "", fmt.Errorf("notice to %s: %w", letter.To, err)
		}
	}
	return "notice sent", nil
}

// A flood that lasts gets no more than maxAlerts in each alertWindow.
const (
	maxAlerts   = 5
	alertWindow = 15 * time.Minute
)

// alert tells the operator, in one message, of the mail that was held or asked for since the last.
func (s *Survey) alert(ctx context.Context, settings notice.Settings, done func(queueID, what string)) error {
	var news []cases.Case
	var ids []cases.ID
	recent := map[int64]bool{}
	for _, e := range s.Entries {
		switch {
		case e.Mail == nil || e.ID == 0 || s.left[e.ID]:
		case e.AlertedAt != 0:
			if time.Since(time.Unix(e.AlertedAt, 0)) < alertWindow {
				recent[e.AlertedAt] = true
			}
		case e.Request != "" || settings.AlertTo != "" && time.Since(e.Mail.Arrived) <= noticeAge:
			news, ids = append(news, e.Case), append(ids, e.ID)
		}
	}
	to := cmp.Or(settings.AlertTo, settings.DigestTo)
	if len(news) == 0 || to == "" || len(recent) >= maxAlerts {
		return nil
	}
	if err := s.desk.Store.SetAlerted(ctx, time.Now(), ids...); err != nil {
		return err
	}
	if err := s.queue.Submit(ctx, to, settings.Alert(to, news).Text); err != nil {
		return errors.Join(fmt.Errorf("alert to %s: %w", to, err), s.desk.Store.SetAlerted(ctx, time.Time{}, ids...))
	}
	for _, c := range news {
		done(c.QueueID, "alert sent")
	}
	return nil
}

// Digest mails the list of this host's held mail, and returns its length. It
// sends nothing if nothing is held, and works while the store is down.
func (s *Survey) Digest(ctx context.Context, settings notice.Settings, to string) (int, error) {
	if s.QueueErr != nil {
		return 0, s.QueueErr
	}
	var held []cases.Case
	for _, e := range s.Entries {
		if e.Mail != nil {
			held = append(held, e.Case)
		}
	}
	if len(held) == 0 {
		return 0, nil
	}
	letter := settings.Digest(to, held)
	return len(held), s.queue.Submit(ctx, letter.To, letter.Text)
}
