// Package notice writes the mail that tells people of held messages, and
// decides who gets it. Start with Settings.About, Settings.Alert and Settings.Digest.
//
// Text from a held message appears only in a letter's body, on one line and
// with its links defanged.
package notice

import (
	"regexp"
	"slices"
	"strings"
	"time"

	"pdfverdict/config"
	"pdfverdict/milterd/internal/held/cases"
)

// Settings say who is told, and by whom.
type Settings struct {
	From       string
	Senders    bool
	Recipients []config.DomainName
	ReviewURL  string
	// AlertTo is told of each hold. Without it, DigestTo is told of recipients' requests.
	AlertTo, DigestTo string
	// LinkLife is how long a recipient's link works.
	LinkLife time.Duration
}

// Letter is a message and its one recipient.
type Letter struct {
	To   string
	Text []byte
}

// Tells reports whether a held message calls for any notice.
func (s Settings) Tells(c cases.Case) bool {
	sender, recipients := s.audience(c)
	return sender != "" || recipients != nil
}

// About returns the notices that a held message calls for. The key signs their links.
func (s Settings) About(d cases.Details, key []byte) (letters []Letter) {
	sender, recipients := s.audience(d.Case)
	if sender != "" {
		letters = append(letters, s.letter(d.Host, sender, "Your message is held for review", senderText(d)))
	}
	for _, to := range recipients {
		ticket := Ticket{Case: d.ID, Recipient: to, Sole: len(d.Recipients) == 1, Expires: time.Now().Add(s.LinkLife).Unix()}
		letters = append(letters, s.letter(d.Host, to, "A message to you is held for review", s.recipientText(d, ticket, key)))
	}
	return letters
}

// audience is nobody for a bounce or a notice, so no loop can start.
func (s Settings) audience(c cases.Case) (sender string, recipients []string) {
	if c.QueueSender == "" {
		return "", nil
	}
	if to := author(c); s.Senders && to != "" && isMailbox(to) {
		sender = to
	}
	// Telling people of malware only invites them to ask for it.
	if c.IsMalicious() {
		return sender, nil
	}
	for _, to := range slices.Compact(slices.Sorted(slices.Values(c.Recipients))) {
		if slices.Contains(s.Recipients, config.DomainOf(to)) && isMailbox(to) {
			recipients = append(recipients, to)
		}
	}
	return sender, recipients
}

// author returns the address of whoever logged in, or "" if nobody did. A
// login does not stop its user from naming a stranger as the sender, so the
// sender counts only if it bears the login's name.
func author(c cases.Case) string {
	local, _, _ := strings.Cut(c.Sender, "@")
	if c.Login != "" && strings.EqualFold(c.Login, local) {
		return c.Sender
	}
	return c.Login
}

// isMailbox refuses what sendmail might take for an option, a file, a program,
// a route or a list of addresses.
func isMailbox(address string) bool {
	const letters = `\pL\pN\pM`
	matched, _ := regexp.MatchString(`^[`+letters+`_][`+letters+`_.+='&-]*(@[`+letters+`][`+letters+`.-]*)?$`, address)
	return matched && len(address) <= 254
}
