package dkim

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"pdfverdict/config"
	"pdfverdict/milterd/internal/dkim/dkimtest"
)

const message = "From: Ann <Ann@partner.example>\r\nSubject:\r\n\tthe  contract \r\n\r\nHere it is.\r\n\r\n"

func start(t testing.TB) (*dkimtest.Server, *Verifier) {
	dns := dkimtest.Start(t)
	return dns, NewVerifier(config.DKIM{Resolver: config.HostPort(dns.Address), Time: config.Duration(time.Minute)})
}

func TestWhatProvesAnAuthor(t *testing.T) {
	dns, verifier := start(t)
	sign := func(text, domain string) string { return string(dns.Sign([]byte(text), domain, "simple")) }
	signed := sign(message, "partner.example")
	change := func(old, with string) string { return strings.Replace(signed, old, with, 1) }
	const proven = "proves the From address ann@partner.example"
	for name, c := range map[string]struct {
		message, want string
		lookUps       int
	}{
		"simple":               {signed, proven, 1},
		"relaxed":              {string(dns.Sign([]byte(message), "partner.example", "relaxed")), proven, 1},
		"saved with LF":        {"From ann Mon Jan  4 10:00:00 2027\n" + strings.ReplaceAll(signed, "\r\n", "\n"), proven, 1},
		"a long body":          {sign(message+strings.Repeat("text \r\n", 20000)+strings.Repeat("\r\n", 99999)+".\r\n", "partner.example"), proven, 1},
		"by a subdomain":       {sign(message, "mail.partner.example"), proven, 1},
		"below a provider's":   {sign(signed, "provider.example"), proven, 1},
		"below a broken one":   {"DKIM-Signature: v=1; d=partner.example\r\n" + signed, proven, 1},
		"unsigned":             {"Authentication-Results: mx; dkim=pass header.d=partner.example\r\n" + message, "no DKIM signature", 0},
		"by a stranger":        {sign(message, "evilpartner.example"), "signed by evilpartner.example, and not", 0},
		"by a neighbour":       {sign(strings.Replace(message, "partner.example", "a.github.io", 1), "b.github.io"), "and not by", 0},
		"by another customer":  {sign(strings.Replace(message, "partner.example", "a.provider.example", 1), "b.provider.example"), "and not by", 0},
		"a second From":        {"from : boss@partner.example\r\n" + signed, "exactly one From", 0},
		"two addresses":        {sign(strings.Replace(message, ">", ">, eve@partner.example", 1), "partner.example"), "exactly one From", 0},
		"another From":         {change("Ann@", "Boss@"), "header field was changed", 1},
		"From is not signed":   {change("h=From:", "h="), "From field not signed", 0},
		"a part of the body":   {change("v=1;", "v=1; l=13;"), "whole body", 1},
		"no key":               {change("s=test", "s=old"), "no key", 1},
		"a list's footer":      {"List-Id: <talk.example>\r\n" + signed + "-- \r\nUnsubscribe\r\n", "body is not the one that was signed. It came through a mailing list", 1},
		"a list's own address": {sign("List-Post: <mailto:ann@partner.example>\r\n"+message, "partner.example"), "mailing list's", 0},
		"rspamd's subject":     {change("Subject:\r\n", "Subject: *** SPAM ***\r\n"), "It passed rspamd", 1},
		"many signatures":      {strings.Repeat(strings.TrimSuffix(change("s=test", "s=old"), message), 50) + message, "no key", maxSignatures},
		"too many fields":      {strings.Repeat("A: b\r\n", maxFields) + signed, "too long", 0},
		"not a message":        {"%PDF-1.7\n", "malformed", 0},
	} {
		got := verifier.Verify(t.Context(), ReadClaim([]byte(c.message)))
		if !strings.Contains(got.Sentence(), c.want) || got.Proves() != (c.want == proven) || got.Undecided {
			t.Errorf("%s: got %+v, want %q", name, got, c.want)
		}
		if asked := dns.Asked(); len(asked) != c.lookUps {
			t.Errorf("%s: DNS was asked for %q", name, asked)
		}
	}
}

func TestTroubleWithDNSDecidesNothing(t *testing.T) {
	dns, verifier := start(t)
	verifier.patience = 50 * time.Millisecond
	for _, state := range []dkimtest.State{dkimtest.Failing, dkimtest.Silent} {
		dns.Become(state)
		if got := verifier.Verify(t.Context(), ReadClaim(dns.Sign([]byte(message), "partner.example", "relaxed"))); got.Proves() || !got.Undecided {
			t.Errorf("in state %d: %+v", state, got)
		}
	}
}

func FuzzVerify(f *testing.F) {
	dns, verifier := start(f)
	f.Add(dns.Sign([]byte(message), "partner.example", "relaxed"))
	f.Fuzz(func(t *testing.T, data []byte) {
		got := verifier.Verify(t.Context(), ReadClaim(data))
		if dns.Asked(); got.Sentence() == "" || got.Proves() && got.From != "ann@partner.example" {
			t.Errorf("got %+v", got)
		}
	})
}

func BenchmarkVerify(b *testing.B) {
	dns, verifier := start(b)
	for name, line := range map[string]string{"base64": strings.Repeat("A", 76) + "\r\n", "blank lines": "\r\n"} {
		for _, size := range []int{100 << 10, 20 << 20} {
			// The body need not be the signed one to be hashed.
			data := append(dns.Sign([]byte(message), "partner.example", "simple"), strings.Repeat(line, size/len(line))...)
			b.Run(fmt.Sprint(name, "/", size), func(b *testing.B) {
				for b.SetBytes(int64(size)); b.Loop(); {
					verifier.Verify(b.Context(), ReadClaim(data))
				}
			})
		}
	}
}
