package link

import (
	"slices"
	"strings"

	"golang.org/x/net/idna"

	"pdfverdict/features/address"
	"pdfverdict/features/brand"
	"pdfverdict/features/internal/typo"
)

// Shorter names meet their twins and typing errors by chance.
const shortestTwin, shortestTypo = 5, 6

// A hostUse is a host, and whether the path after it speaks of logging in.
type hostUse struct {
	host  string
	login bool
}

// An imitation is the strongest sign that a host poses as a protected name.
type imitation struct {
	signal
	of *protectedName
	// misread says that OCR could have made the host of the name's real domain.
	misread bool
}

func (d *document) lookAlikeSignal(c candidate) signal {
	if c.to.Host == "" || c.to.IP.IsValid() {
		return signal{}
	}
	use := hostUse{c.to.Host, asksForLogin(strings.ToLower(c.to.Path))}
	found, known := d.hosts[use]
	if !known {
		found = d.findImitation(c.to.Server, use.login)
		d.hosts[use] = found
	}
	// A fraud warning prints the real address beside the false one.
	if c.Printed && found.of != nil && (found.misread || slices.ContainsFunc(found.of.domains, func(site string) bool { return d.sites[site] })) {
		return signal{}
	}
	return found.signal
}

// A shownHost is a host as a person sees it.
type shownHost struct {
	address.Server
	label, suffix string // of the site
	subdomains    string // with a dot on both sides
	words         []word // of all before the suffix
	whole         word   // the site's label
	loginPath     bool
}

type word struct {
	text, skeleton string
	inSite         bool
}

func show(server address.Server, loginPath bool) shownHost {
	s := shownHost{Server: server, subdomains: "." + strings.TrimSuffix(server.Host, server.Site), loginPath: loginPath}
	s.label, s.suffix = server.Name()
	s.label, _ = idna.Punycode.ToUnicode(s.label)
	s.subdomains, _ = idna.Punycode.ToUnicode(s.subdomains)
	s.whole = word{s.label, hostSkeleton(s.label), true}
	for i, part := range [...]string{s.subdomains, s.label} {
		for text := range strings.FieldsFuncSeq(part, func(r rune) bool { return r == '.' || r == '-' || r == '_' }) {
			s.words = append(s.words, word{text, hostSkeleton(text), i == 1})
		}
	}
	return s
}

func (d *document) findImitation(server address.Server, loginPath bool) (weak imitation) {
	owner := d.brands.Owner(server.Host)
	if owner != nil && owner.Imitated || server.Google() || slices.ContainsFunc(d.names, func(n protectedName) bool { return n.owns(server) }) {
		return imitation{}
	}
	s := show(server, loginPath)
	if slices.ContainsFunc(s.words, func(w word) bool { return mixesAlphabets(w.text) }) {
		return imitation{signal: signal{&lookAlike, "mixes alphabets in its host"}}
	}
	for i := range d.names {
		n := &d.names[i]
		if s.imitates(n, owner) {
			misread := isASCII(s.label) && s.whole.twinOf(n) && slices.Contains(n.domains, n.label+"."+s.suffix)
			return imitation{signal{&lookAlike, "has a host that imitates " + n.label}, n, misread}
		}
		if weak.kind == nil && owner == nil && s.resembles(n) {
			weak = imitation{signal{&similarHost, "has a host that resembles " + n.label}, n, false}
		}
	}
	return weak
}

// imitates looks only at the subdomains of a site that has a known owner, since
// its customers may choose those.
func (s *shownHost) imitates(n *protectedName, owner *brand.Brand) bool {
	if s.startsWithDomain(n) || owner == nil && (s.whole.twinOf(n) || s.hasName(n) && s.suspectSuffix()) {
		return true
	}
	return slices.ContainsFunc(s.words, func(w word) bool {
		if w.inSite && owner != nil {
			return false
		}
		// paypal-login.example, but not paypal.login.university.example
		return w.twinOf(n) || !n.own && w.inSite && w.text == n.label && asksForLogin(s.label)
	})
}

// startsWithDomain finds paypal.com.attacker.example.
func (s *shownHost) startsWithDomain(n *protectedName) bool {
	if !strings.Contains(s.subdomains, n.label) || keepsHostNames(s.Server) {
		return false
	}
	return slices.ContainsFunc(n.domains, func(domain string) bool {
		return strings.Contains(s.subdomains, "."+domain+".") || strings.Contains(s.subdomains+s.label, "."+domain+"-")
	})
}

// hasName reports whether the site is the name under a suffix that its owner is
// not known to use.
func (s *shownHost) hasName(n *protectedName) bool {
	return s.label == n.label && !keepsHostNames(s.Server)
}

// suspectSuffix reports whether a firm is unlikely to use its name under this
// suffix. Many hold it in several countries, and no list has them all.
func (s *shownHost) suspectSuffix() bool {
	switch s.suffix {
	case "tk", "ml", "ga", "cf", "gq", "pw", "top", "xyz", "icu", "cfd", "sbs", "cyou", "buzz", "click", "zip":
		return true // free, or nearly so
	case "com", "net", "org", "app", "dev", "cloud":
		return false
	}
	typoOfCom := s.suffix == "co" || s.suffix == "cm" || s.suffix == "om"
	country := len(s.suffix) == len("de") && !typoOfCom
	return !country && !strings.Contains(s.suffix, ".") && (s.loginPath || asksForLogin(s.subdomains))
}

func (s *shownHost) resembles(n *protectedName) bool {
	if s.hasName(n) || len(n.label) >= shortestTypo && typo.OneApart(s.label, n.label) {
		return true
	}
	if before, after, found := strings.Cut(s.label, n.label); found && (n.own || len(n.label) >= shortestTypo) && asksForLogin(before+"-"+after) {
		return true
	}
	// A company's own name is all over its suppliers' hosts.
	return !n.own && !n.everyday && slices.ContainsFunc(s.words, func(w word) bool { return w.text == n.label }) && !keepsHostNames(s.Server)
}

// twinOf reports whether the word differs from the name only in ways that the
// eye misses.
func (w word) twinOf(n *protectedName) bool {
	return w.skeleton == n.skeleton && w.text != n.label && (len(n.label) >= shortestTwin || !isASCII(w.text))
}
