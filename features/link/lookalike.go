package link

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/net/idna"
)

// A protectedName is one that a host may imitate.
type protectedName struct {
	label    string // "paypal"
	skeleton string
	domain   string // a recipient's site; empty for a brand
}

const (
	// Shorter names meet their twins and typing errors by chance.
	shortestTwin, shortestTypo = 5, 6
	// maxOwnDomains bounds the work for mail to a long list.
	maxOwnDomains = 20
)

func protectedNames(recipients []string) []protectedName {
	names := slices.Clip(brandNames())
	most := len(names) + maxOwnDomains
	for _, address := range recipients {
		_, domain := splitAddress(address)
		p := parseHost(domain)
		label, suffix := p.name()
		label, _ = idna.Punycode.ToUnicode(label)
		own := protectedName{label, skeleton(label), p.site}
		if suffix != "" && !p.ip.IsValid() && len(names) < most && !slices.Contains(names, own) {
			names = append(names, own)
		}
	}
	return names
}

func (d *document) lookAlikeSignal(t target) signal {
	if t.host == "" || t.ip.IsValid() {
		return signal{}
	}
	s, known := d.hosts[t.host]
	if !known {
		s = imitation(t.place, d.names)
		d.hosts[t.host] = s
	}
	return s
}

// A spelling is a host as a person sees it.
type spelling struct {
	place
	label, suffix string // of the site
	subdomains    string // with a dot on both sides
	words         []word // of all before the suffix
	whole         word   // the site's label
}

type word struct {
	text, skeleton string
	inSite         bool
}

func spell(p place) spelling {
	s := spelling{place: p, subdomains: "." + strings.TrimSuffix(p.host, p.site)}
	s.label, s.suffix = p.name()
	s.label, _ = idna.Punycode.ToUnicode(s.label)
	s.subdomains, _ = idna.Punycode.ToUnicode(s.subdomains)
	s.whole = word{s.label, skeleton(s.label), true}
	for i, part := range [...]string{s.subdomains, s.label} {
		for text := range strings.FieldsFuncSeq(part, func(r rune) bool { return r == '.' || r == '-' || r == '_' }) {
			s.words = append(s.words, word{text, skeleton(text), i == 1})
		}
	}
	return s
}

// imitation returns the strongest sign that a host poses as one of the names.
func imitation(p place, names []protectedName) (weak signal) {
	s := spell(p)
	for _, n := range names {
		if n.domain == p.site || n.label == s.label && ordinarySuffix(s.suffix) {
			return signal{} // the name's owner, as far as anyone can tell
		}
	}
	if ownedByBrand(p) {
		return signal{}
	}
	if slices.ContainsFunc(s.words, func(w word) bool { return mixesAlphabets(w.text) }) {
		return signal{&lookAlike, "mixes alphabets in its host"}
	}
	for i := range names {
		n := &names[i]
		if s.imitates(n) {
			return signal{&lookAlike, "has a host that imitates " + n.label}
		}
		if weak.kind == nil && s.resembles(n) {
			weak = signal{&similarHost, "has a host that resembles " + n.label}
		}
	}
	return weak
}

func (s *spelling) imitates(n *protectedName) bool {
	if s.whole.twinOf(n) || s.startsWithDomain(n) {
		return true
	}
	for _, w := range s.words {
		if w.twinOf(n) {
			return true
		}
		// paypal-login.example, but not paypal.login.university.example
		if n.domain == "" && w.inSite && w.text == n.label && s.asksForLogin() {
			return true
		}
	}
	return false
}

// startsWithDomain finds paypal.com.attacker.example.
func (s *spelling) startsWithDomain(n *protectedName) bool {
	if len(s.subdomains) <= len(n.label) || !strings.Contains(s.subdomains, n.label) || keepsHostNames(s.place) {
		return false
	}
	domain := "." + cmp.Or(n.domain, n.label+".com")
	return strings.Contains(s.subdomains, domain+".") || strings.Contains(s.subdomains+s.label, domain+"-")
}

func (s *spelling) resembles(n *protectedName) bool {
	if len(n.label) >= shortestTypo && oneTypoApart(s.label, n.label) {
		return true
	}
	// A company's own name is all over its suppliers' hosts.
	if n.domain != "" {
		return s.label != n.label && strings.Contains(s.label, n.label) && s.asksForLogin()
	}
	if len(n.label) >= shortestTypo && strings.Contains(s.label, n.label) && s.asksForLogin() {
		return true
	}
	named := slices.ContainsFunc(s.words, func(w word) bool { return w.text == n.label })
	return named && !everydayWord(n.label) && !keepsHostNames(s.place)
}

func (s *spelling) asksForLogin() bool {
	return slices.ContainsFunc(loginWords, func(word string) bool { return strings.Contains(s.label, word) })
}

// twinOf reports whether the word differs from the name only in ways that the
// eye misses.
func (w word) twinOf(n *protectedName) bool {
	return w.skeleton == n.skeleton && w.text != n.label && (len(n.label) >= shortestTwin || !isASCII(w.text))
}

// oneTypoApart allows one letter added, dropped, changed, or swapped with its
// neighbour.
func oneTypoApart(a, b string) bool {
	if len(a) < len(b) {
		a, b = b, a
	}
	if len(a)-len(b) > 1 || a == b {
		return false
	}
	for b != "" && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	if len(a) > len(b) {
		return a[1:] == b
	}
	return a[1:] == b[1:] || a[0] == b[1] && a[1] == b[0] && a[2:] == b[2:]
}
