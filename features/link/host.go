package link

import (
	"strings"

	"pdfverdict/features/address"
)

// maxLabel is the longest label that DNS can carry.
const maxLabel = 63

func addressSignal(t address.Address) signal {
	// Word processors make links of telephone and section numbers, which
	// parse as low addresses.
	accident := t.Path == "/" && t.Query+t.Fragment == "" && t.IP.Is4() && t.IP.As4()[0] < 16
	switch {
	case !t.IP.IsValid() || !t.OnInternet():
		return signal{}
	case t.Disguised && !accident:
		return signal{&disguisedAddress, "disguises the IP address " + bracketDots(t.Host)}
	}
	return signal{&bareAddress, "leads to a bare IP address"}
}

func (d *document) userInfoSignal(t address.Address) signal {
	if !t.Web() || t.User == "" {
		return signal{}
	}
	if d.posesAsHost(t.User) {
		return signal{&falseHost, "shows another host but leads to " + bracketDots(t.Host)}
	}
	// http://jane.doe@example.com is a mail address that was linked wrongly.
	if t.Path == "/" && t.Query+t.Fragment == "" && len(t.User) <= maxLabel && !strings.Contains(t.User, ":") {
		return signal{}
	}
	return signal{&userInfo, "has a user name before its host"}
}

// posesAsHost asks for more than a top-level domain, because many surnames
// are one.
func (d *document) posesAsHost(user string) bool {
	user, _, _ = strings.Cut(strings.ToLower(address.Unescape(user)), ":")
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
		if len(labels) > 1 && d.isBrand(label) {
			return true
		}
	}
	return strings.Count(user, ".") > 1 && address.ParseHost(user).Registrable()
}
