// Package link judges a document's links by their text alone: nothing is
// fetched. Start at Rules.Judge.
//
// Each check yields a finding. A weak signal, which honest links show too, is
// a note; two of them on one link add up to a suspicious finding.
package link

import (
	"slices"
	"strings"

	"pdfverdict/features/finding"
)

// Link is a URL that a document offers.
type Link struct {
	URL       string
	Object    int
	QR        bool    // read from a QR code
	Automatic bool    // opened without a click
	Cover     float64 // the share of its page where a click opens it
}

const (
	// mostOfPage is the Cover from which a click is hard to avoid.
	mostOfPage = 0.5
	// A lure is a page or two around one destination, and perhaps a decoy.
	lurePages, lureSites = 2, 2
	// maxPerKind bounds the findings of a file with thousands of links.
	maxPerKind = 5
)

// A candidate is a link and where it leads.
type candidate struct {
	Link
	to target
}

// A document is what the checks know besides the link at hand.
type document struct {
	recipients recipients
	names      []protectedName
	hosts      map[string]signal // links tend to share their hosts
	sparse     bool              // shaped like a lure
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
	var found findings
	var open []candidate
	for _, l := range merged(links) {
		c := candidate{l, destination(l.URL)}
		switch domain, listed := r.lookUp(c.to); listed {
		case blockedDomain:
			found.add(signal{&blocked, "leads to the blocked domain " + bracketDots(domain)}, l)
		case unlisted:
			open = append(open, c)
		}
	}
	d := document{
		recipients: newRecipients(recipients),
		names:      protectedNames(recipients),
		hosts:      map[string]signal{},
		sparse:     pages <= lurePages && countSites(open) <= lureSites,
	}
	for _, c := range open {
		for _, s := range d.signals(c) {
			found.add(s, c.Link)
		}
	}
	found.add(farmSignal(open, pages))
	return found.list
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
		first.QR = first.QR || l.QR
		first.Automatic = first.Automatic || l.Automatic
		first.Cover = max(first.Cover, l.Cover)
	}
	return distinct
}

func (d *document) signals(c candidate) []signal {
	signals := slices.DeleteFunc([]signal{
		d.recipientSignal(c),
		coverSignal(c),
		automaticSignal(c),
		schemeSignal(c.to),
		addressSignal(c.to),
		userInfoSignal(c.to),
		d.lookAlikeSignal(c.to),
		d.downloadSignal(c.to),
		d.hostingSignal(c.to),
	}, func(s signal) bool { return s.kind == nil })

	var weak []string
	for _, s := range signals {
		if s.kind.Severity == finding.Note {
			weak = append(weak, s.detail)
		}
	}
	if len(weak) > 1 {
		signals = append(signals, signal{&lure, strings.Join(weak, "; ")})
	}
	return signals
}

func coverSignal(c candidate) signal {
	if c.Cover > mostOfPage && c.to.host != "" {
		return signal{&coversPage, "covers most of a page"}
	}
	return signal{}
}

func automaticSignal(c candidate) signal {
	if c.Automatic && c.to.host != "" {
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
	subject := "a link "
	if l.QR {
		subject = "a QR code's link "
	}
	f.list = append(f.list, s.kind.New(subject+s.detail, l.URL).In(l.Object))
}
