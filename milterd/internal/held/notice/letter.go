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
	"pdfverdict/milterd/internal/held/cases"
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

// link is the address of a page of the review site.
func (s Settings) link(page string) string { return strings.TrimSuffix(s.ReviewURL, "/") + "/" + page }

func summary(d cases.Details) string {
	text := "  Subject:   " + quote(d.Subject) + "\n"
	if files := d.Files(); files != nil {
		text += "  Files:     " + quote(strings.Join(files, ", ")) + "\n"
	}
	return text + fmt.Sprintf("  Held:      %s\n  Reference: %s on %s\n", d.HeldAt.Format(time.RFC1123Z), quote(d.QueueID), d.Host)
}

// senderText gives no reason for malicious mail: a stolen login would learn what to change.
func senderText(d cases.Details) string {
	text := "Your message has not been delivered yet. The mail server could not\n" +
		"confirm that its attachments are harmless, and holds it for review.\n\n" + summary(d)
	if !d.IsMalicious() {
		text += "  Reason:    " + quote(d.Why) + "\n"
	}
	return text + "\nYou need not send it again. If it is urgent, reply to this notice and\nquote the reference.\n"
}

func (s Settings) recipientText(d cases.Details, ticket Ticket, key []byte) string {
	text := "A message to you is held for review, because the mail server could not\n" +
		"confirm that its attachments are harmless. Its sender may be forged.\n\n" +
		"  From:      " + quote(d.Author()) + "\n" + summary(d) + "  Reason:    " + quote(d.Why) + "\n\n"
	if s.ReviewURL == "" {
		return text + "If you expect this message, reply to this notice and quote the reference.\n"
	}
	return text + "If you expect this message, you can ask for it here. The page never\nasks for a password.\n\n  " +
		s.link("request?t="+ticket.Sign(key)) + "\n\nThe link is yours alone, and works until " + time.Unix(ticket.Expires, 0).Format(time.RFC1123Z) + ".\n"
}

// maxListed keeps a list readable after a flood.
const maxListed = 100

// Digest lists the held mail of one host, given oldest first.
func (s Settings) Digest(to string, held []cases.Case) Letter {
	subject := english.Plural(len(held), "message", "") + " held on " + held[0].Host
	return s.list(to, subject, "The oldest arrived "+humanize.Time(held[0].HeldAt)+".", held)
}

// Alert lists the mail of one host that was just held or asked for.
func (s Settings) Alert(to string, news []cases.Case) Letter {
	var requested, others []cases.Case
	for _, c := range news {
		if c.Request != "" {
			requested = append(requested, c)
		} else {
			others = append(others, c)
		}
	}
	var counts []string
	if requested != nil {
		counts = append(counts, english.Plural(len(requested), "release", "")+" requested")
	}
	if others != nil {
		counts = append(counts, english.Plural(len(others), "message", "")+" newly held")
	}
	return s.list(to, strings.Join(counts, " and ")+" on "+news[0].Host, "Held mail waits until someone decides.", append(requested, others...))
}

func (s Settings) list(to, subject, remark string, held []cases.Case) Letter {
	var body strings.Builder
	fmt.Fprintf(&body, "%s. %s\n\n", subject, remark)
	body.WriteString("To decide: sudo milterd quarantine show ID, then release ID or delete ID.\n")
	if s.ReviewURL != "" {
		fmt.Fprintf(&body, "Review page: %s\n", s.ReviewURL)
	}
	for _, c := range held[:min(len(held), maxListed)] {
		fmt.Fprintf(&body, "\n%s  %s, %s\n  From:    %s\n  To:      %s\n  Subject: %s\n  Reason:  %s\n",
			quote(c.QueueID), quote(string(c.Verdict)), humanize.Time(c.HeldAt),
			quote(c.Author()), quote(strings.Join(c.Recipients, ", ")), quote(c.Subject), quote(c.Why))
		if c.Request != "" {
			fmt.Fprintf(&body, "  Request: %s\n", quote(c.Request))
		}
		if s.ReviewURL != "" && c.ID != 0 {
			fmt.Fprintf(&body, "  Case:    %s\n", s.link(fmt.Sprint("case?id=", c.ID)))
		}
	}
	if more := len(held) - maxListed; more > 0 {
		fmt.Fprintf(&body, "\n'milterd quarantine list' shows %d more.\n", more)
	}
	return s.letter(held[0].Host, to, subject, body.String())
}
