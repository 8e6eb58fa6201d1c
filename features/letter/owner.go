package letter

import (
	"bytes"
	"cmp"
	"iter"
	"slices"
	"strings"

	"pdfverdict/features/address"
	"pdfverdict/features/brand"
	"pdfverdict/features/link"
	"pdfverdict/features/skeleton"
)

// An owner is whose a host is. A greater one gives less reason for trust.
type owner int

const (
	nobody    owner = iota
	recipient       // or a domain that the operator trusts
	wellKnown       // a brand, a service or a public body
	theSender
	stranger
	anyone // a shortener, or a host where anyone can publish
)

// vouched reports whether someone other than the sender answers for the host.
// A domain of one's own costs little.
func (o owner) vouched() bool { return o == recipient || o == wellKnown }

// A sender is what the From address tells.
type sender struct {
	site  string // empty if it tells nothing: there is none, it is free mail, or it fails DMARC
	free  bool
	owner owner
	brand *brand.Brand
}

func (r *Reader) senderOf(m Mail) sender {
	from := domainOf(m.From)
	if from.Host == "" || m.FailsDMARC {
		return sender{}
	}
	if brand.FreeMail(from.Site) || brand.FreeMail(from.Host) {
		return sender{free: true}
	}
	s := sender{site: from.Site}
	if s.owner, s.brand = r.ownerOf(from, m); s.owner == anyone && s.brand != nil {
		s.owner = wellKnown // anyone can put a file on dropbox.com, but not send mail from it
	}
	return s
}

// keeps reports whether a host is the sender's, or bears its name, as a firm's
// portal does at its provider: birch.portal.example for birch.example.
func (s sender) keeps(host address.Server) bool {
	const shortest = 4
	name, _, _ := strings.Cut(s.site, ".")
	// A name that someone vouches for is one that a lure would borrow.
	return host.Site == s.site || s.owner == stranger && len(name) >= shortest && strings.Contains("."+strings.TrimSuffix(host.Host, host.Site), "."+name+".")
}

func domainOf(mailAddress string) address.Address {
	return address.Parse("http://" + mailAddress[strings.LastIndexByte(mailAddress, '@')+1:])
}

func (r *Reader) ownerOf(a address.Address, m Mail) (owner, *brand.Brand) {
	isRecipients := func(to string) bool {
		return strings.HasSuffix(strings.ToLower(to), a.Site) && domainOf(to).Site == a.Site
	}
	switch known := r.brands.Owner(a.Host); {
	case r.links.Trusts(a.Server):
		return recipient, known
	case link.Shortener(a.Server) || link.AnyonePublishes(a):
		return anyone, known
	case (known == nil || known.Kind == brand.Local) && !m.NoEnvelope && slices.ContainsFunc(m.Recipients, isRecipients):
		return recipient, known
	case known != nil || link.Institutional(a.Server):
		return wellKnown, known
	}
	return stranger, nil
}

// A request is a web link that the reader is asked to use, and where it ends.
type request struct {
	link.Link
	to    address.Address
	owner owner
	brand *brand.Brand
}

func (r *Reader) requests(l Letter, from sender) iter.Seq[request] {
	return func(yield func(request) bool) {
		for _, candidate := range l.Links {
			hops, _ := address.Parse(candidate.URL).Hops() // package link reports one that is too deep
			for _, hop := range hops {
				if hop.Wrapper || !hop.Web() || !hop.OnInternet() {
					continue
				}
				q := request{Link: candidate, to: hop.Address}
				if q.owner, q.brand = r.ownerOf(q.to, l.Mail); q.owner == stranger && from.keeps(q.to.Server) {
					q.owner = theSender
				}
				if !yield(q) {
					return
				}
				// A good name may be an open redirector, so the addresses inside it count too.
				if !q.vouched() {
					break
				}
			}
		}
	}
}

func (q request) vouched() bool { return q.owner.vouched() }

// compare orders requests by how much they look like the point of the page.
func (q request) compare(other request) int {
	return cmp.Or(
		cmp.Compare(flag(!q.shown()), flag(!other.shown())),
		cmp.Compare(flag(q.deep()), flag(other.deep())),
		cmp.Compare(q.owner, other.owner),
		cmp.Compare(q.Cover, other.Cover),
	)
}

// shown reports whether the reader sees where the link leads, as on a letterhead.
func (q request) shown() bool {
	return q.Printed || !q.QR && q.to.Site != "" && strings.Contains(strings.ToLower(q.Label), q.to.Site)
}

// deep reports whether the link leads to more than a home page.
func (q request) deep() bool { return len(q.to.Path) > len("/") || q.to.Query != "" }

// names reports whether the names on the page make up most of a site's name, as
// "Birch & Sons Roofing" does for birch-roofing.example.
func (f *facts) names(site string) bool {
	const shortest = 4
	label, _, _ := strings.Cut(site, ".")
	name := skeleton.Append(nil, strings.ReplaceAll(label, "-", ""))
	rest := len(name)
	for i := range f.text.words {
		if spelling := f.text.spelt(i); len(spelling) >= shortest || len(spelling) == len(name) {
			if at := bytes.Index(name, spelling); at >= 0 && f.mayNameAFirm(i) {
				clear(name[at:][:len(spelling)])
				rest -= len(spelling)
			}
		}
	}
	return len(name) > 0 && 2*rest <= len(name)
}

// mayNameAFirm rules out what a lure's host borrows from its page: a brand, or
// the words of its pretext, as in secure-message-centre.example.
func (f *facts) mayNameAFirm(index int) bool {
	const lureWord = 1.0 // names weigh about nothing, since each is rare in training
	w := f.text.words[index]
	return !w.brand && w.cues == 0 && startsUpper(f.text.written(index)) &&
		float64(f.weights.sum(f.text.pieces(index, index+1), LinkModel))*WeightUnit < lureWord
}

// borrowedBy reports whether a host that is not the brand's has the brand's name in it.
func (m mention) borrowedBy(q request) bool {
	const shortest = 4
	name := skeleton.Append(nil, strings.ReplaceAll(m.name, " ", ""))
	return len(name) >= shortest && q.brand != m.brand && bytes.Contains(skeleton.Append(nil, strings.ReplaceAll(q.to.Host, "-", "")), name)
}
