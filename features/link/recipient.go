package link

import (
	"encoding/base64"
	"encoding/hex"
	"iter"
	"slices"
	"strings"

	"pdfverdict/features/address"
	"pdfverdict/features/brand"
)

// recipients finds any of many addresses in time that does not grow with their
// number: around each @ it tries the lengths that they have.
type recipients struct {
	addresses map[string]bool
	shapes    []shape
}

// A shape is an address's length before and after its @.
type shape struct{ local, domain int }

func newRecipients(addresses []string) recipients {
	r := recipients{addresses: map[string]bool{}}
	for _, mailbox := range addresses {
		local, domain := splitMailbox(mailbox)
		if local == "" || domain == "" {
			continue
		}
		untagged, _, _ := strings.Cut(local, "+")
		for _, local := range [...]string{local, untagged} {
			r.addresses[local+"@"+domain] = true
			if s := (shape{len(local), len(domain)}); local != "" && !slices.Contains(r.shapes, s) {
				r.shapes = append(r.shapes, s)
			}
		}
	}
	return r
}

func splitMailbox(mailbox string) (local, domain string) {
	mailbox = strings.ToLower(strings.Trim(mailbox, "<> "))
	at := strings.LastIndexByte(mailbox, '@')
	if at < 0 {
		return "", ""
	}
	return mailbox[:at], mailbox[at+1:]
}

func (d *document) recipientSignal(c candidate) signal {
	if !c.to.Web() || len(d.recipients.shapes) == 0 {
		return signal{}
	}
	form := d.recipients.formIn(c.to.Path + "?" + c.to.Query + "#" + c.to.Fragment)
	switch {
	case form == "":
		return signal{}
	case c.QR && !d.expectsRecipient(c.to):
		return signal{&qrRecipient, "holds a recipient's address " + form}
	}
	return signal{&personal, "holds a recipient's address " + form}
}

// expectsRecipient reports whether a link ends at a payment service, which fills
// in the payer's address, or at the recipients' own site.
func (d *document) expectsRecipient(t address.Address) bool {
	// A redirect passes the fragment on.
	if hops, _ := t.Hops(); len(hops) > 1 || t.Fragment != "" || AnyonePublishes(t) {
		return false
	}
	if owner := d.brands.Owner(t.Host); owner != nil && owner.Kind == brand.Payment {
		return true
	}
	// One recipient's word is not enough, since a sender can add himself to them.
	return !slices.ContainsFunc(d.names, func(n protectedName) bool { return n.own && !n.owns(t.Server) }) &&
		slices.ContainsFunc(d.names, func(n protectedName) bool { return n.own })
}

// formIn says how text holds an address, or returns "".
func (r recipients) formIn(text string) string {
	for range 3 { // each redirector on the way adds a layer
		text = address.Unescape(text)
	}
	if r.in(text, standsAlone) {
		return "as text"
	}
	// Digits glued to the front shift the code, so every alignment is tried.
	for run := range runsOf(text, isBase64Digit) {
		run = strings.ReplaceAll(strings.ReplaceAll(run, "-", "+"), "_", "/")
		for shift := range 4 {
			// A last digit that fills no byte gives an error, after the rest.
			decoded, _ := base64.RawStdEncoding.DecodeString(run[shift:])
			if r.in(address.Unescape(string(decoded)), anywhere) {
				return "in base64"
			}
		}
	}
	for run := range runsOf(text, isHexDigit) {
		for shift := range 2 {
			if decoded, _ := hex.DecodeString(run[shift:]); r.in(string(decoded), anywhere) {
				return "in hex"
			}
		}
	}
	return ""
}

// runsOf yields the runs of an alphabet that are long enough for an address.
func runsOf(text string, inAlphabet func(byte) bool) iter.Seq[string] {
	const shortest = 8
	return func(yield func(string) bool) {
		start := 0
		for end := range len(text) + 1 {
			if end < len(text) && inAlphabet(text[end]) {
				continue
			}
			if end-start >= shortest && !yield(text[start:end]) {
				return
			}
			start = end + 1
		}
	}
}

// isBase64Digit takes both the standard alphabet and that for URLs.
func isBase64Digit(c byte) bool {
	return isLower(c) || 'A' <= c && c <= 'Z' || isDigit(c) || c == '+' || c == '/' || c == '-' || c == '_'
}

func isLower(c byte) bool    { return 'a' <= c && c <= 'z' }
func isDigit(c byte) bool    { return '0' <= c && c <= '9' }
func isHexDigit(c byte) bool { return isDigit(c) || 'a' <= c && c <= 'f' || 'A' <= c && c <= 'F' }

func (r recipients) in(text string, fits func(before, after string) bool) bool {
	for at := range len(text) {
		if text[at] != '@' || at == 0 || text[at-1] == '@' {
			continue
		}
		for _, s := range r.shapes {
			start, end := at-s.local, at+1+s.domain
			if start >= 0 && end <= len(text) && r.addresses[strings.ToLower(text[start:end])] && fits(text[:start], text[end:]) {
				return true
			}
		}
	}
	return false
}

// anywhere suits decoded text, where an address has noise on both sides.
func anywhere(_, _ string) bool { return true }

// standsAlone tells ann@example.com from joann@example.com.au. A capital or a
// digit may touch it, because phishing kits put those there as markers.
func standsAlone(before, after string) bool {
	after = strings.TrimLeft(after[:min(2, len(after))], ".-")
	return (before == "" || !isLower(before[len(before)-1])) && (after == "" || !isLower(after[0]))
}
