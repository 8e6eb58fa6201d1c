package script

import (
	"net/url"
	"slices"
	"strings"
)

// A spelling is a string that a value may hold, or only its start.
type spelling struct {
	text     string
	complete bool
}

const (
	maxSpellings     = 128
	maxSpellingDepth = 64
	maxSpellingBytes = 4096
	bytesPerStep     = 64
)

// spell returns at least one spelling, and one for each string that v may hold.
func (p *place) spell(v *value) []spelling {
	s := speller{place: p}
	if all := s.spell(v); len(all) > 0 {
		return all
	}
	return []spelling{{}}
}

type speller struct {
	*place
	path  []*value
	grown bool // the path met itself, as in url += more
}

func (s *speller) spell(v *value) []spelling {
	switch {
	case v.isConstant && s.spend(1+len(v.constant)/bytesPerStep):
		return []spelling{{v.constant, true}}
	case !v.has(text):
		return nil
	case slices.Contains(s.path, v):
		s.grown = true
		return nil
	case v.opaque || len(s.path) == maxSpellingDepth || !s.step():
		return []spelling{{}}
	}
	s.path = append(s.path, v)
	defer func() { s.path = s.path[:len(s.path)-1] }()
	if v.left != nil {
		return s.joined(v)
	}
	var all []spelling
	for _, source := range v.sources {
		if all = append(all, s.spell(source)...); len(all) > maxSpellings || !s.step() {
			return []spelling{{}}
		}
	}
	for i := range all {
		all[i].complete = all[i].complete && !s.grown
	}
	return all
}

// joined spells a concatenation. Only a tail with one spelling is kept.
func (s *speller) joined(v *value) []spelling {
	heads := s.spell(v.left)
	var tail spelling
	if tails := s.spell(v.right); len(tails) == 1 {
		tail = tails[0]
	} else if len(heads) == 1 && heads[0] == (spelling{"", true}) {
		return tails
	}
	for i, head := range heads {
		if length := len(head.text) + len(tail.text); head.complete && length <= maxSpellingBytes && s.spend(length/bytesPerStep) {
			heads[i] = spelling{head.text + tail.text, tail.complete}
		} else {
			heads[i].complete = false
		}
	}
	return heads
}

// checkAddress judges a request. After a click it is just a link, provided
// that the link's judge can be told where it leads.
func (p *place) checkAddress(how string, address *value) {
	p.checkPaths(how, address)
	automatic := p.trigger.has(unattended)
	for _, s := range p.spell(address) {
		link, kind := parseAddress(s)
		if kind == shareAddress || kind == webAddress && isReaderDownload(link) {
			continue
		}
		if kind == webAddress {
			p.link(link)
		}
		switch {
		case kind == otherScheme:
			p.report(&network, how+" opens an address that is neither web nor mail", how)
		case automatic:
			p.report(&network, how+" runs without a click", how)
		case kind == unknownAddress && address.has(decoded):
			p.report(&network, how+" is given a decoded address", how)
		case kind == unknownAddress && address.has(text):
			p.doubt(how+" is given an address that is computed", how)
		}
	}
}

func (p *place) checkPaths(how string, paths ...*value) {
	for _, path := range paths {
		for _, s := range p.spell(path) {
			switch {
			case !isShare(s.text):
			case p.trigger.has(unattended):
				p.report(&remotePath, how+" opens a Windows share without a click", how)
			default:
				p.report(&network, how+" opens a Windows share", how)
			}
		}
	}
}

type addressKind int

const (
	unknownAddress addressKind = iota
	webAddress
	passiveAddress // mail, a telephone, or a file next to the document
	shareAddress
	otherScheme
)

func parseAddress(s spelling) (string, addressKind) {
	link := strings.TrimSpace(s.text)
	if strings.HasPrefix(strings.ToLower(link), "www.") {
		link = "http://" + link
	}
	scheme, rest, hasScheme := strings.Cut(link, ":")
	switch scheme = strings.ToLower(scheme); {
	case isShare(link):
		return link, shareAddress
	case !hasScheme && s.complete, scheme == "mailto", scheme == "tel":
		return link, passiveAddress
	case !hasScheme:
		return link, unknownAddress
	case scheme != "http" && scheme != "https":
		return link, otherScheme
	case s.complete || strings.ContainsAny(strings.TrimLeft(rest, "/"), "/?#"): // the host has ended
		return link, webAddress
	}
	return link, unknownAddress
}

func isShare(path string) bool {
	path = strings.ReplaceAll(strings.ToLower(strings.TrimSpace(path)), `\`, "/")
	if rest, ok := strings.CutPrefix(path, "file:"); ok {
		return strings.HasPrefix(rest, "////") || strings.HasPrefix(rest, "//") && !strings.HasPrefix(rest, "///")
	}
	return len(path) > 2 && strings.HasPrefix(path, "//") || strings.HasPrefix(path, "smb:")
}

// isReaderDownload matches the pages that version checks send old viewers to.
func isReaderDownload(link string) bool {
	u, err := url.Parse(link)
	if err != nil || u.User != nil || strings.Contains(u.Path, "..") {
		return false
	}
	return slices.Contains([]string{"cgi.adobe.com", "www.adobe.com", "get.adobe.com"}, u.Host) &&
		(strings.Contains(u.Path, "acrobat") || strings.Contains(u.Path, "reader"))
}
