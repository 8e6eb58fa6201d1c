package link

import "strings"

type listing int

const (
	unlisted listing = iota
	blockedDomain
	trustedDomain
)

// Rules holds the operator's blocked and trusted domains. A nil Rules has none.
type Rules struct{ domains map[string]listing }

// NewRules returns rules in which each domain covers its subdomains. The
// longest match decides, and a domain in both lists is blocked.
func NewRules(blocked, trusted []string) *Rules {
	r := &Rules{domains: map[string]listing{}}
	for _, domain := range trusted {
		r.domains[parseHost(domain).host] = trustedDomain
	}
	for _, domain := range blocked {
		r.domains[parseHost(domain).host] = blockedDomain
	}
	return r
}

// lookUp returns the entry that covers a target. Trust stops at a public
// suffix: whoever trusts amazonaws.com does not mean every customer's bucket.
func (r *Rules) lookUp(t target) (domain string, listed listing) {
	if r == nil {
		return "", unlisted
	}
	for domain = t.host; domain != ""; _, domain, _ = strings.Cut(domain, ".") {
		listed = r.domains[domain]
		if listed == blockedDomain || listed == trustedDomain && len(domain) >= len(t.site) {
			return domain, listed
		}
	}
	return "", unlisted
}
