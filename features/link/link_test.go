package link

import (
	"encoding/base64"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"
	"testing"

	"pdfverdict/features/finding"
)

const victim = "ann.lee@northwind.example"

func ids(found []finding.Finding) string {
	var names []string
	for _, f := range found {
		names = append(names, strings.TrimPrefix(f.ID, "link-"))
	}
	slices.Sort(names)
	return strings.Join(slices.Compact(names), " ")
}

func judge(pages int, links ...Link) string {
	var none *Rules
	return ids(none.Judge(links, pages, []string{"<" + victim + ">"}))
}

// expect takes the URLs under the findings that each raises alone on a page.
func expect(t *testing.T, cases map[string][]string) {
	t.Helper()
	for want, urls := range cases {
		for _, url := range urls {
			if got := judge(1, Link{URL: url}); got != want {
				t.Errorf("%q raises %q, want %q", url, got, want)
			}
		}
	}
}

func TestOrdinaryLinksRaiseNothing(t *testing.T) {
	expect(t, map[string][]string{"": {
		"", "#page=2", "terms.pdf", "../annex/b.pdf", "index.php", "lookup:EXPL01", "tel:+1 555 0100",
		"mailto:" + victim, "mailto:billing@shop.example?cc=" + victim, "zoommtg://zoom.example/join?confno=1",
		"https://pay.shop.example/invoice/1042?token=Zm9vYmFyYmF6", "www.shop.example/terms", "https://shop.example/a%zz",
		"https://eu.docusign.net/Signing/EmailStart.aspx?a=1", "https://social.example/@jane", "http://localhost:3000/",
	}})
}

func TestRecipientInALink(t *testing.T) {
	const base = "https://news.example/u"
	std := base64.StdEncoding.EncodeToString
	expect(t, map[string][]string{
		"recipient": {
			base + "?e=" + victim, base + "/" + strings.ToUpper(victim), base + "#" + victim, base + "#M" + victim,
			base + "?e=ann.lee%40northwind.example", base + "?next=%2Fa%3Fe%3Dann.lee%2540northwind%252Eexample",
			base + "#" + std([]byte(victim)), base + "/" + std([]byte("Ann.Lee@Northwind.example")) + "/x",
			base + "?d=" + std([]byte("e=ann.lee%40northwind.example")), base + "?h=f" + hex.EncodeToString([]byte(victim)),
		},
		"": {base + "?e=joann.lee@northwind.example", base + "?e=" + victim + ".au", base + "?e=bob@northwind.example"},
	})
}

func TestRecipientInACode(t *testing.T) {
	for url, want := range map[string]string{
		"https://buy.stripe.com/a1?prefilled_email=":              "recipient",
		"https://northwind.example/card?user=":                    "recipient",
		"https://bakery.example/?e=":                              "qr-recipient",
		"https://buy.stripe.com/a1#":                              "qr-recipient",
		"https://northwind.example/out?to=https://b.example/x&e=": "qr-recipient",
		"https://forms.office.com/r/a1?e=":                        "qr-recipient",
	} {
		if got := judge(1, Link{URL: url + victim, QR: true}); got != want {
			t.Errorf("%s raises %q, want %q", url, got, want)
		}
	}
	var none *Rules
	code := []Link{{URL: "https://bakery.example/?e=" + victim, QR: true}}
	if got := ids(none.Judge(code, 1, []string{victim, "me@bakery.example"})); got != "qr-recipient" {
		t.Errorf("with the site's owner among the recipients, it raises %q", got)
	}
}

func TestBase64AtEveryAlignment(t *testing.T) {
	for _, encoding := range []*base64.Encoding{base64.StdEncoding, base64.RawURLEncoding} {
		for n := range 4 * 3 * 3 * 4 {
			before, after := strings.Repeat("\xff", n%3), strings.Repeat("\xfb", n/3%3)
			url := "https://a.example/#" + "xyz"[:n/9%4] + encoding.EncodeToString([]byte(before+victim+after)) + "uvw"[:n/36]
			if got := judge(1, Link{URL: url}); got != "recipient" {
				t.Errorf("%s raises %q", url, got)
			}
		}
	}
}

