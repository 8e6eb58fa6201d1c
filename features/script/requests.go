package script

import (
	"strings"

	"pdfverdict/features/address"
)

// checkAddress judges a request. After a click it is just a link, provided
// that we can tell package link where it leads.
func (p *position) checkAddress(how string, target *value) {
	p.checkPaths(how, target)
	automatic := p.trigger.has(unattended)
	if !automatic && p.linkChoices(target) {
		return
	}
	for _, s := range p.possibleTexts(target) {
		to := address.Parse(s.text)
		known := s.complete || destinationIsFixed(s.text)
		if known && (how == "getURL" || how == "launchURL") && isReaderDownload(to, s.complete) {
			continue
		}
		if known {
			p.link(strings.TrimSpace(s.text))
		}
		switch {
		case address.ParsePath(s.text).Share(): // checkPaths has reported it
		case !to.Web() && to.Scheme != "" && !isContact(to):
			p.report(&network, how+" opens an address that is neither web nor mail", how)
		case automatic:
			p.report(&network, how+" runs without a click", how)
		case known || isContact(to):
		case target.has(decoded):
			p.report(&network, how+" is given a decoded address", how)
		case target.has(text):
			p.doubt(how+" is given an address that is computed", how)
		}
	}
}

func isContact(to address.Address) bool { return to.Scheme == "mailto" || to.Scheme == "tel" }

// destinationIsFixed reports whether the start of a web address says where it
// leads, whatever follows. It does not while the host is unfinished, or is a
// redirector's.
func destinationIsFixed(start string) bool {
	to := address.Parse(start)
	if !to.Web() || to.Host == "" {
		return false
	}
	for _, rest := range []string{"x.example/", "https://x.example/"} {
		if address.Parse(start+rest).Destination().Host != to.Host {
			return false
		}
	}
	return true
}

func (p *position) checkPaths(how string, paths ...*value) {
	for _, path := range paths {
		for _, s := range p.possibleTexts(path) {
			switch {
			case !address.ParsePath(s.text).Share():
			case p.trigger.has(unattended):
				p.report(&remotePath, how+" opens a Windows share without a click", how)
			case !s.complete && strings.Trim(s.text, `/\`) == "": // it says no more than a path that is wholly computed
			default:
				p.report(&network, how+" opens a Windows share", how)
			}
		}
	}
}

// isReaderDownload matches the pages that version checks send old viewers to.
// They add the viewer's version as a query, so only that may be computed.
func isReaderDownload(to address.Address, complete bool) bool {
	if hops, _ := to.Hops(); !to.Web() || to.User != "" || len(hops) > 1 || !complete && to.Query == "" {
		return false
	}
	switch strings.TrimSuffix(to.Host+to.Path, "/") {
	case "cgi.adobe.com/special/acrobat/update", "get.adobe.com/reader", "www.adobe.com/go/reader", "www.adobe.com/go/getreader",
		"www.adobe.com/go/reader_download", "www.adobe.com/go/acrreader", "www.adobe.com/products/acrobat/readstep.html",
		"www.adobe.com/products/acrobat/readstep2.html":
		return true
	}
	return false
}
