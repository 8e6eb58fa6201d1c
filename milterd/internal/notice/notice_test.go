package notice_test

import (
	"bytes"
	"io"
	"mime/quotedprintable"
	"net/mail"
	"slices"
	"strings"
	"testing"
	"time"

	"pdfverdict/config"
	"pdfverdict/milterd/internal/cases"
	"pdfverdict/milterd/internal/notice"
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
		for _, letter := range settings.About(cases.Case{
			Login: test.login, Sender: test.sender, QueueSender: test.sender, Recipients: strings.Fields(test.recipients), Verdict: test.verdict,
		}) {
			told = append(told, letter.To)
		}
		if !slices.Equal(told, strings.Fields(test.want)) {
			t.Errorf("%+v tells %q", test, told)
		}
	}
	if told := (notice.Settings{}).About(cases.Case{Login: "ann", QueueSender: "ann@example.org"}); told != nil {
		t.Errorf("with notices off, %s is told", told[0].To)
	}
}

func TestMessageTextStaysText(t *testing.T) {
	c := cases.Case{
		Host: "mx1", QueueID: "AAAAAA", HeldAt: time.Now(), Login: "ann", QueueSender: "ann@example.org",
		Subject: "Grüße\r\nBcc: eve@example.net\n.\n%PDF-1.7 https://evil.example/x",
	}
	settings := notice.Settings{From: "postmaster", Senders: true}
	digest := settings.Digest("postmaster", slices.Repeat([]cases.Case{c}, 103))
	for _, letter := range append(settings.About(c), digest) {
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
