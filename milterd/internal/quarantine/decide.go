package quarantine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"pdfverdict/milterd/internal/cases"
)

// ErrNotHeld is returned for an id under which nothing is held.
var ErrNotHeld = errors.New("not held")

// Lookup finds the held message with exactly this id. An empty host means any.
func (s *Survey) Lookup(ctx context.Context, queueID, host string) (Entry, error) {
	if s.byQueue == nil {
		s.byQueue = map[string][]int{}
		for i, e := range s.Entries {
			s.byQueue[e.QueueID] = append(s.byQueue[e.QueueID], i)
		}
	}
	var found []Entry
	for _, i := range s.byQueue[queueID] {
		if e := s.Entries[i]; host == "" || strings.EqualFold(host, e.Host) {
			found = append(found, e)
		}
	}
	if len(found) == 0 {
		return Entry{}, s.whyNotHeld(ctx, queueID, host)
	}
	newest := found[len(found)-1]
	for _, e := range found {
		if e.Host != newest.Host {
			return Entry{}, fmt.Errorf("held on %s and on %s; choose with --host", e.Host, newest.Host)
		}
	}
	return newest, nil
}

func (s *Survey) whyNotHeld(ctx context.Context, queueID, host string) error {
	if c, ok := s.Closed(ctx, queueID, host); ok {
		what := string(c.State)
		if c.State == cases.Gone {
			what = "taken from the queue"
		}
		return fmt.Errorf("%w: it was %s earlier", ErrNotHeld, what)
	}
	return fmt.Errorf("%w; 'milterd quarantine list' shows what is", ErrNotHeld)
}

// Closed finds the newest case with this id, if it is closed.
func (s *Survey) Closed(ctx context.Context, queueID, host string) (cases.Case, bool) {
	if s.StoreErr != nil || queueID == "" {
		return cases.Case{}, false
	}
	found, err := s.desk.Store.Find(ctx, cases.Filter{QueueID: queueID, Host: strings.ToLower(host), Limit: 1})
	if err != nil || len(found) == 0 || found[0].State == cases.Held {
		return cases.Case{}, false
	}
	return found[0], true
}

// Export writes a message that is held on this host.
func (s *Survey) Export(ctx context.Context, e Entry, w io.Writer) error {
	if !s.canReach(e) {
		return fmt.Errorf("only root can read held mail; run this with sudo on %s", e.Host)
	}
	return s.queue.Export(ctx, *e.Mail, w)
}

func (s *Survey) canReach(e Entry) bool { return e.Mail != nil && s.desk.Privileged }

// Order is what someone wants done with held messages.
type Order struct {
	Actor    string
	Decision cases.Decision
	// Malicious labels the message as well.
	Malicious bool
	// Unjudged allows releasing mail that we did not judge.
	Unjudged bool
}

// Decide records the order, and carries it out if the message is within reach.
// It returns what happened, in words.
func (s *Survey) Decide(ctx context.Context, e Entry, o Order) (string, error) {
	if !s.canReach(e) {
		return s.leaveToTimer(ctx, e, o)
	}
	if e.Verdict == Unknown && o.Decision == cases.Release && !o.Unjudged {
		return "", errors.New("pdfverdict has no verdict on it, and another rule may have held it; add --unjudged to release it anyway")
	}
	// A full disk must not keep mail from being released or deleted.
	recordErr := s.record(ctx, e, o)
	if errors.Is(recordErr, ErrNotHeld) {
		return "", recordErr
	}
	if err := s.carryOut(ctx, e, o.Decision); err != nil {
		return "", err
	}
	outcome := string(o.Decision.Outcome())
	if err := cmp.Or(recordErr, s.finish(ctx, e, o.Decision)); err != nil {
		outcome += ", but not recorded: " + err.Error()
	}
	return outcome, nil
}

func (s *Survey) leaveToTimer(ctx context.Context, e Entry, o Order) (string, error) {
	if e.ID == 0 {
		return "", fmt.Errorf("it has no case in %s; run this with sudo", s.desk.Store)
	}
	if err := s.record(ctx, e, o); err != nil {
		return "", err
	}
	return fmt.Sprintf("%s recorded; the timer on %s will carry it out", o.Decision, e.Host), nil
}

func (s *Survey) record(ctx context.Context, e Entry, o Order) error {
	if e.ID == 0 {
		return nil
	}
	if o.Malicious {
		if _, err := s.desk.Store.MarkMalicious(ctx, o.Actor, e.ID); err != nil {
			return err
		}
	}
	n, err := s.desk.Store.Decide(ctx, o.Actor, o.Decision, e.ID)
	if n == 0 && err == nil && s.StoreErr == nil {
		return fmt.Errorf("%w any more", ErrNotHeld)
	}
	return err
}

// carryOut happens once at most, whoever else tries, since it takes the message out of the hold queue.
func (s *Survey) carryOut(ctx context.Context, e Entry, d cases.Decision) error {
	switch d {
	case cases.Release:
		return s.queue.Release(ctx, *e.Mail)
	case cases.Delete:
		return s.queue.Delete(ctx, *e.Mail)
	}
	return fmt.Errorf("its case has the unknown decision %q; upgrade pdfverdict on this host", d)
}

func (s *Survey) finish(ctx context.Context, e Entry, d cases.Decision) error {
	if d == cases.Release {
		s.released = append(s.released, *e.Mail)
	}
	if e.ID == 0 {
		return nil
	}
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
