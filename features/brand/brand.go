// Package brand knows the names that lures imitate and that honest documents
// link to, and which domains are theirs. The facts are in brands.txt and
// freemail.txt; start with Known.
//
// Owning a host is not vouching for it: anyone can publish on docs.google.com
// or send mail from outlook.com.
package brand

import (
	"slices"
	"strings"

	"golang.org/x/net/publicsuffix"
)

// Brand is one owner with its products.
type Brand struct {
	Name     string   // as messages show it
	Names    []Name   // Name first, then products and other ways to write it
	Domains  []string // in lower-case ASCII; each covers its subdomains
	Kind     Kind
	Imitated bool     // look-alike hosts are worth checking
	Labels   []string // the host labels to protect, if Imitated
}

// Name is one way in which a text may refer to a brand.
type Name struct {
	Text     string
	Everyday bool // also a word, a place, a person's name or an ambiguous abbreviation
}

// Kind is a brand's line of business.
type Kind string

// The kinds of brand.
const (
	Documents Kind = "Documents" // mail, office, storage, transfer, signing, fax, voicemail, meetings
	Security  Kind = "Security"  // antivirus, tech support
	Shop      Kind = "Shop"      // shops, devices, streaming, subscriptions, telecoms
	Payment   Kind = "Payment"   // wallets, cards, crypto
	Bank      Kind = "Bank"
	Parcel    Kind = "Parcel"
	Authority Kind = "Authority" // tax, toll, police, health
	Social    Kind = "Social"
	Staff     Kind = "Staff"   // payroll, HR, retirement
	Service   Kind = "Service" // the rest, which honest documents link to
	Local     Kind = "Local"   // added by the operator
)

// Table finds brands by host and by name. It is safe for concurrent use, and
// callers must not change the brands that it returns.
type Table struct {
	brands   []*Brand
	added    []*Brand
	byDomain map[string]*Brand
	byName   map[string]*Brand
}

// New returns the known brands and the operator's own, of which it reads Name
// and Domains. An entry with a known name adds its domains to that brand; any
// other is Local and Imitated. A domain that two brands list goes to the later.
func New(own ...Brand) *Table {
	if len(own) == 0 {
		return Known()
	}
	t := parse(brandsText)
	for _, entry := range own {
		t.addOwn(strings.TrimSpace(entry.Name), entry.Domains)
	}
	return t
}

// All returns the brands in the order of brands.txt, then the operator's.
func (t *Table) All() []*Brand { return t.brands }

// Added returns the Local brands.
func (t *Table) Added() []*Brand { return t.added }

// Owner returns the brand with the longest domain that covers host, or nil.
// An international host must be in its xn-- form.
func (t *Table) Owner(host string) *Brand {
	for host = canonical(host); host != ""; _, host, _ = strings.Cut(host, ".") {
		if b := t.byDomain[host]; b != nil {
			return b
		}
	}
	return nil
}

// Named returns the brand that has this name, in any case, or nil.
func (t *Table) Named(name string) *Brand { return t.byName[strings.ToLower(name)] }

func (t *Table) add(b *Brand) {
	t.brands = append(t.brands, b)
	for _, name := range b.Names {
		t.byName[strings.ToLower(name.Text)] = b
	}
	for _, domain := range b.Domains {
		t.byDomain[domain] = b
	}
}

func (t *Table) addOwn(name string, domains []string) {
	b := t.Named(name)
	if b == nil {
		b = &Brand{Name: name, Names: []Name{{Text: name}}, Kind: Local, Imitated: true}
		t.add(b)
		t.added = append(t.added, b)
	}
	for _, domain := range domains {
		domain = canonical(domain)
		// The label of acme.sharepoint.com is Microsoft's, and not the operator's to protect.
		if b.Kind == Local && t.Owner(domain) == nil {
			b.Labels = appendNew(b.Labels, registeredLabel(domain))
		}
		b.Domains = appendNew(b.Domains, domain)
		t.byDomain[domain] = b
	}
}

// registeredLabel returns "acme" for mail.acme.co.uk.
func registeredLabel(domain string) string {
	if registered, err := publicsuffix.EffectiveTLDPlusOne(domain); err == nil {
		domain = registered
	}
	label, _, _ := strings.Cut(domain, ".")
	return label
}

func appendNew(list []string, s string) []string {
	if slices.Contains(list, s) {
		return list
	}
	return append(list, s)
}

func canonical(host string) string { return strings.ToLower(strings.TrimSuffix(host, ".")) }
