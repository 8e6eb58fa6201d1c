package quarantine

import (
	"context"
	"slices"

	"pdfverdict/milterd/internal/held/cases"
	"pdfverdict/milterd/internal/held/mta"
	"pdfverdict/milterd/internal/policy"
)

// identify adds the messages that no open case of this host describes exactly.
// Their case may bear another name of this host, or the sender as it was before
// the MTA rewrote it. It may have been closed after a listing that missed the
// message. Or there is none, because the store was down or the hold is not ours.
func (s *Survey) identify(ctx context.Context, unmatched []mta.Message, open []cases.Case) {
	if len(unmatched) == 0 {
		return
	}
	var gone []cases.Case
	if s.StoreErr == nil {
		gone, s.StoreErr = s.desk.Store.Find(ctx, cases.Filter{State: cases.Gone})
	}
	var headers map[string]mta.Header
	if s.desk.Privileged {
		headers = s.queue.Headers(ctx, unmatched)
	}
	index := byQueueID(slices.Concat(open, gone))
	for i, m := range unmatched {
		header := headers[m.ID]
		at := slices.IndexFunc(index[m.ID], func(c *cases.Case) bool { return s.describes(c, m, header) })
		if at >= 0 {
			s.Entries = append(s.Entries, Entry{s.reattach(ctx, *index[m.ID][at], m), &unmatched[i]})
		} else {
			s.Entries = append(s.Entries, Entry{s.restore(ctx, m, header), &unmatched[i]})
		}
	}
}

// describes lets the Message-ID vouch for a sender that the MTA rewrote, as
// address masquerading and SRS do.
func (s *Survey) describes(c *cases.Case, m mta.Message, header mta.Header) bool {
	return s.arrivedInTime(c, m) && (sameAddress(c.QueueSender, m.Sender) ||
		c.MessageID != "" && c.MessageID == cases.Plain(header.Fields.Get("Message-Id")))
}

func (s *Survey) reattach(ctx context.Context, c cases.Case, m mta.Message) cases.Case {
	if s.mayRepair() {
		s.StoreErr = s.desk.Store.Reattach(ctx, c.ID, s.host, m.Sender)
	}
	c.Host, c.State = s.host, cases.Held
	return c
}

// restore describes a message from its queue file. One that we are proven to
// have judged gets a case, so that the review page shows it.
func (s *Survey) restore(ctx context.Context, m mta.Message, header mta.Header) cases.Case {
	message := cases.Message{
		Host: s.host, QueueID: m.ID, HeldAt: m.Arrived,
		Subject: header.Fields.Get("Subject"), From: header.Fields.Get("From"), MessageID: header.Fields.Get("Message-Id"),
		Envelope: policy.Envelope{Sender: m.Sender, Recipients: m.Recipients},
		Report:   policy.Report{Verdict: Unknown, Reason: "it has no case, and another rule may have held it", PDFs: []policy.PDF{}},
	}
	// Clean mail has our header too, but then the hold is someone else's.
	verdict := policy.Verdict(header.Verdict)
	if !slices.Contains(policy.Verdicts, verdict) || verdict == policy.Clean || verdict == policy.None {
		return message.Case()
	}
	message.Report.Verdict, message.Report.Reason = verdict, "no report was stored; the mail log has the reason"
	c := message.Case()
	c.Restored = true
	if !s.mayRepair() {
		return c
	}
	// A closed case means that the message was released since the queue was listed, or held again by hand.
	var earlier []cases.Case
	earlier, s.StoreErr = s.desk.Store.Find(ctx, cases.Filter{QueueID: m.ID})
	if s.StoreErr == nil && !slices.ContainsFunc(earlier, func(c cases.Case) bool { return s.describes(&c, m, header) }) {
		c.ID, s.StoreErr = s.desk.Store.Restore(ctx, message)
	}
	return c
}
