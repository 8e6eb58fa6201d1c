package link

import (
	"cmp"
	"strings"
	"sync"

	"pdfverdict/features/address"
	"pdfverdict/features/brand"
)

type listing int

const (
	unlisted listing = iota
	blockedDomain
	trustedDomain
)

// Rules holds the operator's blocked and trusted domains, and the brands. A nil
// Rules has no domains, and the built-in brands.
type Rules struct {
	domains map[string]listing
	brands  *brand.Table
	names   func() []protectedName
}

// NewRules returns rules in which each domain covers its subdomains. The
// longest match decides, and a domain in both lists is blocked. Nil brands are
// the built-in ones.
func NewRules(blocked, trusted []string, brands *brand.Table) *Rules {
	r := &Rules{domains: map[string]listing{}, brands: cmp.Or(brands, brand.Known())}
	r.names = sync.OnceValue(func() []protectedName { return brandNames(r.brands) })
	for _, domain := range trusted {
		r.domains[address.ParseHost(domain).Host] = trustedDomain
	}
	for _, domain := range blocked {
		r.domains[address.ParseHost(domain).Host] = blockedDomain
	}
	return r
}

var defaultRules = sync.OnceValue(func() *Rules { return NewRules(nil, nil, nil) })

// Trusts reports whether the operator trusts a host.
func (r *Rules) Trusts(server address.Server) bool {
	if r == nil {
		return false
	}
	_, listed := r.lookUp(server)
	return listed == trustedDomain
}

// lookUp returns the entry that covers a host. Trust stops at a public suffix:
// whoever trusts amazonaws.com does not mean every customer's bucket.
func (r *Rules) lookUp(server address.Server) (domain string, listed listing) {
	for domain = server.Host; domain != ""; _, domain, _ = strings.Cut(domain, ".") {
		listed = r.domains[domain]
		if listed == blockedDomain || listed == trustedDomain && len(domain) >= len(server.Site) {
			return domain, listed
		}
	}
	return "", unlisted
}
