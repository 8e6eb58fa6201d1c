package link

import (
	"net/url"
	"strings"
	"testing"

	"pdfverdict/features/address"
)

func TestEveryHopIsJudged(t *testing.T) {
	rules := NewRules([]string{"evil.example", "google.de"}, []string{"good.example"}, nil)
	for want, urls := range map[string][]string{
		"blocked": {
			"https://google.de/url?q=https://a.example", "https://google.com/url?q=https://good.example&url=https://evil.example",
			"https://google.com/url?q=" + url.QueryEscape("https://evil.example/?u=https://good.example"), "https://good.example/out?to=https://evil.example",
		},
		"look-alike": {
			"https://urldefense.com/v3/__https://paypal.com.refund.example/login__;!!a!b$", "https://click.example/?u=https%3A%2F%2Fpaypa1.example",
			"https://paypa1.example/?u=https://good.example", "https://google.tk/url?q=https://good.example",
		},
		"payload":           {"https://urldefense.proofpoint.com/v2/url?u=https-3A__files.example_view.vbs&d=a", "https://click.example/https://files.example/a.hta"},
		"active-scheme":     {"https://eu.safelinks.protection.outlook.com/?url=javascript%3Aalert(1)"},
		"ip lure recipient": {"https://click.example/?e=" + victim + "&u=http://203.0.113.7/"},
		"recipient":         {"https://click.example/?u=" + url.QueryEscape("https://a.example/?e="+victim)},
		"nested":            {strings.Repeat("https://a.example/", 14)},
	} {
		for _, url := range urls {
			if got := ids(rules.Judge([]Link{{URL: url}}, 1, []string{victim})); got != want {
				t.Errorf("%s raises %q, want %q", url, got, want)
			}
		}
	}
}

func TestMentionedSitesDoNotPadALure(t *testing.T) {
	expect(t, map[string][]string{"payload": {"https://files.example/setup.exe?a=https://a.example&b=https://b.example&c=https://c.example"}})
}

func TestPagesNamedLikePrograms(t *testing.T) {
	const base = "https://developer.example/"
	expect(t, map[string][]string{
		"":         {base + "docs/Glossary/Node.js", base + "what-is-vue.js"},
		"download": {base + "wiki/Cmd.exe", base + "topics/Marko.js"},
		"payload":  {base + "wiki/invoice.js", base + "wiki/a.hta", base + "docs/setup.exe", base + "scan.pdf.js", base + "invoice-node.js", base + "node.js?file=a.vbs"},
	})
}

func TestPrintedAddresses(t *testing.T) {
	rules := NewRules([]string{"evil.example"}, nil, nil)
	for name, c := range map[string]struct {
		want    string
		pages   int
		printed string
	}{
		"blocked anywhere":      {"blocked", 50, "a.example b.example evil.example"},
		"look-alike":            {"look-alike", 1, "paypal-login.example/a"},
		"twin":                  {"look-alike", 1, "www.paypa1.example"},
		"script":                {"payload", 1, "https://files.example/a.hta"},
		"examples in a manual":  {"", 30, "http://0xcb007107/a https://www.bank.example@a.example/"},
		"list of false sites":   {"", 1, "paypal-login.example usps.tk dhl-verify.example"},
		"fraud warning":         {"", 1, "paypal-login.example www.paypal.com"},
		"slip of OCR":           {"", 1, "www.rnicrosoft.com"},
		"installer":             {"", 1, "https://files.example/setup.exe"},
		"weak signals together": {"", 1, "http://203.0.113.7/a.zip?" + victim},
	} {
		var links []Link
		for url := range strings.FieldsSeq(c.printed) {
			links = append(links, Link{URL: url, Printed: true})
		}
		if got := ids(rules.Judge(links, c.pages, []string{victim})); got != c.want {
			t.Errorf("%s raises %q, want %q", name, got, c.want)
		}
	}
	links := []Link{{URL: "https://bit.ly/a", Printed: true}, {URL: "a.example", Printed: true}, {URL: "b.example", Printed: true}, {URL: "https://bit.ly/a"}}
	if got := judge(1, links...); got != "shortened" {
		t.Errorf("a link that is also printed, among small print, raises %q", got)
	}
}

func TestWhereAnyonePublishes(t *testing.T) {
	for want, urls := range map[bool][]string{
		true: {
			"docs.google.com/forms/a", "forms.office.com/r/a", "acme-my.sharepoint.com/a", "a.s3.eu-west-1.amazonaws.com", "s3.amazonaws.com/a",
			"jane.github.io", "a.pages.dev", "gateway.example/ipfs/a",
		},
		false: {"www.google.com", "login.microsoftonline.com", "shop.co.uk", "a.shop.example", "tax.service.gov.uk", "203.0.113.7/a"},
	} {
		for _, url := range urls {
			if got := AnyonePublishes(address.Parse(url)); got != want {
				t.Errorf("AnyonePublishes(%s) = %v", url, got)
			}
		}
	}
}

func TestInstitutions(t *testing.T) {
	for host, want := range map[string]bool{"cs.mit.edu": true, "tax.service.gov.uk": true, "u-tokyo.ac.jp": true, "a.gov.com": false, "a.go.de": false, "gov.example": false} {
		if got := Institutional(address.ParseHost(host)); got != want {
			t.Errorf("Institutional(%s) = %v", host, got)
		}
	}
}
