package quarantine

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"pdfverdict/milterd/internal/held/cases"
)

// Order is what someone wants done with held messages.
type Order struct {
	cases.Order
	// Unjudged allows releasing mail that we did not judge.
	Unjudged bool
}

// errRefused is for an order on a case that is no longer as the survey saw it.
var errRefused = errors.New("nothing was done")

// DecideEach gives the order once for each id, and tells done what happened, in
// words. It goes on past an id that fails.
func (s *Survey) DecideEach(ctx context.Context, queueIDs []string, host string, o Order, done func(queueID, what string)) error {
	defer s.Flush(ctx)
	lookup := s.Lookup
	if o.Decision == cases.Keep {
		lookup = s.LookupAny
	}
	failed, seen := 0, map[string]bool{}
	for _, id := range queueIDs {
		if seen[id] {
			continue
		}
		seen[id] = true
		var what string
		entry, err := lookup(ctx, id, host)
		if err == nil {
			what, err = s.Decide(ctx, entry, o)
		}
		if err != nil {
			failed, what = failed+1, err.Error()
		}
		done(id, what)
	}
	if failed > 0 {
		return fmt.Errorf("could not %s %d of %d", o.Decision, failed, len(seen))
	}
	return nil
}

// Decide records the order, and carries it out if we are root and the message is on this host.
// It returns what happened, in words.
func (s *Survey) Decide(ctx context.Context, e Entry, o Order) (string, error) {
	if !o.Decision.Final() {
		return s.keep(ctx, e, o)
	}
	if !s.canAccess(e) {
		return s.leaveToTimer(ctx, e, o)
	}
	if e.Verdict == Unknown && o.Decision == cases.Release && !o.Unjudged {
		return "", errors.New("pdfverdict has no verdict on it, and another rule may have held it; add --unjudged to release it anyway")
	}
	// A full disk must not keep mail from being released or deleted.
	rules, recordErr := s.record(ctx, &e, o)
	if recordErr == nil {
		recordErr = s.claim(ctx, e)
	}
	if errors.Is(recordErr, errRefused) {
		return "", recordErr
	}
	if err := s.carryOut(ctx, e, o.Decision); err != nil {
		return "", err
	}
	outcome := string(o.Decision.Outcome())
	if err := cmp.Or(recordErr, s.finish(ctx, e, o.Decision)); err != nil {
		outcome += ", but not recorded: " + err.Error()
	}
	return outcome + rules, nil
}

// keep also takes a closed case, whose label it corrects.
func (s *Survey) keep(ctx context.Context, e Entry, o Order) (string, error) {
	if e.ID == 0 {
		return "", fmt.Errorf("it is held, but has no case in %s", s.desk.Store)
	}
	rules, err := s.record(ctx, &e, o)
	if err != nil {
		return "", err
	}
	if (e.State == cases.Released || e.State == cases.Deleted) && e.Label == "" && o.Label == cases.NoLabel {
		return "", fmt.Errorf("too late: it was %s earlier", e.State)
	}
	return o.Outcome(e.Case) + rules, nil
}

func (s *Survey) leaveToTimer(ctx context.Context, e Entry, o Order) (string, error) {
	if e.ID == 0 {
		return "", fmt.Errorf("it has no case in %s; run this with sudo", s.desk.Store)
	}
	rules, err := s.record(ctx, &e, o)
	if err != nil {
		return "", err
	}
	return fmt.Sprintf("%s recorded; the timer on %s will carry it out%s", o.Decision, e.Host, rules), nil
}

// record moves the entry on to the revision that the order makes, and returns Result.Rules.
func (s *Survey) record(ctx context.Context, e *Entry, o Order) (rules string, err error) {
	if e.ID == 0 {
		return "", nil
	}
	results, err := s.desk.Store.Decide(ctx, o.Order, e.Seen())
	switch {
	case err != nil:
		return "", err
	case len(results) == 0:
		return "", cases.ErrNoCase
	case results[0].Refusal != "":
		return "", fmt.Errorf("%w: %s", errRefused, results[0].Refusal)
	}
	e.Revision++
	return results[0].Rules, nil
}

func (s *Survey) claim(ctx context.Context, e Entry) error {
	if e.ID == 0 {
		return nil
	}
	mine, err := s.desk.Store.Claim(ctx, e.Seen())
	if !mine && err == nil {
		return fmt.Errorf("%w: someone else has acted on it meanwhile", errRefused)
	}
	return err
}

// carryOut happens once at most, whoever else tries, since it takes the message out of the hold queue.
func (s *Survey) carryOut(ctx context.Context, e Entry, d cases.Decision) (err error) {
	switch d {
	case cases.Release:
		err = s.queue.Release(ctx, *e.Mail)
	case cases.Delete:
		err = s.queue.Delete(ctx, *e.Mail)
	default:
		err = fmt.Errorf("its case has the unknown decision %q; upgrade pdfverdict on this host", d)
	}
	if err != nil && e.ID != 0 {
		_ = s.desk.Store.Unclaim(ctx, s.host, e.ID, err) // or else the claim lapses
	}
	return err
}

func (s *Survey) finish(ctx context.Context, e Entry, d cases.Decision) error {
	if d == cases.Release {
		s.released = append(s.released, *e.Mail)
	}
	if e.ID == 0 {
		return nil
	}
	s.left[e.ID] = true
	return s.desk.Store.Finish(ctx, s.host, d.Outcome(), e.ID)
}

// Flush has the released messages delivered now. It comes last because
// Sendmail delivers while we wait. If it fails, the next queue run takes them.
func (s *Survey) Flush(ctx context.Context) {
	for _, m := range s.released {
		_ = s.queue.Flush(ctx, m)
	}
	s.released = nil
}
