package engine

import (
	"bytes"
	"net/mail"
	"time"

	"pdfverdict/milterd/internal/policy"
	"pdfverdict/mime"
)

// Heading is what lets a person find a message. It is empty for any other file.
// Its text comes from the sender. Passwords that opened an attachment are masked in it.
type Heading struct {
	From    string    `json:"from,omitempty"`
	Subject string    `json:"subject,omitempty"`
	Date    time.Time `json:"date,omitzero"`
	// GUID is Dovecot's name for a message of an sdbox or mdbox.
	GUID string `json:"guid,omitempty"`
}

func headingOf(it item, report policy.Report) Heading {
	const longestHeader = 256 << 10
	header := it.input.Data[:min(len(it.input.Data), longestHeader)]
	if !it.input.Message && !startsMail(header) {
		return Heading{GUID: it.guid}
	}
	for _, end := range []string{"\n\n", "\n\r\n"} { // the body is for the sandboxed workers
		if at := bytes.Index(header, []byte(end)); at >= 0 {
			header = header[:at+len(end)]
		}
	}
	cover := mime.ReadCover(header)
	heading := Heading{From: report.Mask(cover.From), Subject: report.Mask(cover.Subject), GUID: it.guid}
	if date, err := mail.ParseDate(cover.Date); err == nil && isValidInJSON(date) {
		heading.Date = date
	}
	return heading
}

// isValidInJSON keeps a zone such as +2400 from ending a scan.
func isValidInJSON(date time.Time) bool {
	_, err := date.MarshalJSON()
	return err == nil
}
