package address

import (
	"encoding/base64"
	"net/url"
	"slices"
	"strings"
	"testing"
)

func describe(a Address) string {
	switch {
	case a.Share():
		return "share " + a.Host + a.Path
	case a.Web():
		return "web " + a.Host + a.Path
	case a.Local():
		return "local"
	}
	return a.Scheme
}

func TestLinksAndPathsAgree(t *testing.T) {
	for want, texts := range map[string][]string{
		"web a.example/b": {
			"https://a.example/b", " HT\tTP:A.example.:80\\b?c#d", "https://c.example@a.example/b", "https://%61\u00ad。example/c/%2E./b",
		},
		"share a.example/b": {
			`\\a.example\b`, `/\a.example/b`, "file://a.example/b", "FILE:////a.example/b", "file://localhost//a.example/b", "smb://me@a.example/b",
			`\\a.example@SSL\b`, `\\?\UNC\a.example\b`, `\??\unc\a.example\b`, "file:%5C%5Ca.example/b", "/a.example/b", "file://a.example/b#page=2",
		},
		"local": {
			"", "terms.pdf", "notes.md", "../a.example/b", "#page=2", `C:\a.pdf`, "/C/a.pdf", "/Users/jane/a.pdf", "/v1.2/a.pdf", `\\?\C:\a.pdf`,
			"file:///C:/a.pdf", "file://C:/a.pdf", "file://localhost/C:/a.pdf", "file://LOCALHOST/etc/a", "file:a.pdf", "12:30",
		},
		"mailto": {"MailTo:jane@a.example"},
	} {
		for _, text := range texts {
			if link, path := describe(Parse(text)), describe(ParsePath(text)); link != want || path != want {
				t.Errorf("%q is the link %q and the path %q, want %q", text, link, path, want)
			}
		}
	}
}

func TestWithoutAScheme(t *testing.T) {
	for text, want := range map[string][2]string{
		"a.example/b":     {"web a.example/b", "local"},
		"a.example":       {"web a.example/", "local"},
		"a。example/b":     {"web a.example/b", "local"},
		"203.0.113.7:8/b": {"web 203.0.113.7/b", "local"},
		"//a.example/b":   {"web a.example/b", "share a.example/b"},
	} {
		if got := [2]string{describe(Parse(text)), describe(ParsePath(text))}; got != want {
			t.Errorf("%q is %q, want %q", text, got, want)
		}
	}
}

func TestSite(t *testing.T) {
	for host, want := range map[string]string{"a.b.shop.co.uk": "shop.co.uk", "x.jane.github.io": "jane.github.io", "0xcb007107": "203.0.113.7"} {
		if got := ParseHost(host).Site; got != want {
			t.Errorf("%s is on %s, want %s", host, got, want)
		}
	}
}

func TestResolve(t *testing.T) {
	for _, c := range []struct{ base, link, want string }{
		{"https://a.example/d/", "e.html", "https://a.example/d/e.html"},
		{"https://a.example/d/", "mailto:jane@b.example", "mailto:jane@b.example"},
		{"https://a.example/", "//b.example/x", "//b.example/x https://a.example///b.example/x https://b.example/x"},
		{"https://a.example/", `/\b.example`, `/\b.example https://a.example//\b.example https:/\b.example`},
		{"https://a.example/d/", "/x", "https://a.example/d//x https://a.example/x"},
		{"https://b", ".example", "https://b.example https://b/.example"},
		{"https://a.example/", "www.b.example", "https://a.example/www.b.example www.b.example"},
		{"https://a.example/", "https:x", "https://a.example/x https:x"},
	} {
		if got := strings.Join(Resolve(c.base, c.link), " "); got != c.want {
			t.Errorf("%q under %q is %q, want %q", c.link, c.base, got, c.want)
		}
	}
}

func TestHops(t *testing.T) {
	const target = "https://my-b.example/x+y"
	escaped, encoded := url.QueryEscape(target), base64.RawURLEncoding.EncodeToString([]byte(target))
	for known, links := range map[bool][]string{
		true: {
			"https://www.google.co.uk/a/../url?q=" + escaped, "https://google.com/amp/s/my-b.example/x+y", "https://my--b-example.translate.goog/x+y",
			"https://www.bing.com/ck/a?u=a1" + encoded, "https://eu.safelinks.protection.outlook.com/?URL=" + escaped,
			"https://urldefense.com/v3/__https://my-b.example/x*y__;Kw!!a!b$", "https://urldefense.com/v3/__https://my-b.example/**Ay__;eCs!!a$",
			"https://urldefense.proofpoint.com/v2/url?u=https-3A__my-2Db.example_x-2By&d=a", "https://secure-web.cisco.com/1a/" + escaped,
			"https://protect.checkpoint.com/v2/___" + target + "___.YzJ1", "https://eu.protection.sophos.com/?d=my-b.example&u=" + encoded,
		},
		false: {
			"https://google.web.id/url?q=" + escaped, "https://a.example/?a=https://c.example&b=" + url.QueryEscape(escaped), "https://a.example/?" + target,
			"https://a.example/L0/" + escaped + "/1/2", "https://a.example/web/2020/" + target, "https://a.example/c/" + encoded, "https://a.example/#" + target,
			"https://a.example/?url=my-b.example/x+y", "https://eu.mimecast.com/s/a?domain=my-b.example/x+y",
			"https://a.example/?to=" + url.QueryEscape("https://google.com/url?q="+escaped),
		},
	} {
		for _, link := range links {
			hops, complete := Parse(link).Hops()
			last := hops[len(hops)-1]
			if !complete || describe(last.Address) != "web my-b.example/x+y" || hops[0].Wrapper != known || last.Possible == known {
				t.Errorf("%s has the hops %+v", link, hops)
			}
			if to := Parse(link).Destination(); (to.Host == "my-b.example") != known {
				t.Errorf("%s ends at %s", link, to.Host)
			}
		}
	}
	for _, link := range []string{"https://a.example/b.example/c?q=d.example&t=12:30&url=index.php", "https://www.google.com/search?q=a"} {
		if hops, _ := Parse(link).Hops(); len(hops) != 1 || hops[0].Wrapper {
			t.Errorf("%s has the hops %+v", link, hops)
		}
	}
}

