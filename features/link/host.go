package link

import (
	"net/netip"
	"strconv"
	"strings"

	"golang.org/x/net/idna"
	"golang.org/x/net/publicsuffix"
)

// A place is the host of a URL.
type place struct {
	host      string // in lower-case ASCII; an IP address in its usual form
	site      string // the part of host that someone registered or rented
	ip        netip.Addr
	disguised bool // ip was not written in its usual form
}

// maxHost is the longest name that DNS can carry, and maxLabel its longest
// label.
const maxHost, maxLabel = 253, 63

func parseHost(written string) place {
	host := strings.TrimSuffix(toASCII(unescape(written)), ".")
	if ip, ok := parseIP(host); ok {
		usual := ip.String()
		return place{host: usual, site: usual, ip: ip, disguised: ip.Is4() && usual != strings.TrimSuffix(written, ".")}
	}
	// The end of an overlong name still says whose it is.
	host = host[max(0, len(host)-maxHost):]
	site, err := publicsuffix.EffectiveTLDPlusOne(host)
	if err != nil {
		site = host
	}
	return place{host: host, site: site}
}

// toASCII maps a host as browsers do: full-width forms become plain, invisible
// characters go, and what is left outside ASCII becomes punycode.
func toASCII(host string) string {
	if isASCII(host) {
		return strings.ToLower(host)
	}
	browser := idna.New(idna.MapForLookup(), idna.StrictDomainName(false), idna.ValidateLabels(false))
	// Punycode takes quadratic time, so only what can fit a name is encoded.
	// Both calls return their best effort beside an error.
	mapped, _ := browser.ToUnicode(strings.ToValidUTF8(host, "?"))
	runes := []rune(mapped)
	ascii, _ := idna.Punycode.ToASCII(string(runes[max(0, len(runes)-maxHost):]))
	return ascii
}

func isASCII(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r > 0x7f })
}

func parseIP(host string) (netip.Addr, bool) {
	if inner, ok := strings.CutPrefix(host, "["); ok {
		ip, err := netip.ParseAddr(strings.TrimSuffix(inner, "]"))
		return ip.Unmap().WithZone(""), err == nil
	}
	// Up to four numbers, of which the last fills all the bytes that are left.
	var address uint64
	bitsLeft := 32
	for {
		part, rest, more := strings.Cut(host, ".")
		width := bitsLeft
		if more {
			width = 8
		}
		n, ok := parseIPNumber(part)
		if !ok || width == 0 || n>>width != 0 {
			return netip.Addr{}, false
		}
		address, bitsLeft, host = address<<width|n, bitsLeft-width, rest
		if !more {
			return netip.AddrFrom4([4]byte{byte(address >> 24), byte(address >> 16), byte(address >> 8), byte(address)}), true
		}
		if bitsLeft == 0 {
			return netip.Addr{}, false
		}
	}
}

func parseIPNumber(text string) (uint64, bool) {
	if text == "" || !isDigit(text[0]) {
		return 0, false
	}
	base := 10
	if hexDigits, ok := strings.CutPrefix(text, "0x"); ok {
		text, base = "0"+hexDigits, 16
	} else if text[0] == '0' {
		base = 8
	}
	n, err := strconv.ParseUint(text, base, 32)
	return n, err == nil
}

// registrable reports whether the host ends in a real top-level domain.
func (p place) registrable() bool {
	_, listed := publicsuffix.PublicSuffix("a." + p.host[strings.LastIndexByte(p.host, '.')+1:])
	return listed && strings.Contains(p.host, ".")
}

// onInternet reports whether the host can belong to a stranger.
func (p place) onInternet() bool {
	if p.ip.IsValid() {
		return p.ip.IsGlobalUnicast() && !p.ip.IsPrivate()
	}
	return strings.Contains(p.host, ".") && !p.under("local", "localhost", "lan", "internal", "intern", "intranet", "corp", "home", "home.arpa")
}

// under reports whether the host is one of the domains or a subdomain of one.
func (p place) under(domains ...string) bool {
	for _, domain := range domains {
		if before, ok := strings.CutSuffix(p.host, domain); ok && (before == "" || before[len(before)-1] == '.') {
			return true
		}
	}
	return false
}

// name returns the first label of the site, and the public suffix after it.
func (p place) name() (label, suffix string) {
	label, suffix, _ = strings.Cut(p.site, ".")
	return label, suffix
}

func addressSignal(t target) signal {
	// Word processors make links of telephone and section numbers, which
	// parse as low addresses.
	accident := t.path == "/" && t.query+t.fragment == "" && t.ip.Is4() && t.ip.As4()[0] < 16
	switch {
	case !t.ip.IsValid() || !t.onInternet():
		return signal{}
	case t.disguised && !accident:
		return signal{&disguisedAddress, "disguises the IP address " + bracketDots(t.host)}
	}
	return signal{&bareAddress, "leads to a bare IP address"}
}

func userInfoSignal(t target) signal {
	if !t.web() || t.user == "" {
		return signal{}
	}
	if posesAsHost(t.user) {
		return signal{&falseHost, "shows another host but leads to " + bracketDots(t.host)}
	}
	// http://jane.doe@example.com is a mail address that was linked wrongly.
	if t.path == "/" && t.query+t.fragment == "" && len(t.user) <= maxLabel && !strings.Contains(t.user, ":") {
		return signal{}
	}
	return signal{&userInfo, "has a user name before its host"}
}

// posesAsHost asks for more than a top-level domain, because many surnames
// are one.
func posesAsHost(user string) bool {
	user, _, _ = strings.Cut(strings.ToLower(unescape(user)), ":")
	if strings.HasPrefix(user, "www.") || strings.ContainsAny(user, "/\u2044\u2215") {
		return true
	}
	if strings.Contains(user, "@") {
		return false // a mail address as the login
	}
	labels := strings.FieldsFunc(user, func(r rune) bool { return r == '.' || r == ' ' || r == '-' || r == '&' })
	for i, label := range labels {
		switch label {
		case "com", "net", "org", "gov", "edu", "co", "example", "test", "invalid":
			if i > 0 {
				return true
			}
		}
		if len(labels) > 1 && isBrand(label) {
			return true
		}
	}
	return strings.Count(user, ".") > 1 && parseHost(user).registrable()
}
