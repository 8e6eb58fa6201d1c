package link

import (
	"testing"

	"pdfverdict/features/brand"
)

func TestNamesUnderOtherSuffixes(t *testing.T) {
	expect(t, map[string][]string{
		"look-alike": {
			"https://paypal.com.login.usps.tk", "https://paypal.com.login.usps.no", "https://paypal.com.northwind.de", "https://usps.tk",
			"https://paypal.de.evil.example", "https://northwind.xyz", "https://login.northwind.test", "https://northwind.co/sign-in",
		},
		"similar-host": {"https://northwind.test", "https://northwind.de/login", "https://portal.northwind.com/account", "https://dhl.is/login"},
		"":             {"https://google.com.vn", "https://careers.google", "https://northwind.github.io", "https://northwind.edu", "https://www.paypay.ne.jp"},
	})
}

func TestLoginWordsAreWholeWords(t *testing.T) {
	expect(t, map[string][]string{
		"look-alike": {
			"https://apple-account.example", "https://amazon-myaccounts.example", "https://apple-securelogin24.example", "https://adobe-sign-in.example",
		},
		"": {
			"https://www.apple-accountancy.co.uk", "https://amazon-authors.org", "https://amazon-designing.example", "https://apple-cataloging.example",
			"https://santander-authority.example", "https://northwind-authors.example",
		},
	})
}

func TestTheOperatorsBrands(t *testing.T) {
	rules := NewRules(nil, nil, brand.New(
		brand.Brand{Name: "Contoso Bank", Domains: []string{"contoso.example"}},
		brand.Brand{Name: "PayPal", Domains: []string{"paypal-login.example"}},
	))
	for url, want := range map[string]string{
		"https://c0ntoso.example": "look-alike", "https://contoso-login.example": "look-alike", "https://contoso.example.evil.test": "look-alike",
		"https://login.contoso.example": "", "https://contoso.helpdesk.example": "", "https://paypal-login.example": "",
	} {
		if got := ids(rules.Judge([]Link{{URL: url}}, 1, nil)); got != want {
			t.Errorf("%s raises %q, want %q", url, got, want)
		}
	}
}
