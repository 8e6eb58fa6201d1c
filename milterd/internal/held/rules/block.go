package rules

import (
	"errors"
	"slices"

	"pdfverdict/config"
	"pdfverdict/features/address"
	"pdfverdict/features/brand"
	"pdfverdict/milterd/internal/held/cases"
	"pdfverdict/milterd/internal/policy"
)

// BlockCase proposes the rules that hold the next copies of a case's mail.
func (p *Proposal) BlockCase(d cases.Details) error {
	if len(d.Report.PDFs) == 0 {
		return errors.New("its case has no PDF, so there is nothing to block")
	}
	p.block(d.Report, func(pdf policy.PDF) origin { return inCase(d, pdf) })
	return nil
}

// BlockReported does the same for a message or a file that was just judged.
func (p *Proposal) BlockReported(path string, report policy.Report) {
	if len(report.PDFs) == 0 {
		p.note("%s has no PDF that could be read.", path)
	}
	p.block(report, func(pdf policy.PDF) origin { return origin{why: nameOf(pdf) + ", reported in " + path} })
}

func (p *Proposal) block(report policy.Report, originOf func(policy.PDF) origin) {
	highest := highestSuspicion(report)
	for i, pdf := range report.PDFs {
		if suspicion(report, i) == highest {
			p.blockPDF(pdf, originOf(pdf))
		} else {
			p.note("%s is left out, since an attack may travel with honest files. To block it too, give that file alone to 'milterd rules block'.", nameOf(pdf))
		}
	}
}

func (p *Proposal) blockPDF(pdf policy.PDF, from origin) {
	add := func(kind policy.RuleKind, targets ...string) {
		for _, target := range targets {
			p.add(policy.Rule{Kind: kind, Target: target}, p.Config.Rules.BlockLife, from)
		}
	}
	// The reading of the PDF has left out most of these, but it knew only
	// that message's recipients, and the settings of that time.
	own := ownDomains(p.Config)
	known := slices.Concat(own, brandDomains())
	hosts := slices.DeleteFunc(slices.Clone(pdf.Asks.Hosts), func(host string) bool { return overlaps(host, known) })
	urls := slices.DeleteFunc(slices.Clone(pdf.Asks.URLs), func(url string) bool { return address.Parse(url).Under(own...) })
	add(policy.BlockFile, pdf.SHA256)
	add(policy.BlockHost, hosts...)
	add(policy.BlockURL, urls...)
	if pdf.Asks.Number != "" {
		add(policy.BlockNumber, pdf.Asks.Number)
	} else if len(hosts)+len(urls) == 0 && len(pdf.Links) > 0 {
		p.note("No link of %s is blocked: each is a brand's, trusted or your own, or the page does not ask its reader to use it.", nameOf(pdf))
	}
}

// suspicion ranks a PDF among those of its message. Only the highest are blocked.
func suspicion(report policy.Report, i int) int {
	pdf := report.PDFs[i]
	asks := len(pdf.Asks.Hosts)+len(pdf.Asks.URLs) > 0 || pdf.Asks.Number != ""
	switch {
	case pdf.Verdict != policy.Clean && pdf.Verdict != policy.Encrypted:
		return 3
	case asks && i < len(report.Read.PDFs) && !report.Read.PDFs[i].Ordinary:
		return 2
	case asks || pdf.Verdict == policy.Encrypted:
		return 1
	}
	return 0
}

func highestSuspicion(report policy.Report) (highest int) {
	for i := range report.PDFs {
		highest = max(highest, suspicion(report, i))
	}
	return highest
}

// overlaps reports whether a block on a host and its subdomains would hit any of the domains.
func overlaps(host string, domains []string) bool {
	return address.ParseHost(host).Under(domains...) ||
		slices.ContainsFunc(domains, func(domain string) bool { return address.Server{Host: domain}.Under(host) })
}

func brandDomains() (domains []string) {
	for _, b := range brand.Known().All() {
		domains = append(domains, b.Domains...)
	}
	return domains
}

// ownDomains are all that the configuration names as the operator's, or as trusted.
func ownDomains(cfg *config.Config) (domains []string) {
	listed, mail := slices.Clone(cfg.Links.Trusted), slices.Clone(cfg.Quarantine.NotifyRecipients)
	for _, entry := range cfg.Brands {
		listed = append(listed, entry.Domains...)
	}
	for _, entry := range cfg.Domains {
		mail = append(mail, entry.Name)
	}
	for _, domain := range listed {
		domains = append(domains, string(domain))
	}
	for _, domain := range append(mail, config.DomainOf(string(cfg.Quarantine.NoticeFrom))) {
		if domain != "" {
			domains = append(domains, address.ParseHost(string(domain)).Site)
		}
	}
	return domains
}
