package link

import (
	"slices"
	"strings"

	"golang.org/x/net/idna"

	"pdfverdict/features/address"
	"pdfverdict/features/brand"
)

// A protectedName is one that a host may imitate.
type protectedName struct {
	label    string // "paypal"
	skeleton string
	domains  []string // the real ones that start with label
	everyday bool     // also a word or a place that honest hosts are named after
	own      bool     // a recipient's, and not a brand's
}

// maxOwnDomains bounds the work for mail to a long list.
const maxOwnDomains = 20

func newName(label string, domains []string) protectedName {
	n := protectedName{}
	for _, domain := range domains {
		if strings.HasPrefix(domain, label+".") {
			n.domains = append(n.domains, domain)
		}
	}
	n.label, _ = idna.Punycode.ToUnicode(label)
	n.skeleton = hostSkeleton(n.label)
	return n
}

// brandNames returns the labels of the much-imitated brands and the operator's.
func brandNames(brands *brand.Table) (names []protectedName) {
	for _, b := range brands.All() {
		for _, label := range b.Labels {
			n := newName(label, b.Domains)
			if len(n.domains) == 0 {
				n.domains = []string{label + ".com"} // what a reader would expect
			}
			// The operator's own name is all over its suppliers' hosts, as an everyday word is.
			n.everyday = b.Kind == brand.Local ||
				slices.ContainsFunc(b.Names, func(name brand.Name) bool { return name.Everyday && strings.EqualFold(name.Text, label) })
			names = append(names, n)
		}
	}
	return names
}

// withRecipients adds the names of the recipients' domains.
func withRecipients(names []protectedName, recipients []string) []protectedName {
	brands := len(names)
	names = slices.Clip(names)
	for _, mailbox := range recipients {
		_, domain := splitMailbox(mailbox)
		server := address.ParseHost(domain)
		label, suffix := server.Name()
		known := slices.ContainsFunc(names[brands:], func(n protectedName) bool { return n.owns(server) })
		if suffix != "" && !server.IP.IsValid() && !known && len(names) < brands+maxOwnDomains {
			n := newName(label, []string{server.Site})
			n.own = true
			names = append(names, n)
		}
	}
	return names
}

// owns reports whether a host is a recipient's, or under a brand's own
// top-level domain, as blog.google is.
func (n protectedName) owns(server address.Server) bool {
	if n.own {
		return server.Site == n.domains[0]
	}
	return !n.everyday && server.Under(n.label) && server.Registrable()
}

func (d *document) isBrand(word string) bool {
	return slices.ContainsFunc(d.names, func(n protectedName) bool { return n.label == word && !n.everyday && !n.own })
}

// keepsHostNames reports whether a service puts other people's host names
// before its own: caches, library proxies, and pages named for their owner.
func keepsHostNames(server address.Server) bool {
	return server.Under("mcas.ms", "cas.ms", "cdn.ampproject.org", "cdn.cloudflare.net", "edgekey.net",
		"edgesuite.net", "akadns.net", "idm.oclc.org", "github.io") || Institutional(server)
}

// Login words turn a borrowed name into a promise of that name's login page.
// Fillers are what hosts join to them without a hyphen.
var (
	loginWords = []string{
		"login", "logon", "signin", "secure", "secured", "security", "verify", "verified", "verification", "account", "password",
		"auth", "authentication", "authenticate", "authorize", "update", "confirm", "confirmation", "billing", "webmail",
	}
	fillers = []string{
		"s", "e", "o", "my", "id", "now", "web", "user", "your", "mail", "page", "info", "help", "team", "alert", "check",
		"center", "centre", "online", "portal", "service", "support",
	}
)

// asksForLogin finds whole words: account and myaccounts, but not accountancy.
func asksForLogin(text string) bool {
	text = strings.ReplaceAll(strings.ReplaceAll(text, "sign-in", "signin"), "log-in", "login")
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return r < 'a' || r > 'z' }) {
		if strings.HasPrefix(word, "login") || strings.HasSuffix(word, "login") || joinsLoginWords(word, 4, false) {
			return true
		}
	}
	return false
}

// joinsLoginWords reports whether word is made of at most so many login words
// and fillers, with a login word among them or seen before.
func joinsLoginWords(word string, most int, seen bool) bool {
	if word == "" || most == 0 {
		return word == "" && seen
	}
	startsWithOneOf := func(parts []string, seen bool) bool {
		return slices.ContainsFunc(parts, func(part string) bool {
			return strings.HasPrefix(word, part) && joinsLoginWords(word[len(part):], most-1, seen)
		})
	}
	return startsWithOneOf(loginWords, true) || startsWithOneOf(fillers, seen)
}
