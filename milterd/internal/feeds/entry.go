package feeds

import (
	"net/netip"
	"slices"
	"strings"

	"golang.org/x/net/publicsuffix"

	"pdfverdict/features/address"
	"pdfverdict/features/link"
)

// keyOf reads one URL, host or wildcard.
func keyOf(entry string) (key link.Key, ok bool) {
	entry = refang(entry)
	if inner, adblock := strings.CutPrefix(entry, "||"); adblock {
		// Other options, such as $third-party, block an honest site only in some uses.
		var options string
		if entry, options, _ = strings.Cut(inner, "^"); !slices.Contains([]string{"", "$all", "$doc", "$document"}, options) {
			return 0, false
		}
	}
	rest, isURL := cutScheme(entry)
	if !isURL && strings.Count(rest, ":") > 1 && !strings.ContainsAny(rest, "[/") {
		rest = "[" + rest + "]" // an IPv6 address
	}
	rest, wildcard := strings.CutPrefix(strings.TrimPrefix(rest, "*"), ".")
	to := address.Parse("http://" + rest)
	if to.IP.IsValid() && isNetwork(entry) { // 192.0.2.0/24 would pass for a URL
		return 0, false
	}
	isURL = isURL || strings.ContainsAny(rest, "/?")
	switch {
	case !isPublic(to.Server) || !wildcard && strings.HasPrefix(entry, "*") && !isURL:
		return 0, false
	case wildcard:
		return wildcardKey(to)
	case isURL:
		return link.URLKey(to), true
	}
	// Neither bob@mail.example nor the number 2024 names a host to block.
	return link.HostKey(to.Server), to.User == "" && !to.Disguised && !isTopSuffix(to.Server)
}

// wildcardKey covers the named domain too, as the lists that write *.evil.example intend.
func wildcardKey(to address.Address) (key link.Key, ok bool) {
	if to.Path != "/" && to.Path != "/*" || to.Query != "" || to.IP.IsValid() || isTopSuffix(to.Server) {
		return 0, false
	}
	if suffix, _ := publicsuffix.PublicSuffix(to.Host); suffix == to.Host {
		return link.SuffixKey(to.Server), true
	}
	return link.HostKey(to.Server), true
}

func isNetwork(entry string) bool {
	_, err := netip.ParsePrefix(entry)
	return err == nil
}

// cutScheme takes any scheme, so hxxps:// and *:// need no rule of their own.
func cutScheme(entry string) (rest string, found bool) {
	scheme, rest, found := strings.Cut(entry, "://")
	if !found || strings.ContainsAny(scheme, "./,;=\"' \t") {
		return entry, false
	}
	return rest, true
}

var fangs = strings.NewReplacer(
	"[.]", ".", "(.)", ".", "{.}", ".", "[dot]", ".", "(dot)", ".", "[DOT]", ".", "(DOT)", ".",
	"[:]", ":", "[://]", "://", "[/]", "/",
)

func refang(entry string) string {
	if !strings.ContainsAny(entry, "[({") {
		return entry
	}
	return fangs.Replace(entry)
}

// isPublic reports whether a host is well formed and can be on the internet.
func isPublic(s address.Server) bool {
	if s.IP.IsValid() {
		return s.OnInternet()
	}
	const alphabet = "abcdefghijklmnopqrstuvwxyz0123456789.-_"
	return s.OnInternet() && s.Registrable() && strings.Trim(s.Host, alphabet) == "" && !strings.Contains("."+s.Host, "..")
}

// isTopSuffix reports a name such as co.uk.
func isTopSuffix(s address.Server) bool {
	suffix, icann := publicsuffix.PublicSuffix(s.Host)
	return icann && suffix == s.Host
}