func TestTaggedRecipientMatchesItsMailbox(t *testing.T) {
	found := NewRules(nil, nil, nil).Judge([]Link{{URL: "https://a.example/#ann@b.example"}}, 1, []string{"", "postmaster", "ann+shop@b.example"})
	if got := ids(found); got != "recipient" {
		t.Errorf("got %q", got)
	}
}

func TestHostsThatAreAddresses(t *testing.T) {
	expect(t, map[string][]string{
		"ip": {"http://203.0.113.7/", "https://203.0.113.7.:8443/a", "http://[2001:db8::1]:80/", "203.0.113.7/a", "http://5550100", "http://4.2.1", `http:\\203.0.113.7\a`},
		"disguised-ip": {
			"http://3405803783/", "http://0xCB007107/", "http://0313.0.0161.07/", "http://203.0.28935/", "http://0xcb.28935/",
			"http://%32%30%33.0.113.7/", "http://２０３。０。１１３。７/", "http://[::ffff:cb00:7107]/", "http://203.0x.113.7/",
		},
		"": {"http://192.168.1.1/", "http://127.0.0.1:8080/", "http://[fe80::1]/", "http://203.0.113.256/", "http://1.2.3.4.5/"},
	})
}

func TestUserInfo(t *testing.T) {
	expect(t, map[string][]string{
		"false-host": {
			"https://www.bank.example@evil.example/", "https://bank.com:443@evil.example/", "https://paypal.de@evil.example",
			"https://bank.de%2Flogin@evil.example", "https://files.test\u2215a\u2215@evil.example", "https://my.bank.de@evil.example",
		},
		"user-info": {"https://guest:guest@demo.example/", "https://x@demo.example/a"},
		"":          {"http://jane.green@shop.example", "ftp://anonymous@files.example/a.txt", `https://shop.example\@other.example`},
	})
}

func TestLookAlikeHosts(t *testing.T) {
	expect(t, map[string][]string{
		"look-alike": {
			"https://paypa1.example", "https://rnicrosoft.example", "https://login.micros0ft-mail.example", "https://pàypal.example",
			"https://xn--pypal-4ve.example", "https://xn--80ak6aa92e.example", "https://bаnk.example", "https://paypal-login.example",
			"https://www.paypal.com.evil.example", "https://paypal.com-id7.example", "https://northwind.example.evil.test", "https://n0rthwind.example",
		},
		"similar-host": {
			"https://mircosoft.example", "https://docusiign.example", "https://northwnd.example", "https://docusign.agency.example",
			"https://northwind-login.example", "https://securepaypal.example", "https://paypal.example",
		},
		"": {
			"https://www.paypal.com.au", "https://amazon.co.jp", "https://outlook.office365.com", "https://onedrive.live.com",
			"https://northwind.sharepoint.com", "https://northwind.helpdesk.example", "https://login.northwind.example",
			"https://münchen.example", "https://пример.example", "https://abc日本.example", "https://apple-farm.example", "https://dhi.example",
			"https://microsoft.github.io", "https://scholar.google.com.proxy.library.edu", "https://blog.google",
		},
	})
}

func TestDownloads(t *testing.T) {
	const base = "https://files.example/"
	expect(t, map[string][]string{
		"payload": {
			base + "a.hta", base + "a.VBS?x=1", base + "a%2Elnk.", base + "setup.exe", base + "view.js", base + "scan.pdf.zip",
			base + "Invoice_1042.zip", base + "get.php?file=a.wsf", "https://github.com/a/b/releases/download/1/a.exe",
		},
		"download": {base + "photos.zip", base + "invoices-2026.zip", base + "rates.xlsm", "file:///C:/tools/setup.exe"},
		"":         {base + "a.pdf", base + "whois/shop.com", "https://github.com/jane/chart.js", "https://shop.zip", "photos.zip", `\\server\share\plan.xlsm`},
	})
	if got := judge(30, Link{URL: base + "setup.exe"}); got != "download" {
		t.Errorf("a manual's installer raises %q", got)
	}
}

