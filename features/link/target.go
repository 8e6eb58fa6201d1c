package link

import (
	"crypto/sha256"
	"encoding/binary"
	"strings"

	"pdfverdict/features/address"
	"pdfverdict/features/finding"
)

// A Key stands for an entry of a block list that is kept outside the reader of
// PDFs, because it is large or changes often. The list makes a key of each
// entry, the reader gives each link the keys of all the entries that would
// cover it, and so the list's owner compares numbers and parses no link.
type Key uint64

// maxSteps bounds the folders and the parameters after which an entry may end.
const maxSteps = 16

func keyOf(text string) Key {
	sum := sha256.Sum256([]byte(text)) // nobody can make an entry collide with an honest link
	return Key(binary.BigEndian.Uint64(sum[:]))
}

// HostKey covers a host and its subdomains. For a suffix such as github.io,
// whose subdomains belong to strangers, it covers that one host.
func HostKey(s address.Server) Key { return keyOf(s.Host) }

// SuffixKey covers every site under a suffix such as github.io.
func SuffixKey(s address.Server) Key { return keyOf("*." + s.Host) }

// URLKey covers one URL under any scheme and port, also with more parameters
// after its own. A path that ends in /* covers all that is in that folder.
func URLKey(a address.Address) Key {
	if IsRoute(a) {
		return keyOf(page(a) + query(a.Query) + "#" + a.Fragment)
	}
	return keyOf(page(a) + query(a.Query))
}

func page(a address.Address) string {
	return a.Host + "/" + strings.Trim(address.Unescape(a.Path), "/")
}

func query(text string) string {
	if text == "" {
		return ""
	}
	return "?" + address.Unescape(text)
}

// IsRoute reports whether the fragment chooses the page, as in app.example/#/form/7.
// Elsewhere a lure's fragment only names its victim.
func IsRoute(a address.Address) bool {
	if a.Fragment == "" || strings.Contains(a.Fragment, "@") {
		return false
	}
	return a.Fragment[0] == '/' || a.Fragment[0] == '!' || a.Path == "/" && a.Query == ""
}

// A Target is a link, ready to be looked up in block lists.
type Target struct {
	Link // its URL is cut to the length of an excerpt
	Keys []Key
}

// Blocked returns the finding for a target that is on the named list.
func (t Target) Blocked(list string) finding.Finding {
	return signal{&blocked, "is listed in " + list}.about(t.Link)
}

// Targets returns the keys for every hop of every link. A key is given only
// with the first link that has it. A trusted host has none, except for the
// URLs on a host where anyone can publish.
func (r *Rules) Targets(links []Link) (targets []Target) {
	seen := map[Key]bool{}
	for _, l := range merged(links) {
		target := Target{Link: Link{URL: blocked.New("", l.URL).Excerpt, Object: l.Object, QR: l.QR, Printed: l.Printed}}
		hops, _ := address.Parse(l.URL).Hops() // Judge holds a link that has more
		for _, hop := range hops {
			for _, key := range r.keys(hop.Address) {
				if !seen[key] {
					seen[key], target.Keys = true, append(target.Keys, key)
				}
			}
		}
		if len(target.Keys) > 0 {
			targets = append(targets, target)
		}
	}
	return targets
}

func (r *Rules) keys(a address.Address) []Key {
	switch {
	case a.Host == "":
		return nil
	case !r.Trusts(a.Server):
		return append(hostKeys(a.Server), urlKeys(a)...)
	case AnyonePublishes(a):
		return urlKeys(a)
	}
	return nil
}

func hostKeys(s address.Server) (keys []Key) {
	for name := s.Host; strings.Contains(name, ".") || name == s.Host; _, name, _ = strings.Cut(name, ".") {
		if len(name) >= len(s.Site) {
			keys = append(keys, HostKey(address.Server{Host: name}))
		} else if !s.IP.IsValid() {
			keys = append(keys, SuffixKey(address.Server{Host: name}))
		}
	}
	return keys
}

func urlKeys(a address.Address) []Key {
	page := page(a)
	keys := []Key{URLKey(a), keyOf(page), keyOf(page + query(a.Query))}
	for _, folder := range prefixes(page+"/", '/') {
		keys = append(keys, keyOf(folder+"/*"))
	}
	for _, parameters := range prefixes(a.Query, '&') {
		keys = append(keys, keyOf(page+query(parameters)))
	}
	return keys
}

// prefixes returns the text before each of the first few separators.
func prefixes(text string, separator byte) (found []string) {
	for i := 0; i < len(text) && len(found) < maxSteps; i++ {
		if text[i] == separator {
			found = append(found, text[:i])
		}
	}
	return found
}
