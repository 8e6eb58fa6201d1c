// Package cases keeps a case for each held message: what it is, why it was
// held and who decided what. The mail itself stays in the MTA's hold queue. The store
// also has the cases of monitor_only, and the daemons' counts of all mail.
//
// Start with New and Store.Record. One set of queries serves SQLite and
// PostgreSQL.
package cases

import (
	"strings"
	"time"
	"unicode"

	"pdfverdict/milterd/internal/policy"
)

// ID names a case. IDs grow with time, on every host.
type ID int64

// State says where a case's message is.
type State string

// The states. Gone is for mail that left the hold queue by other means.
// Monitored mail never was in it: monitor_only had it delivered.
const (
	Held      State = "held"
	Released  State = "released"
	Deleted   State = "deleted"
	Gone      State = "gone"
	Monitored State = "monitored"
)

// States lists them all.
var States = []State{Held, Released, Deleted, Gone, Monitored}

// Decision is what is to happen to a held message. It is empty until someone decides.
type Decision string

// The decisions. Keep is only ever ordered: it withdraws one of the others.
const (
	Release Decision = "release"
	Delete  Decision = "delete"
	Keep    Decision = "keep"
)

// Final reports whether the decision takes a message out of the hold queue.
func (d Decision) Final() bool { return d == Release || d == Delete }

// Outcome is the state of a message once the decision is carried out.
func (d Decision) Outcome() State {
	if d == Release {
		return Released
	}
	return Deleted
}

// Label is what a person says of a message's PDFs. It may be empty.
type Label string

// The labels. NoLabel is only ever ordered: it removes one of the others.
const (
	Benign    Label = "benign"
	Malicious Label = "malicious"
	NoLabel   Label = "none"
)

// Case is the summary of a held message. Store.Details has the rest.
type Case struct {
	ID      ID
	Host    string
	QueueID string
	HeldAt  time.Time

	Client string
	Login  string
	Sender string
	// QueueSender differs from Sender where the MTA rewrote the address.
	QueueSender string
	Recipients  []string
	MessageID   string
	Subject     string
	// From is the header field, which the sender may have filled with anything.
	From string

	Verdict policy.Verdict
	Reason  string
	// Why is the reason as a sentence.
	Why string
	// PassesAt lists the values of min_agreement that would have let the message
	// through. It is stored for CountLabels, and not read back.
	PassesAt []string
	// Restored marks a case that was made later, from the queue file. It proves
	// that we judged the message, but not that the hold is ours.
	Restored bool

	State     State
	Decision  Decision
	DecidedBy string
	Label     Label
	// Revision grows with each order on the case, and when it closes.
	Revision int64
	// Claimed says that a host is carrying the decision out.
	Claimed bool
	// Notified says that the notices about this message have been dealt with.
	Notified bool
	// Request is the latest recipient's request for release, with their address.
	Request string
	// AlertedAt is the second at which the operator was told, or zero.
	AlertedAt int64
}

// Status is the state for a person, who also wants to know of a pending decision.
func (c Case) Status() string {
	if c.State == Held && c.Decision != "" {
		return string(c.Decision) + " pending"
	}
	return string(c.State)
}

// Author names the sender for a recipient. It has the envelope's address too,
// unless the From field has the same.
func (c Case) Author() string {
	switch {
	case c.From == "":
		return c.Sender
	case c.Sender == "" || strings.EqualFold(c.From, c.Sender) || strings.HasSuffix(strings.ToLower(c.From), "<"+strings.ToLower(c.Sender)+">"):
		return c.From
	}
	return c.From + ", sent by " + c.Sender
}

// IsMalicious reports whether we or a person have called the message so.
func (c Case) IsMalicious() bool { return c.Verdict == policy.Malicious || c.Label == Malicious }

// Plain makes text from a message safe to show on one line: it can no longer
// move a terminal's cursor, start a header or reverse the writing direction.
func Plain(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r >= ' ' && r <= '~':
			return r
		case unicode.IsSpace(r):
			return ' '
		case unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r):
			return unicode.ReplacementChar
		}
		return r
	}, text)
}

// Clip is Plain, cut to a number of characters.
func Clip(text string, length int) string {
	text = Plain(text)
	for i := range text {
		if length--; length < 0 {
			return text[:i] + "..."
		}
	}
	return text
}