func TestSchemes(t *testing.T) {
	expect(t, map[string][]string{
		"active-scheme": {
			"javascript:alert(1)", " Java\tScript:%65val(name)", "data:text/html;base64,PHA+", "data:image/svg+xml,<svg/>",
			"search-ms:query=a", "ms-msdt:/id x", `\\evil.example@SSL\a`, "mailto:a%/../../../b",
		},
		"odd-scheme":         {"javascript:showTab(2)", "data:image/png;base64,AAAA", "file://files.example/a.docx", "ms-word:ofe|u|https://a.example/a.docx"},
		"ip lure odd-scheme": {`\\203.0.113.7\a`, "file:////203.0.113.7/a"},
		"":                   {"javascript:void(0);", "file:///C:/Users/jane/a.docx", `file://server/share/a.docx`, `\\files.corp\a`, "file://C:/a.docx"},
	})
}

func TestRedirectorsAreSeenThrough(t *testing.T) {
	expect(t, map[string][]string{
		"ip": {
			"https://www.google.com/url?sa=t&q=http%3A%2F%2F203.0.113.7%2F", "https://google.co.uk/amp/s/203.0.113.7/a",
			"https://www.bing.com/ck/a?u=a1" + base64.RawURLEncoding.EncodeToString([]byte("http://203.0.113.7/")),
		},
		"recipient": {"https://www.google.com/url?q=https://a.example/#" + victim},
		"":          {"https://eur01.safelinks.protection.outlook.com/?url=https%3A%2F%2Fa.example&data=05%7C" + victim},
	})
}

func TestSignalsAddUpOnOneLinkOnly(t *testing.T) {
	const plain, mine = "https://a.example/", "https://a.example/?e=" + victim
	for _, c := range []struct {
		want  string
		links []Link
	}{
		{"", []Link{{URL: plain, Cover: 0.4}, {URL: plain, QR: true}, {URL: "mailto:" + victim, QR: true, Cover: 1}}},
		{"automatic", []Link{{URL: plain, Automatic: true}}},
		{"covers-page recipient", []Link{{URL: plain, Cover: 0.9}, {URL: mine}}},
		{"covers-page lure recipient", []Link{{URL: mine}, {URL: mine, Cover: 0.9}}},
		{"qr-recipient", []Link{{URL: mine}, {URL: mine, QR: true}}},
		{"shortened", []Link{{URL: "https://bit.ly/x", QR: true}}},
		{"covers-page free-hosting lure", []Link{{URL: "https://x.pages.dev/", Cover: 1}}},
		{"", []Link{{URL: "https://jane.netlify.app"}, {URL: "https://github.com/jane"}, {URL: "https://linkedin.com/in/jane"}}},
	} {
		if got := judge(1, c.links...); got != c.want {
			t.Errorf("%+v raises %q, want %q", c.links, got, c.want)
		}
	}
}

func numbered(n int, format string) (links []Link) {
	for i := range n {
		links = append(links, Link{URL: fmt.Sprintf(format, i)})
	}
	return links
}

func TestFarms(t *testing.T) {
	for name, c := range map[string]struct {
		want  string
		pages int
		links []Link
	}{
		"upload folders": {"farm", 3, numbered(12, "http://site%d.example/userfiles/file/a.pdf")},
		"site builder":   {"farm", 3, numbered(12, "https://s%d.weebly.com/a.pdf")},
		"shared host":    {"farm", 3, numbered(12, "https://cdn.shop.example/s/files/1/%d/files/a.pdf")},
		"scattered":      {"farm", 3, numbered(20, "http://site%d.example/a.pdf")},
		"data sheets":    {"many-sites", 2, numbered(12, "https://maker%d.example/ds/a.pdf")},
		"directory":      {"many-sites", 2, numbered(40, "https://member%d.example/")},
		"one site":       {"", 2, numbered(40, "https://town.example/uploads/minutes%d.pdf")},
		"universities":   {"", 2, numbered(40, "https://cs.school%d.edu/paper.pdf")},
		"thesis":         {"", 80, numbered(40, "https://site%d.example/paper.pdf")},
		"bibliography":   {"", 8, append(numbered(20, "https://doi.org/10.1000/%d"), numbered(15, "https://lab%d.example/paper.pdf")...)},
	} {
		if got := judge(c.pages, c.links...); got != c.want {
			t.Errorf("%s raises %q, want %q", name, got, c.want)
		}
	}
}

