package report

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"pdfverdict/config"
	"pdfverdict/milterd/internal/held/cases"
)

// Outcome is what happened to a message when it was judged.
type Outcome string

// The outcomes. Monitored mail was delivered only because of monitor_only.
// Flagged mail was reported to a client of the clamd protocol, which decides for itself.
const (
	Delivered Outcome = "delivered"
	Held      Outcome = "held"
	Refused   Outcome = "refused"
	Flagged   Outcome = "flagged"
	Monitored Outcome = "monitored"
)

var outcomes = []Outcome{Delivered, Held, Refused, Flagged, Monitored}

// OutcomeOf takes the action that the policy asked for and the one that was
// taken, and whether the message came from an MTA with a hold queue.
func OutcomeOf(asked, taken config.Action, queued bool) Outcome {
	switch {
	case asked == config.Accept:
		return Delivered
	case taken == config.Accept:
		return Monitored
	case !queued:
		return Flagged
	case taken == config.Quarantine:
		return Held
	}
	return Refused
}

// What messages are counted by. These words are in the store.
const (
	kindMessage   cases.Kind = "message"    // the verdict and the outcome, as in "clean delivered"
	kindReason    cases.Kind = "reason"     // the id of the policy.Cause
	kindSender    cases.Kind = "sender"     // the envelope's sender
	kindStoppedAt cases.Kind = "stopped at" // each of the agreements that would stop the message
)

// counters returns those that a message adds to. Most mail has only one.
func counters(m cases.Message, outcome Outcome) []cases.Counter {
	base := cases.NewCounter(cmp.Or(m.HeldAt, time.Now()), m.Envelope.Recipients)
	list := []cases.Counter{base.Named(kindMessage, string(m.Report.Verdict)+" "+string(outcome))}
	for _, agreement := range agreements {
		if name := agreementName(agreement); !slices.Contains(m.PassesAt, name) {
			list = append(list, base.Named(kindStoppedAt, name))
		}
	}
	if outcome == Delivered {
		return list
	}
	list = append(list, base.Named(kindReason, cmp.Or(m.Report.Cause.ID, string(m.Report.Verdict))))
	if m.Envelope.FromMTA() { // without an envelope, an empty sender is no bounce
		list = append(list, base.Named(kindSender, cmp.Or(strings.ToLower(m.Envelope.Sender), "<>")))
	}
	return list
}
