package notice_test

import (
	"bytes"
	"io"
	"mime/quotedprintable"
	"net/mail"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"pdfverdict/config"
	"pdfverdict/milterd/internal/held/cases"
	"pdfverdict/milterd/internal/held/notice"
	"pdfverdict/milterd/internal/policy"
)

func TestWhoIsTold(t *testing.T) {
	settings := notice.Settings{From: "postmaster", Senders: true, Recipients: []config.DomainName{"example.com"}}
	for _, test := range []struct {
		login, sender, recipients string
		verdict                   policy.Verdict
		want                      string
	}{
		{"", "forged@example.org", "out@example.net", policy.Uncertain, ""},
		{"ann", "Ann@example.org", "", policy.Malicious, "Ann@example.org"},
		{"ann@example.org", "ann@example.org", "", policy.Uncertain, "ann@example.org"},
		{"ann@example.org", "stranger@example.net", "", policy.Uncertain, "ann@example.org"},
		{"ann", "stranger@example.net", "", policy.Uncertain, "ann"},
		{"ann", "", "bob@example.com", policy.Uncertain, ""},
		{"", "x@example.org", "bob@example.com out@example.net bob@example.com", policy.Uncertain, "bob@example.com"},
		{"", "x@example.org", "bob@example.com", policy.Malicious, ""},
		{"-oQ/tmp", "x@example.org", "|id@example.com a%b@example.com", policy.Uncertain, ""},
		{"/etc/passwd", "x@example.org", "", policy.Uncertain, ""},
		{"a,b", "x@example.org", "", policy.Uncertain, ""},
		{"ann\n", "x@example.org", "", policy.Uncertain, ""},
	} {
		var told []string
		for _, letter := range settings.About(cases.Details{Case: cases.Case{
			Login: test.login, Sender: test.sender, QueueSender: test.sender, Recipients: strings.Fields(test.recipients), Verdict: test.verdict,
		}}, nil) {
			told = append(told, letter.To)
		}
		if !slices.Equal(told, strings.Fields(test.want)) {
			t.Errorf("%+v tells %q", test, told)
		}
	}
	if (notice.Settings{}).Tells(cases.Case{Login: "ann", QueueSender: "ann@example.org"}) {
		t.Error("with notices off, the sender is told")
	}
}

func TestMessageTextStaysText(t *testing.T) {
	c := cases.Case{
		Host: "mx1", QueueID: "AAAAAA", HeldAt: time.Now(), Login: "ann", QueueSender: "ann@example.org",
		Subject: "Grüße\r\nBcc: eve@example.net\n.\n%PDF-1.7 https://evil.example/x",
	}
	settings := notice.Settings{From: "postmaster", Senders: true}
	digest := settings.Digest("postmaster", slices.Repeat([]cases.Case{c}, 103))
	for _, letter := range append(settings.About(cases.Details{Case: c}, nil), digest) {
		parsed, err := mail.ReadMessage(bytes.NewReader(letter.Text))
		if err != nil {
			t.Fatal(err)
		}
		body, _ := io.ReadAll(quotedprintable.NewReader(parsed.Body))
		if parsed.Header.Get("Bcc") != "" || parsed.Header.Get("Auto-Submitted") == "" || !bytes.Contains(body, []byte("Grüße  Bcc")) ||
			bytes.Contains(body, []byte("%PDF")) || bytes.Contains(body, []byte("https://")) {
			t.Errorf("unsafe letter:\n%s", letter.Text)
		}
	}
	for _, want := range []string{"Subject: 103 messages held on mx1\n", "<postmaster@mx1>", "shows 3 more"} {
		if !bytes.Contains(digest.Text, []byte(want)) {
			t.Errorf("the digest lacks %q", want)
		}
	}
}

func bodyOf(t *testing.T, letter notice.Letter, parts ...string) string {
	t.Helper()
	_, encoded, _ := bytes.Cut(letter.Text, []byte("\n\n"))
	body, _ := io.ReadAll(quotedprintable.NewReader(bytes.NewReader(encoded)))
	for _, part := range parts {
		if !bytes.Contains(body, []byte(part)) {
			t.Errorf("no %q in:\n%s", part, body)
		}
	}
	return string(body)
}

func TestLettersLinkToTheirCases(t *testing.T) {
	settings := notice.Settings{Recipients: []config.DomainName{"example.com"}, ReviewURL: "https://mx.example.com/held", LinkLife: time.Hour}
	d := cases.Details{
		Case: cases.Case{
			ID: 7, Host: "mx1", From: "Ann <ann@example.org>", Sender: "list@example.net", QueueSender: "list@example.net",
			Recipients: []string{"bob@example.com", "eve@example.com"}, Subject: "Invoice", Why: "The PDF has a script.",
		},
		Report: policy.Report{PDFs: []policy.PDF{{Name: "bill.pdf", Inside: []string{"all.zip"}}}},
	}
	key := []byte("key")
	body := bodyOf(t, settings.About(d, key)[0], "Ann <ann@example.org>, sent by list@example.net", "Invoice", "bill.pdf in all.zip", d.Why)
	signed := regexp.MustCompile(`https://mx.example.com/held/request\?t=(\S+)`).FindStringSubmatch(body)[1]
	ticket, err := notice.ReadTicket(key, signed, time.Now())
	if err != nil || ticket.Case != 7 || ticket.Recipient != "bob@example.com" || ticket.Sole || strings.Contains(body, "eve@") {
		t.Errorf("the ticket is %+v (%v) in:\n%s", ticket, err, body)
	}
	if _, err := notice.ReadTicket(key, signed, time.Now().Add(time.Hour)); err == nil {
		t.Error("the link outlives its time")
	}

	wanted := d.Case
	wanted.Request = "bob@example.com asked for release"
	const link = "https://mx.example.com/held/case?id=7\n"
	bodyOf(t, settings.Digest("root", []cases.Case{d.Case}), link, d.Why)
	bodyOf(t, settings.Alert("root", []cases.Case{d.Case, d.Case, wanted}), link, wanted.Request, "1 release requested and 2 messages newly held on mx1")
}
