package address

import (
	"net/netip"
	"strconv"
	"strings"

	"golang.org/x/net/idna"
	"golang.org/x/net/publicsuffix"
)

// A Server is the host of an address.
type Server struct {
	Host      string // in lower-case ASCII; an IP address in its usual form
	Site      string // the part of Host that someone registered or rented
	IP        netip.Addr
	Disguised bool // IP was not written in its usual form
}

// maxHost is the longest name that DNS can carry.
const maxHost = 253

// ParseHost reads a host name or an IP address, in any notation that browsers take.
func ParseHost(written string) Server {
	host := strings.TrimSuffix(toASCII(Unescape(written)), ".")
	if ip, ok := parseIP(host); ok {
		usual := ip.String()
		return Server{Host: usual, Site: usual, IP: ip, Disguised: ip.Is4() && usual != strings.TrimSuffix(written, ".")}
	}
	// The end of an overlong name still says whose it is.
	host = host[max(0, len(host)-maxHost):]
	site, err := publicsuffix.EffectiveTLDPlusOne(host)
	if err != nil {
		site = host
	}
	return Server{Host: host, Site: site}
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

func (s Server) topLevel() string { return s.Host[strings.LastIndexByte(s.Host, '.')+1:] }

// Registrable reports whether the host ends in a real top-level domain, or in
// one that is reserved for examples.
func (s Server) Registrable() bool {
	top := s.topLevel()
	_, listed := publicsuffix.PublicSuffix("a." + top)
	return top != s.Host && (listed || top == "example" || top == "test" || top == "invalid")
}

// OnInternet reports whether the host can belong to a stranger.
func (s Server) OnInternet() bool {
	if s.IP.IsValid() {
		return s.IP.IsGlobalUnicast() && !s.IP.IsPrivate()
	}
	return strings.Contains(s.Host, ".") && !s.Under("local", "localhost", "lan", "internal", "intern", "intranet", "corp", "home", "home.arpa")
}

// Under reports whether the host is one of the domains or a subdomain of one.
func (s Server) Under(domains ...string) bool {
	for _, domain := range domains {
		if before, ok := strings.CutSuffix(s.Host, domain); ok && (before == "" || before[len(before)-1] == '.') {
			return true
		}
	}
	return false
}

// Name returns the first label of the site, and the public suffix after it.
func (s Server) Name() (label, suffix string) {
	label, suffix, _ = strings.Cut(s.Site, ".")
	return label, suffix
}