func TestBlockedAndTrustedDomains(t *testing.T) {
	rules := NewRules([]string{"Evil.example", "bücher.example", "pages.dev", "ads.good.example", "203.0.113.7", "both.example"},
		[]string{"good.example", "safe.evil.example", "amazonaws.com", "google.com", "both.example"}, nil)
	for want, urls := range map[string][]string{
		"blocked": {
			"https://evil.example", "HTTP://A.B.EVIL.EXAMPLE.:8080/", `https:evil.example\good.example`, "https://good.example@evil.example",
			"https://%65vil\u00ad。example/", "https://ev\nil.example", "//evil.example", "evil.example/a", "https://xn--bcher-kva.example",
			"https://x.pages.dev", "https://ads.good.example", "http://3405803783", "https://both.example", "https://a_b.evil.example",
			"https://www.google.com/url?q=https://evil.example", "https://" + strings.Repeat("\u00ad", 5000) + "evil.example",
		},
		"":            {"https://www.good.example/a.hta?" + victim, "https://safe.evil.example", "https://docs.amazonaws.com", `https://good.example\@evil.example`},
		"covers-page": {"https://notevil.example", "https://evil.example.test", "https://a.example/evil.example", "https://notgood.example", "https://x.s3.amazonaws.com"},
	} {
		for _, url := range urls {
			if got := ids(rules.Judge([]Link{{URL: url, Cover: 1}}, 1, []string{victim})); got != want {
				t.Errorf("%.80q raises %q, want %q", url, got, want)
			}
		}
	}
}

func TestNotesCannotCrowdOutALure(t *testing.T) {
	links := append(numbered(250, "http://203.0.113.%d/"), Link{URL: "https://a.example/a.hta", Object: 7})
	found := NewRules(nil, nil, nil).Judge(links, 100, nil)
	if last := found[len(found)-1]; len(found) != maxPerKind+1 || last.ID != payload.ID || last.Object != 7 {
		t.Errorf("got %+v", found)
	}
}

func FuzzJudge(f *testing.F) {
	for _, url := range []string{"https://a.com@0x7f.1/a.zip?e=" + victim, `\\a.example@SSL\b`, "https://xn--pypal-4ve.example", "google.com/amp/s/a.example"} {
		f.Add(url)
	}
	rules := NewRules([]string{"evil.example"}, []string{"good.example"}, nil)
	f.Fuzz(func(t *testing.T, text string) {
		for _, found := range rules.Judge([]Link{{URL: text}}, 1, []string{victim, text}) {
			if !slices.ContainsFunc(Kinds, func(k finding.Kind) bool { return k.ID == found.ID && k.Severity == found.Severity }) {
				t.Errorf("%q raises the undeclared %+v", text, found)
			}
		}
		if got := ids(rules.Judge([]Link{{URL: "https://evil.example/" + text}}, 1, nil)); got != "blocked" {
			t.Errorf("the path %q makes a blocked link raise %q", text, got)
		}
	})
}

// BenchmarkHostile should show about the same rate at both sizes.
func BenchmarkHostile(b *testing.B) {
	for name, unit := range map[string]string{"labels": "a.", "at": "/a@", "punycode": "xn--é日", "escapes": "%25", "code": "/QUFB"} {
		for _, size := range []int{1 << 16, 1 << 20} {
			links := []Link{{URL: "https://" + strings.Repeat(unit, size/len(unit))}, {URL: "https://éa.xn--" + strings.Repeat("ab", size/2)}}
			b.Run(fmt.Sprint(name, size), func(b *testing.B) {
				b.SetBytes(int64(2 * size))
				for b.Loop() {
					judge(1, links...)
				}
			})
		}
	}
}
