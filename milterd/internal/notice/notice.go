// Package notice writes the mail that tells people of held messages, and
// decides who gets it. Start with Settings.About and Settings.Digest.
//
// Text from a held message appears only in a letter's body, on one line and
// with its links defanged.
package notice

import (
	"regexp"
	"slices"
	"strings"

	"pdfverdict/config"
	"pdfverdict/milterd/internal/cases"
)

// Settings say who is told, and by whom.
type Settings struct {
	From       string
	Senders    bool
	Recipients []config.DomainName
	ReviewURL  string
}

// Letter is a message and its one recipient.
type Letter struct {
	To   string
	Text []byte
}

// About returns the notices that a held message calls for. Nothing is said
// about a bounce or a notice, so no loop can start.
func (s Settings) About(c cases.Case) (letters []Letter) {
	if c.QueueSender == "" {
		return nil
	}
	if to := author(c); s.Senders && isMailbox(to) {
		letters = append(letters, s.letter(c.Host, to, "Your message is held for review", senderText(c)))
	}
	// Telling people of malware only invites them to ask for it.
	if c.IsMalicious() {
		return letters
	}
	for _, to := range slices.Compact(slices.Sorted(slices.Values(c.Recipients))) {
		if slices.Contains(s.Recipients, config.DomainOf(to)) && isMailbox(to) {
			letters = append(letters, s.letter(c.Host, to, "A message to you is held for review", recipientText(c)))
		}
	}
	return letters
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
