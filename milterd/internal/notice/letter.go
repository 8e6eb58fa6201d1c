package notice

import (
	"bytes"
	"crypto/rand"
	"fmt"
	"mime/quotedprintable"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"

	"pdfverdict/features/link"
	"pdfverdict/milterd/internal/cases"
)

func (s Settings) letter(host, to, subject, body string) Letter {
	qualified := func(address string) string {
		if !strings.Contains(address, "@") {
			address += "@" + host
		}
		return cases.Plain(address)
	}
	var text bytes.Buffer
	fmt.Fprintf(&text, "From: pdfverdict <%s>\nTo: <%s>\nSubject: %s\nDate: %s\nMessage-ID: <%s>\n",
		qualified(s.From), qualified(to), cases.Plain(subject), time.Now().Format(time.RFC1123Z), qualified(rand.Text()))
	text.WriteString("Auto-Submitted: auto-generated\nX-Auto-Response-Suppress: All\nMIME-Version: 1.0\n" +
		"Content-Type: text/plain; charset=utf-8\nContent-Transfer-Encoding: quoted-printable\n\n")
	encoder := quotedprintable.NewWriter(&text)
	_, _ = encoder.Write([]byte(body)) // a buffer takes all
	encoder.Close()
	return Letter{to, bytes.ReplaceAll(text.Bytes(), []byte("\r\n"), []byte("\n"))}
}

// quote also breaks up a PDF's signature, or a subject could get the digest itself held.
func quote(text string) string {
	return strings.ReplaceAll(link.Defang(cases.Clip(text, 300)), "%PDF", "% PDF")
}

func summary(c cases.Case) string {
	return fmt.Sprintf("  Subject:   %s\n  Held:      %s\n  Reference: %s on %s\n",
		quote(c.Subject), c.HeldAt.Format(time.RFC1123Z), quote(c.QueueID), c.Host)
}

func senderText(c cases.Case) string {
	return "Your message has not been delivered yet. The mail server could not\n" +
		"confirm that its attachments are harmless, and holds it for review.\n\n" + summary(c) +
		"\nYou need not send it again. If it is urgent, reply to this notice and\nquote the reference.\n"
}

func recipientText(c cases.Case) string {
	return "A message to you is held for review, because the mail server could not\n" +
		"confirm that its attachments are harmless. Its sender may be forged.\n\n" +
		"  From:      " + quote(c.Sender) + "\n" + summary(c) +
		"\nIf you expect this message, reply to this notice and quote the reference.\n"
}

// maxListed keeps a digest readable after a flood.
const maxListed = 100

// Digest lists the held mail of one host, given oldest first.
func (s Settings) Digest(to string, held []cases.Case) Letter {
	oldest := held[0]
	count := english.Plural(len(held), "message", "") + " held on " + oldest.Host
	var body strings.Builder
	fmt.Fprintf(&body, "%s. The oldest arrived %s.\n\n", count, humanize.Time(oldest.HeldAt))
	body.WriteString("To decide: sudo milterd quarantine show ID, then release ID or delete ID.\n")
	if s.ReviewURL != "" {
		fmt.Fprintf(&body, "Review page: %s\n", s.ReviewURL)
	}
	for _, c := range held[:min(len(held), maxListed)] {
		fmt.Fprintf(&body, "\n%s  %s, %s\n  From:    %s\n  To:      %s\n  Subject: %s\n  Reason:  %s\n",
			quote(c.QueueID), quote(string(c.Verdict)), humanize.Time(c.HeldAt),
			quote(c.Sender), quote(strings.Join(c.Recipients, ", ")), quote(c.Subject), quote(c.Why))
	}
	if more := len(held) - maxListed; more > 0 {
		fmt.Fprintf(&body, "\n'milterd quarantine list' shows %d more.\n", more)
	}
	return s.letter(oldest.Host, to, count, body.String())
}
