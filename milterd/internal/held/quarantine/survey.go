// Package quarantine brings the hold queue and the cases together, and carries
// decisions out. Start with Desk.Survey.
//
// The queue is the truth about what is held. The store is written by less
// trusted programs, so a case counts only if its message is in the hold queue
// with the same id, arrival time and sender.
//
// Held mail without a case gets one, without a report, if its queue file proves
// that we judged it. The proof is Sendmail's quarantine reason, or our header
// above Postfix's own Received field, where no sender can write. A case that
// was closed as gone is reopened if its message turns up again.
package quarantine

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"pdfverdict/milterd/internal/held/cases"
	"pdfverdict/milterd/internal/held/mta"
	"pdfverdict/milterd/internal/policy"
)

// Desk is one mail host's view of the quarantine.
type Desk struct {
	Store *cases.Store
	// Queue finds the MTA, which a machine that only shares the store may lack.
	Queue func() (mta.Queue, error)
	// Host is this host's name in cases. Empty asks the MTA.
	Host string
	// Privileged says that we may change the queue.
	Privileged bool
}

// Unknown is the verdict of held mail that cannot be shown to have passed us.
const Unknown policy.Verdict = "unknown"

// Entry is a held message. Without a case, its ID is zero and its other fields
// come from the queue.
type Entry struct {
	cases.Case
	// Mail is nil unless the message was seen in this host's queue.
	Mail *mta.Message
}

// Survey is what is held at one moment. If the store or the queue cannot be
// read, it has what the other knows.
type Survey struct {
	Entries  []Entry // oldest first
	StoreErr error
	QueueErr error

	desk     *Desk
	queue    mta.Queue
	host     string
	byQueue  map[string][]int  // indexes of Entries, made on demand
	released []mta.Message     // and not yet flushed
	left     map[cases.ID]bool // the cases whose messages we have taken out of the queue
}

const (
	// longestUpload is how long before its case a message can have arrived.
	longestUpload = 6 * time.Hour
	// clockSkew is allowed between machines. On one, a message never arrives after its case.
	clockSkew = time.Minute
	// commitTime is what the MTA gets to queue a message after our verdict.
	commitTime = 5 * time.Second
)

// Survey lists held mail. If the desk is privileged, it also brings this
// host's cases in line with the queue.
func (d *Desk) Survey(ctx context.Context) *Survey {
	s := &Survey{desk: d, left: map[cases.ID]bool{}}
	started := time.Now()
	// The queue comes first, because a case is recorded before its message is queued.
	mail, err := s.listQueue(ctx)
	s.QueueErr = err
	open, err := d.Store.Find(ctx, cases.Filter{State: cases.Held})
	s.StoreErr = err

	unmatched := s.pair(mail, open)
	s.identify(ctx, unmatched, open)
	s.addUnseen(ctx, open, started.Add(-commitTime))
	slices.SortFunc(s.Entries, func(a, b Entry) int {
		return cmp.Or(a.HeldAt.Compare(b.HeldAt), cmp.Compare(a.ID, b.ID), cmp.Compare(a.QueueID, b.QueueID))
	})
	return s
}

func (s *Survey) listQueue(ctx context.Context) (mail []mta.Message, err error) {
	if s.queue, err = s.desk.Queue(); err != nil {
		return nil, err
	}
	host := s.desk.Host
	if host == "" {
		if host, err = s.queue.Host(ctx); err != nil {
			return nil, err
		}
	}
	s.host = cases.HostName(host)
	return s.queue.Held(ctx)
}

// byQueueID keeps the order of cases, so that the newest under a reused id is tried first.
func byQueueID(all []cases.Case) map[string][]*cases.Case {
	index := make(map[string][]*cases.Case, len(all))
	for i, c := range all {
		index[c.QueueID] = append(index[c.QueueID], &all[i])
	}
	return index
}

// pair adds the messages that have a case of this host, and returns the others.
func (s *Survey) pair(mail []mta.Message, open []cases.Case) (unmatched []mta.Message) {
	index := byQueueID(open)
	s.Entries = make([]Entry, 0, len(mail))
	for i, m := range mail {
		candidates := index[m.ID]
		at := slices.IndexFunc(candidates, func(c *cases.Case) bool {
			return c.Host == s.host && s.arrivedInTime(c, m) && sameAddress(c.QueueSender, m.Sender)
		})
		if at < 0 {
			unmatched = append(unmatched, m)
			continue
		}
		s.Entries = append(s.Entries, Entry{*candidates[at], &mail[i]})
	}
	return unmatched
}

func (s *Survey) arrivedInTime(c *cases.Case, m mta.Message) bool {
	delay := c.HeldAt.Sub(m.Arrived)
	if s.desk.Store.Shared() {
		delay += clockSkew
	}
	return delay >= 0 && delay <= longestUpload
}

// sameAddress overlooks what an MTA tidies: letter case, quoting and a final dot.
func sameAddress(a, b string) bool {
	tidy := func(address string) string {
		return strings.TrimSuffix(strings.NewReplacer(`"`, "", `\`, "").Replace(cases.Plain(address)), ".")
	}
	return a == b || strings.EqualFold(tidy(a), tidy(b))
}

// addUnseen deals with the open cases that no message here was paired with.
func (s *Survey) addUnseen(ctx context.Context, open []cases.Case, settled time.Time) {
	seen := make(map[cases.ID]bool, len(s.Entries))
	for _, e := range s.Entries {
		seen[e.ID] = true
	}
	var missing []cases.Case
	for _, c := range open {
		switch {
		case seen[c.ID]:
		case s.QueueErr != nil || c.Host != s.host && s.desk.Store.Shared():
			s.Entries = append(s.Entries, Entry{Case: c})
		case c.Host == s.host && c.HeldAt.Before(settled):
			missing = append(missing, c)
		}
	}
	if len(missing) == 0 || !s.mayRepair() {
		return
	}
	var gone []cases.ID
	heldByOtherInstance := s.queue.Neighbours(ctx)
	for _, c := range missing {
		if !heldByOtherInstance(c.QueueID) {
			gone = append(gone, c.ID)
		}
	}
	s.StoreErr = s.desk.Store.Finish(ctx, s.host, cases.Gone, gone...)
}

func (s *Survey) mayRepair() bool {
	return s.desk.Privileged && errors.Join(s.StoreErr, s.QueueErr) == nil
}
