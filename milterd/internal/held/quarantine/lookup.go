package quarantine

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"pdfverdict/milterd/internal/held/cases"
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
	if c, ok := s.closed(ctx, queueID, host); ok {
		switch c.State {
		case cases.Monitored:
			return fmt.Errorf("%w: it was delivered under monitor_only, and no copy was kept", ErrNotHeld)
		case cases.Gone:
			return fmt.Errorf("%w: it was taken from the queue earlier", ErrNotHeld)
		}
		return fmt.Errorf("%w: it was %s earlier", ErrNotHeld, c.State)
	}
	return fmt.Errorf("%w; 'milterd quarantine list' shows what is", ErrNotHeld)
}

// LookupAny is Lookup, but falls back on a closed case.
func (s *Survey) LookupAny(ctx context.Context, queueID, host string) (Entry, error) {
	e, err := s.Lookup(ctx, queueID, host)
	if errors.Is(err, ErrNotHeld) {
		if c, ok := s.closed(ctx, queueID, host); ok {
			return Entry{Case: c}, nil
		}
	}
	return e, err
}

// Details returns all that is known under an id, also of a closed case and of held mail without one.
func (s *Survey) Details(ctx context.Context, queueID, host string) (cases.Details, error) {
	e, err := s.LookupAny(ctx, queueID, host)
	if err != nil || e.ID == 0 {
		return cases.Details{Case: e.Case}, err
	}
	return s.desk.Store.Details(ctx, e.ID)
}

// Held lists the mail of a host, oldest first. An empty host means all.
func (s *Survey) Held(host string) []cases.Case {
	list := make([]cases.Case, 0, len(s.Entries))
	for _, e := range s.Entries {
		if host == "" || strings.EqualFold(host, e.Host) {
			list = append(list, e.Case)
		}
	}
	return list
}

// Monitored lists the mail of a host that only monitor_only let through, oldest first. An empty host means all.
func Monitored(ctx context.Context, store *cases.Store, host string) ([]cases.Case, error) {
	list, err := store.Find(ctx, cases.Filter{State: cases.Monitored, Host: strings.ToLower(host)})
	slices.Reverse(list)
	return list, err
}

// closed finds the newest case with this id, if it is closed.
func (s *Survey) closed(ctx context.Context, queueID, host string) (cases.Case, bool) {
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
	if !s.canAccess(e) {
		return fmt.Errorf("only root can read held mail; run this with sudo on %s", e.Host)
	}
	return s.queue.Export(ctx, *e.Mail, w)
}

func (s *Survey) canAccess(e Entry) bool { return e.Mail != nil && s.desk.Privileged }