func TestHopsSayWhenTheyAreCutOff(t *testing.T) {
	for depth, want := range map[int]bool{MaxDepth: true, MaxDepth + 1: false} {
		if _, complete := Parse(strings.Repeat("https://a.example/", depth+1)).Hops(); complete != want {
			t.Errorf("at depth %d complete is %v", depth, complete)
		}
	}
}

func expectFound(t *testing.T, find func(string) []string, cases map[string]string) {
	t.Helper()
	for text, want := range cases {
		if got := strings.Join(find(text), " "); got != want {
			t.Errorf("%q holds %q, want %q", text, got, want)
		}
	}
}

func TestInText(t *testing.T) {
	expectFound(t, InText, map[string]string{
		"Pay at https://a.example/pay?id=1. Thanks.":                "https://a.example/pay?id=1",
		"(see <HTTP://203.0.113.7:80/a>), or “www.b.example”!":      "HTTP://203.0.113.7:80/a www.b.example",
		"(https://a.example/wiki/Go_(game)).":                       "https://a.example/wiki/Go_(game)",
		"Web:shop.example,shop.co.uk;bit.ly/3x, Amazon.Com.":        "shop.example shop.co.uk bit.ly/3x Amazon.Com",
		"请访问https://a.example/x了解":                                  "https://a.example/x",
		"herehttps://me@pаypal.example/ Portal.....login.test:81/a": "https://me@pаypal.example/ login.test:81/a",
		"WWW.SHOP.DE and BIT.LY/ABC":                                "WWW.SHOP.DE BIT.LY/ABC",
		"report.pdf, Node.js/React, setup.py, a.zip, ASP.NET/C#":    "",
		"jane.de@shop.example, mailto:ann@b.example":                "",
		"the end.Next came.It was e.g. 3.50 or 10.0.0.0/8, z.B. so": "",
		"user.name, /etc/app.de, log.info(x), 12.de, Dr.med. co.uk": "",
	})
}

func TestInLines(t *testing.T) {
	expectFound(t, InLines, map[string]string{
		"at https://www.my-\nbank.example/login today": "https://www.my-bank.example/login",
		"(www.my-\nbank.example) or\nshop.example":     "www.my-bank.example shop.example",
		"https://login.mybank.\ncom/":                  "https://login.mybank.com/",
		"www.amazon.\nde/help":                         "www.amazon.de/help",
		"See www.a.example.\nshop.example is next":     "www.a.example shop.example",
		"http://203.0.113.7\nshop.example":             "http://203.0.113.7 shop.example",
		"http://intranet\nshop.example":                "shop.example",
		"https://pay.my-\nhttps://shop.example/x":      "https://pay.my- https://shop.example/x",
		"https://pay.my-\nann.de@shop.example":         "https://pay.my-",
		"www.my-bank.\nInternational payments":         "",
		"https://wiki.corp\nRegards":                   "https://wiki.corp",
		"https://a.example/x-\nshop.example":           "https://a.example/x- shop.example",
	})
}

func FuzzParse(f *testing.F) {
	for _, text := range []string{"https://a.example/?u=https%3A//b.example", `\\?\UNC\a\b`, "https://urldefense.com/v3/__a.example/**B__;Kw", "see a.example/b."} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if hops, _ := Parse("https://a.example/" + text).Hops(); hops[0].Host != "a.example" {
			t.Errorf("the path %q changes the host to %q", text, hops[0].Host)
		}
		if hops, _ := Parse(text).Hops(); slices.ContainsFunc(hops, func(h Hop) bool { return h.Local() && h.Host != "" }) {
			t.Errorf("%q has a local hop with a host", text)
		}
		if len(Resolve(text, "a")) == 0 || len(Resolve("https://a.example/", text)) == 0 {
			t.Errorf("%q is lost under a base", text)
		}
		for _, printed := range InText(text) {
			if !strings.Contains(text, printed) || Parse(printed).Host == "" {
				t.Errorf("%q holds %q, which is no address", text, printed)
			}
		}
	})
}

func BenchmarkInText(b *testing.B) {
	page := strings.Repeat("Garden care in May, 3.5 hours at 42.00 each. Please pay by 12.06.2026. ", 40) + "www.shop.example"
	b.SetBytes(int64(len(page)))
	for b.Loop() {
		InText(page)
	}
}

func TestRefang(t *testing.T) {
	expectFound(t, func(text string) []string { _, found := Refang(text); return found }, map[string]string{
		"at login[.]shop[.]example.":                         "login.shop.example",
		"hxxps://shop.example/a or HXXP[://]b{.}example":     "https://shop.example/a http://b.example",
		"https[:]//shop[.]example[/]a":                       "https://shop.example/a",
		"shop (dot) example\nladen [Punkt] example":          "shop.example laden.example",
		"Go to shop DOT example slash pay today":             "shop.example/pay",
		"shop . example / pay":                               "shop.example/pay",
		"at s h o p . e x a m p l e now":                     "shop.example",
		"kim [at] shop [dot] example":                        "",
		"www.shop.example . Thanks":                          "",
		"Contents . . . . . . . . 4, a dot matrix, ASP .NET": "",
	})
}
