package brand

import (
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/net/publicsuffix"
)

func nameOf(b *Brand) string {
	if b == nil {
		return ""
	}
	return b.Name
}

var domainForm = regexp.MustCompile(`^[a-z0-9-]+(\.[a-z0-9-]+)+$`)

func checkDomain(t *testing.T, domain string) {
	t.Helper()
	if !domainForm.MatchString(domain) {
		t.Errorf("%q is not a domain in lower case", domain)
	}
	if suffix, _ := publicsuffix.PublicSuffix("anyone." + domain); strings.HasSuffix(suffix, domain) {
		t.Errorf("%s is a public suffix, and would cover other people's sites", domain)
	}
}

func TestEntriesAreComplete(t *testing.T) {
	kinds := []Kind{Documents, Security, Shop, Payment, Bank, Parcel, Authority, Social, Staff, Service}
	for _, b := range Known().All() {
		if len(b.Domains) == 0 || !slices.Contains(kinds, b.Kind) || b.Imitated != (len(b.Labels) > 0) {
			t.Errorf("incomplete entry: %+v", b)
		}
		for _, domain := range b.Domains {
			checkDomain(t, domain)
		}
		for _, label := range b.Labels {
			if !slices.ContainsFunc(b.Domains, func(d string) bool { return registeredLabel(d) == label }) {
				t.Errorf("%s protects %q, but has no domain of that name", b.Name, label)
			}
		}
	}
}

func TestNothingHasTwoOwners(t *testing.T) {
	for _, b := range Known().All() {
		for _, domain := range b.Domains {
			if other := Known().Owner(domain); other != b {
				t.Errorf("%s is under %s and %s", domain, b.Name, nameOf(other))
			}
		}
		for _, name := range b.Names {
			if other := Known().Named(name.Text); other != b || name.Text == "" {
				t.Errorf("%q names %s and %s", name.Text, b.Name, nameOf(other))
			}
		}
	}
}

func TestOwner(t *testing.T) {
	for host, want := range map[string]string{
		"aka.ms":                    "Microsoft",
		"NA3.DocuSign.net.":         "DocuSign",
		"www.amazon.de":             "Amazon",
		"docusign.net.lure.example": "",
		"notdocusign.net":           "",
		"amazon.example":            "",
		"bucket.s3.amazonaws.com":   "",
		"a.blob.core.windows.net":   "",
		"storage.googleapis.com":    "",
		"someone.free.fr":           "",
		"com":                       "",
		"..":                        "",
		"":                          "",
	} {
		if got := nameOf(Known().Owner(host)); got != want {
			t.Errorf("Owner(%q) = %q, want %q", host, got, want)
		}
	}
}

func TestNamed(t *testing.T) {
	for name, want := range map[string]string{
		"geek squad": "Best Buy", "ONEDRIVE": "Microsoft", "Apple": "Apple", "SOCIÉTÉ GÉNÉRALE": "Société Générale", "Bakery": "", "": "",
	} {
		if got := nameOf(Known().Named(name)); got != want {
			t.Errorf("Named(%q) = %q, want %q", name, got, want)
		}
	}
	if got, want := Known().Named("Apple").Names[:2], []Name{{"Apple", true}, {"iCloud", false}}; !slices.Equal(got, want) {
		t.Errorf("names = %v, want %v", got, want)
	}
}

func TestOperatorAddsABrand(t *testing.T) {
	domains := []string{"mail.acme.example", "acme.test", "acme.sharepoint.com"}
	table := New(Brand{Name: "Acme", Domains: domains})
	want := &Brand{Name: "Acme", Names: []Name{{Text: "Acme"}}, Domains: domains, Kind: Local, Imitated: true, Labels: []string{"acme"}}
	if got := table.Named("ACME"); !reflect.DeepEqual(got, want) || !slices.Contains(table.All(), got) {
		t.Errorf("got %+v, want %+v", got, want)
	}
	for host, want := range map[string]string{"www.acme.test": "Acme", "acme.sharepoint.com": "Acme", "other.sharepoint.com": "Microsoft"} {
		if got := nameOf(table.Owner(host)); got != want {
			t.Errorf("Owner(%q) = %q, want %q", host, got, want)
		}
	}
}

func TestOperatorAddsADomainToAKnownBrand(t *testing.T) {
	table := New(Brand{Name: "quickbooks", Domains: []string{"Books.example"}})
	b := table.Owner("pay.books.example")
	if b != table.Owner("intuit.com") || b.Kind != Service || !slices.Contains(b.Domains, "books.example") {
		t.Errorf("the domain went to %+v", b)
	}
	if Known().Owner("books.example") != nil || slices.Contains(Known().Named("Intuit").Domains, "books.example") {
		t.Error("the built-in table changed")
	}
}

func TestFreeMail(t *testing.T) {
	for domain, want := range map[string]bool{
		"gmail.com": true, "Hotmail.co.uk.": true, "t-online.de": true, "google.com": false, "gmail.com.example": false, "#": false, "": false,
	} {
		if got := FreeMail(domain); got != want {
			t.Errorf("FreeMail(%q) = %v", domain, got)
		}
	}
	for domain := range freeMail() {
		checkDomain(t, domain)
	}
}

func BenchmarkParse(b *testing.B) {
	for b.Loop() {
		parse(brandsText)
	}
}
