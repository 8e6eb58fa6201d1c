package address

import (
	"encoding/base64"
	"slices"
	"strings"
)

// MaxDepth is how many addresses inside one another are unwrapped. Mail that
// was forwarded through several gateways has three or four.
const MaxDepth = 12

// A Hop is an address that a click may pass or end at.
type Hop struct {
	Address
	// Wrapper says that it is a known redirector, which shows no page of its own.
	Wrapper bool
	// Possible says that an unknown server has it in its address, and may or
	// may not lead there.
	Possible bool
}

// Hops returns the address itself, and then every address inside it. Lures use
// redirectors to borrow a good name, and mail gateways wrap honest links in
// them. Complete is false if some lie deeper than MaxDepth.
func (a Address) Hops() (hops []Hop, complete bool) {
	hops = []Hop{{Address: a}}
	next := 0
	for range MaxDepth + 1 {
		for end := len(hops); next < end; next++ {
			inner, wrapper := hops[next].inside()
			hops[next].Wrapper = wrapper
			for _, to := range inner {
				hops = append(hops, Hop{Address: to, Possible: hops[next].Possible || !wrapper})
			}
		}
	}
	return hops[:next], next == len(hops)
}

// Destination returns where the known redirectors say that a click ends. An
// unknown server is not believed, since anyone can put a good name in a query.
func (a Address) Destination() Address {
	for range MaxDepth {
		inner, wrapper := a.inside()
		if !wrapper {
			break
		}
		a = inner[0]
	}
	return a
}

// inside returns the addresses one layer down, and whether a is a known wrapper.
func (a Address) inside() (inner []Address, wrapper bool) {
	if !a.Web() {
		return nil, false
	}
	for _, text := range unwrap(a) {
		if to := Parse(text); to.Scheme != "" {
			inner = append(inner, to)
		}
	}
	if len(inner) == 0 {
		return a.embedded(), false
	}
	if inner[0].Fragment == "" {
		inner[0].Fragment = a.Fragment // as browsers carry it over
	}
	return inner, true
}

// embedded finds addresses where redirectors tend to keep their targets: in a
// folder's name, as the rest of the path, in a parameter or in the fragment.
func (a Address) embedded() (found []Address) {
	add := func(text string, schemeless bool) {
		if to, ok := parseEmbedded(text, schemeless); ok {
			found = append(found, to)
		}
	}
	for rest := a.Path; rest != ""; {
		if hasPrefixFold(rest, "http:/") || hasPrefixFold(rest, "https:/") {
			return append(found, Parse(rest+"?"+a.Query+"#"+a.Fragment))
		}
		var folder string
		folder, rest, _ = strings.Cut(rest, "/")
		add(folder, false)
	}
	for pair := range strings.FieldsFuncSeq(a.Query+"&"+a.Fragment, func(r rune) bool { return r == '&' }) {
		if name, value, _ := strings.Cut(pair, "="); value == "" || value == "=" || strings.Contains(name, ":") {
			add(pair, false)
		} else {
			// Mimecast keeps the target to itself, and adds its host as a hint.
			hint := name == "domain" && a.Under("mimecast.com", "mimecastprotect.com")
			add(value, hint || slices.Contains(targetNames, strings.ToLower(name)))
		}
	}
	return found
}

// targetNames are the parameters that hold an address even if it has no scheme.
var targetNames = []string{"url", "redirect", "redirect_url", "redirect_uri", "redirecturl", "redir", "goto", "dest", "destination", "target"}

// parseEmbedded reads text as an address that is plain, percent-encoded or in base64.
func parseEmbedded(text string, schemeless bool) (Address, bool) {
	text = Unescape(text)
	for range 2 {
		if hasPrefixFold(text, "http%") || hasPrefixFold(text, "https%") {
			text = Unescape(text)
		}
	}
	if strings.HasPrefix(text, "aHR0c") { // "http"
		text = fromBase64(text)
	}
	if !schemeless && !strings.Contains(text, ":") && !strings.HasPrefix(text, "//") {
		return Address{}, false
	}
	a := Parse(text)
	if a.Guessed {
		return a, a.Web() && a.Registrable()
	}
	return a, a.Host != "" || a.Scheme == "javascript" || a.Scheme == "vbscript"
}

// fromBase64 takes either alphabet, and decodes up to the first fault.
func fromBase64(text string) string {
	text = strings.ReplaceAll(strings.ReplaceAll(text, "-", "+"), "_", "/")
	if end := strings.IndexFunc(text, func(r rune) bool { return !strings.ContainsRune(base64Digits, r) }); end >= 0 {
		text = text[:end]
	}
	plain, _ := base64.RawStdEncoding.DecodeString(text)
	return string(plain)
}

// base64Digits are in the order of their values.
const base64Digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"
