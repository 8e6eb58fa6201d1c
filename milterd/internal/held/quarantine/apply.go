package quarantine

import (
	"context"
	"errors"
	"fmt"
	"time"

	"pdfverdict/milterd/internal/held/cases"
	"pdfverdict/milterd/internal/held/mta"
	"pdfverdict/milterd/internal/held/notice"
)

// ApplySettings are the timer's settings.
type ApplySettings struct {
	// DeleteAfter is how long our held mail is kept. Zero is for ever.
	DeleteAfter time.Duration
	Retention   time.Duration
	Notices     notice.Settings
	// Previewer is nil if previews are off.
	Previewer Previewer
}

// Apply carries out the decisions on this host's mail, expires it, sends
// notices, prepares previews and drops old cases. It calls done for each
// decision and notice, and goes on past a message that fails.
func (s *Survey) Apply(ctx context.Context, settings ApplySettings, done func(queueID, what string)) error {
	if !s.desk.Privileged {
		return errors.New("only root can change the hold queue; run this with sudo")
	}
	if err := errors.Join(s.QueueErr, s.StoreErr); err != nil {
		return err
	}
	var errs []error
	for _, e := range s.Entries {
		if e.Mail == nil || e.ID == 0 {
			continue
		}
		what, err := s.applyTo(ctx, e, settings)
		if what != "" {
			done(e.QueueID, what)
		}
		if err != nil && !errors.Is(err, mta.ErrNotHeld) && !errors.Is(err, errRefused) {
			errs = append(errs, fmt.Errorf("%s: %w", e.QueueID, err))
		}
	}
	errs = append(errs, s.alert(ctx, settings.Notices, done))
	s.Flush(ctx)
	errs = append(errs, s.preparePreviews(ctx, settings.Previewer))
	return errors.Join(append(errs, s.desk.Store.Prune(ctx, time.Now().Add(-settings.Retention)))...)
}

func (s *Survey) applyTo(ctx context.Context, e Entry, settings ApplySettings) (what string, err error) {
	if e.Decision == "" && e.Restored {
		return "", nil // the hold may be another rule's, and not ours to end or to tell of
	}
	// Mail that its recipient has asked for waits for a person.
	expired := settings.DeleteAfter > 0 && e.Request == "" && time.Since(e.Mail.Arrived) > settings.DeleteAfter
	if e.Decision == "" && !expired {
		return s.notify(ctx, e, settings.Notices)
	}
	if e.Decision == "" {
		return s.Decide(ctx, e, Order{Order: cases.Order{Actor: "quarantine.delete_after", Decision: cases.Delete}})
	}
	// A long run gives people time to change their minds, and then the claim fails.
	if err := s.claim(ctx, e); err != nil {
		return "", err
	}
	if err := s.carryOut(ctx, e, e.Decision); err != nil {
		return "", err
	}
	return fmt.Sprintf("%s for %s", e.Decision.Outcome(), e.DecidedBy), s.finish(ctx, e, e.Decision)
}
