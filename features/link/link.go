// Package link judges a document's links by their text alone: nothing is
// fetched. Start at Rules.Judge.
//
// Each check yields a finding. A weak signal, which honest links show too, is
// a note; two of them on one link add up to a suspicious finding.
package link

import (
	"slices"
	"strings"

	"pdfverdict/features/address"
	"pdfverdict/features/brand"
	"pdfverdict/features/finding"
)

// Link is a URL that a document offers.
type Link struct {
	URL       string
	Object    int
	QR        bool    // read from a QR code
	Printed   bool    // only text on a page, though viewers may make it clickable
	Margin    bool    // printed only where a browser names the page that it prints
	Automatic bool    // opened without a click
	Noted     bool    // a share that has a finding of its own, to which weak signals add nothing
	Cover     float64 // the share of its page where a click opens it
	Front     bool    // a click on one of the first pages opens it
	Label     string  // the words under it there
}

const (
	// mostOfPage is the Cover from which a click is hard to avoid.
	mostOfPage = 0.5
	// A lure is a page or two around one destination, and perhaps a decoy.
	lurePages, lureSites = 2, 2
	// maxPerKind bounds the findings of a file with thousands of links.
	maxPerKind = 5
)

// A candidate is a link and one place where it may end.
type candidate struct {
	Link
	to address.Address
}

// A document is what the checks know besides the link at hand.
type document struct {
	recipients recipients
	brands     *brand.Table
	names      []protectedName
	hosts      map[hostUse]imitation // links tend to share their hosts
	sites      map[string]bool       // where the links lead, printed ones too
	sparse     bool                  // shaped like a lure
}

// A signal is the outcome of one check. The zero value means nothing seen.
type signal struct {
	kind   *finding.Kind
	detail string
}

// Judge returns the findings for the links of a document of so many pages,
// mailed to the recipients. A link on a trusted domain raises none.
func (r *Rules) Judge(links []Link, pages int, recipients []string) []finding.Finding {
	if len(links) == 0 {
		return nil
	}
	if r == nil {
		r = defaultRules()
	}
	var found findings
	var open [][]candidate // for each link
	var likeliest []candidate
	for _, l := range merged(links) {
		if ends, stop := r.follow(l); stop.kind != nil {
			found.add(stop, l)
		} else if len(ends) > 0 {
			open, likeliest = append(open, ends), append(likeliest, ends[0])
		}
	}
	d := r.newDocument(likeliest, pages, recipients)
	for _, ends := range open {
		for _, s := range d.signals(ends) {
			found.add(s, ends[0].Link)
		}
	}
	found.add(farmSignal(likeliest, pages))
	return found.list
}

// follow returns the places where a link may end, other than trusted ones, or
// the signal that settles the matter.
func (r *Rules) follow(l Link) (ends []candidate, stop signal) {
	hops, complete := address.Parse(l.URL).Hops()
	for _, hop := range hops {
		switch domain, listed := r.lookUp(hop.Server); {
		case listed == blockedDomain:
			return nil, signal{&blocked, "leads to the blocked domain " + bracketDots(domain)}
		case listed == unlisted && !hop.Wrapper:
			ends = append(ends, candidate{l, hop.Address})
		}
	}
	if !complete {
		return nil, signal{&nested, "has too many addresses inside one another to be judged"}
	}
	return ends, signal{}
}

func (r *Rules) newDocument(links []candidate, pages int, recipients []string) *document {
	d := &document{
		recipients: newRecipients(recipients),
		brands:     r.brands,
		names:      withRecipients(r.names(), recipients),
		hosts:      map[hostUse]imitation{},
		sites:      map[string]bool{},
	}
	// Small print must not make a lure look like a document with many links.
	clickable := map[string]bool{}
	for _, c := range links {
		if c.to.Web() {
			d.sites[c.to.Site] = true
		}
		if c.to.Web() && !c.Printed {
			clickable[c.to.Site] = true
		}
	}
	d.sparse = pages <= lurePages && len(clickable) <= lureSites
	return d
}

// merged joins the links that have one URL, so that their signals add up.
func merged(links []Link) (distinct []Link) {
	index := make(map[string]int, len(links))
	for _, l := range links {
		i, seen := index[l.URL]
		if !seen {
			index[l.URL] = len(distinct)
			distinct = append(distinct, l)
			continue
		}
		first := &distinct[i]
		first.Printed = first.Printed && l.Printed
		first.Noted = first.Noted && l.Noted
		first.QR = first.QR || l.QR
		first.Automatic = first.Automatic || l.Automatic
		first.Cover = max(first.Cover, l.Cover)
	}
	return distinct
}

// signals returns one signal of each kind that a link raises at any of its ends.
func (d *document) signals(ends []candidate) (signals []signal) {
	var weak []string
	for _, c := range ends {
		for _, s := range d.check(c) {
			if slices.ContainsFunc(signals, func(earlier signal) bool { return earlier.kind == s.kind }) {
				continue
			}
			if signals = append(signals, s); s.kind.Severity == finding.Note {
				weak = append(weak, s.detail)
			}
		}
	}
	if len(weak) > 1 {
		signals = append(signals, signal{&lure, strings.Join(weak, "; ")})
	}
	return signals
}

// check runs every check on one end of a link. Honest documents print all sorts
// of addresses, as examples and as warnings. So a printed one raises only strong
// signals, and only where it is nearly all that the document offers.
func (d *document) check(c candidate) []signal {
	if c.Printed && (!d.sparse || len(d.sites) > lureSites) {
		return nil
	}
	return slices.DeleteFunc([]signal{
		d.recipientSignal(c),
		coverSignal(c),
		automaticSignal(c),
		schemeSignal(c.to),
		addressSignal(c.to),
		d.userInfoSignal(c.to),
		d.lookAlikeSignal(c),
		d.downloadSignal(c),
		d.hostingSignal(c.to),
	}, func(s signal) bool { return s.kind == nil || (c.Printed || c.Noted) && s.kind.Severity == finding.Note })
}

func coverSignal(c candidate) signal {
	if c.Cover > mostOfPage && c.to.Host != "" {
		return signal{&coversPage, "covers most of a page"}
	}
	return signal{}
}

func automaticSignal(c candidate) signal {
	if c.Automatic && c.to.Host != "" {
		return signal{&automatic, "opens without a click"}
	}
	return signal{}
}

// findings keeps the first few of each kind.
type findings struct {
	list  []finding.Finding
	count map[*finding.Kind]int
}

func (f *findings) add(s signal, l Link) {
	if s.kind == nil || f.count[s.kind] == maxPerKind {
		return
	}
	if f.count == nil {
		f.count = map[*finding.Kind]int{}
	}
	f.count[s.kind]++
	f.list = append(f.list, s.about(l))
}

func (s signal) about(l Link) finding.Finding {
	subject := "a link "
	if l.QR {
		subject = "a QR code's link "
	} else if l.Printed {
		subject = "a printed address "
	}
	return s.kind.New(subject+s.detail, l.URL).In(l.Object)
}
