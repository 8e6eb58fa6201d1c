package letter

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"pdfverdict/features/address"
	"pdfverdict/features/link"
)

// Asks are the things that a letter asks its reader to use, and that could be
// blocked if it is a lure. A lure can plant honest links and numbers, so they
// hold only what the page is about, and nothing that a known party vouches for.
type Asks struct {
	Hosts []string `json:"hosts,omitempty"`
	// URLs are those whose host serves others too.
	URLs []string `json:"urls,omitempty"`
	// Number is a phone number's digits, without leading zeros.
	Number string `json:"number,omitempty"`
}

const (
	// ShortestNumber leaves out local numbers, which many towns share.
	ShortestNumber = 8
	longestURL     = 2000
	// likeALure is the likeness from which words read more like a lure's than not.
	likeALure = 50
)

// asks takes all the page's phones: a colleague who forwards a lure does not vouch for its number.
func (f *facts) asks(phones []phone) (a Asks) {
	linkWording, callWording := f.linkWording.passage, f.callWording.passage
	if len(f.phones) == 0 && len(phones) > 0 && !f.sentByBrand() {
		callWording = f.weights.judge(f.text, nil, CallModel, placesOf(phones)).passage
	}
	// Beside a button or a code, a number is only a help line unless its words are a lure's.
	helpLine := callWording < likeALure && slices.ContainsFunc(f.requests, func(q request) bool { return !q.shown() })
	if len(phones) > 0 && !f.sentByBrand() && !helpLine && (f.link.owner == nobody || callWording > linkWording) {
		a.Number = numberAskedFor(phones, callWording >= likeALure)
	}
	// Beside a number, a link must be a request by itself. So must a home page that is spelt out, as on a letterhead.
	incidental := a.Number != "" || f.link.shown() && !f.link.deep()
	if f.link.owner != nobody && (!incidental || linkWording >= likeALure && (a.Number == "" || !f.link.shown())) {
		a.add(f.link)
	}
	if code := slices.IndexFunc(f.requests, func(q request) bool { return q.QR && !q.vouched() }); code >= 0 {
		a.add(f.requests[code])
	}
	return a
}

// numberAskedFor prefers the number that the words press hardest, and then the first.
func numberAskedFor(phones []phone, lureWording bool) string {
	pressure := func(p phone) float64 { return 4*flag(p.disguised) + 2*flag(p.urged) + flag(p.objects) }
	best := slices.MaxFunc(phones, func(a, b phone) int { return cmp.Compare(pressure(a), pressure(b)) })
	digits := best.digits()
	if len(digits) < ShortestNumber || !best.urged && !best.disguised && (!lureWording || len(phones) > 1) {
		return ""
	}
	return digits
}

func (a *Asks) add(q request) {
	hops, _ := q.to.Hops()
	// A stranger who forwards to another may be an honest site's open redirector.
	forwards := slices.ContainsFunc(hops, func(hop address.Hop) bool { return hop.Possible && hop.Site != q.to.Site })
	list, target := &a.Hosts, q.to.Host
	switch bare := strings.TrimPrefix(target, "www."); {
	case q.owner == anyone || forwards || servesMany(q.to.Server):
		list, target = &a.URLs, oneURL(q)
	case q.to.IP.Is6():
		target = "[" + target + "]"
	case len(bare) >= len(q.to.Site):
		target = bare
	}
	if target != "" && !slices.Contains(*list, target) {
		*list = append(*list, target)
	}
}

// servesMany knows hosts that are no reason for doubt, but that much honest mail links to.
func servesMany(s address.Server) bool {
	return s.Under(
		// Counters of clicks, and mail gateways, whose links do not show their targets
		"sendgrid.net", "list-manage.com", "mandrillapp.com", "rs6.net", "pstmrk.it", "hubspotlinks.com", "awstrack.me",
		"mimecastprotect.com", "inky.com",
		// Makers of QR codes, and places to publish
		"qrcodes.pro", "flowcode.com", "shorturl.fm", "medium.com", "gitlab.com", "archive.org",
	)
}

// oneURL returns the URL without what names its reader, or "" if a block on it would cover the pages of others.
func oneURL(q request) string {
	to := q.to
	// Only the last parameter can go, and not if it is a redirector's target: the rest must still choose the page.
	last := strings.LastIndexByte(to.Query, '&') + 1
	if value := address.Unescape(to.Query[last:]); strings.Contains(value, "@") && !strings.Contains(value, "/") {
		to.Query = strings.TrimSuffix(to.Query[:last], "&")
	}
	url := to.Scheme + "://" + to.Host + to.Path
	if to.Query != "" {
		url += "?" + to.Query
	}
	routed := link.IsRoute(to)
	if routed {
		url += "#" + to.Fragment
	}
	wildcard := strings.HasSuffix(strings.TrimRight(address.Unescape(to.Path), "/"), "*")
	if len(url) > longestURL || wildcard || to.IP.Is6() || to.Query == "" && !routed && q.isProvidersPage() {
		return ""
	}
	return url
}

// isProvidersPage recognises a shared host's own pages, such as its home page,
// dropbox.com/login, or drive.google.com/open, which takes a file's id as a parameter.
func (q request) isProvidersPage() bool {
	page := strings.Trim(q.to.Path, "/")
	if q.brand == nil {
		return page == "" && (link.Shortener(q.to.Server) || strings.Count(strings.TrimPrefix(q.to.Host, "www."), ".") < 2)
	}
	return strings.Trim(page, "abcdefghijklmnopqrstuvwxyz") == "" && !link.Shortener(q.to.Server) || page == "" || path.Ext(page) == ".aspx"
}

// numbersOf returns the digits of each phone, for block lists.
func numbersOf(phones []phone) (numbers []string) {
	for _, p := range phones {
		numbers = append(numbers, p.digits())
	}
	return numbers
}
