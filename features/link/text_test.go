package link

import (
	"slices"
	"strings"
	"testing"
)

func TestDefang(t *testing.T) {
	for text, want := range map[string]string{
		"https://www.shop.example/a.html":           "hxxps://www[.]shop[.]example/a.html",
		"see HTTP://a.example?u=http://b.example/c": "see hxxp://a[.]example?u=hxxp://b[.]example/c",
		`http:\\203.0.113.7\a`:                      `hxxp:\\203[.]0[.]113[.]7\a`,
		"www.shop.example or shop.example/pay":      "www[.]shop[.]example or shop[.]example/pay",
		"a.pdf: see WWW.shop.example":               "a.pdf: see WWW[.]shop[.]example",
		"a.pdf: see http:shop.example":              "a.pdf: see hxxp:shop[.]example",
		"example.com":                               "example[.]com",
		"file://a.example/b":                        "file[:]//a[.]example/b",
		`\\a.example\b`:                             `\\a[.]example\b`,
		"javascript:alert(1)":                       "javascript[:]alert(1)",
		"mailto:jane@shop.example":                  "mailto[:]jane@shop[.]example",
		"calls app.alert in terms.pdf; data: 3.5":   "calls app.alert in terms.pdf; data: 3.5",
	} {
		if got := Defang(text); got != want {
			t.Errorf("Defang(%q) = %q, want %q", text, got, want)
		}
		if again := Defang(want); again != want {
			t.Errorf("a second Defang makes %q of %q", again, want)
		}
	}
}

func FuzzDefang(f *testing.F) {
	f.Add("see https://a.example/?u=http://b.example")
	f.Add("http://http://a.example")
	f.Add("www.https://a.example")
	f.Add("x://https://a.example")
	f.Fuzz(func(t *testing.T, text string) {
		got := strings.ToLower(Defang(text))
		if strings.Contains(got, "http://") || strings.Contains(got, "https://") {
			t.Errorf("Defang(%q) = %q", text, got)
		}
	})
}

func TestInText(t *testing.T) {
	for text, want := range map[string][]string{
		"https://a.example/#ann@b.example":                       {"https://a.example/#ann@b.example"},
		" HTTPS://A.EXAMPLE/X\n":                                 {"HTTPS://A.EXAMPLE/X"},
		"a.example/x":                                            {"a.example/x"},
		"Sign in at https://a.example/x or www.b.example":        {"https://a.example/x", "www.b.example"},
		"BEGIN:VCARD\nEMAIL:ann@b.example\nURL:http://b.example": {"http://b.example"},
		"MECARD:N:Lee;URL:http://b.example;EMAIL:a@b.example;;":  {"http://b.example"},
		`MECARD:N:Ann Lee;URL:http\://b.example/;TEL:1;;`:        {"http://b.example/"},
		"data:text/html,<p>a b</p>":                              {"data:text/html,<p>a b</p>"},
		"BCD\n002\n1\nSCT\n\nShop\nDE00\nEUR12.50":               nil,
		"otpauth://totp/ann@b.example?secret=AAAA":               nil,
		"TICKET-1042.7":                                          nil,
		"ann@b.example":                                          nil,
	} {
		if got := InText(text); !slices.Equal(got, want) {
			t.Errorf("InText(%q) = %q, want %q", text, got, want)
		}
	}
}
