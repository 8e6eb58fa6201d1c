// Package rules makes the rules that let a reviewer's decision stand for future
// mail, and keeps the daemon's copy of them fresh. Package cases stores them,
// and package policy applies them.
//
// Start with Proposal, which is shown to a person before it is stored, and with Watcher.
package rules

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"pdfverdict/config"
	"pdfverdict/features/address"
	"pdfverdict/features/link"
	"pdfverdict/milterd/internal/held/cases"
	"pdfverdict/milterd/internal/held/report"
	"pdfverdict/milterd/internal/policy"
)

// Proposal gathers rules that are not stored yet.
type Proposal struct {
	Config *config.Config
	Actor  string
	// Why, if set, takes the place of the reason that each rule is given.
	Why string

	Rules []cases.Rule
	// Notes are sentences on what was left out, and why. They may quote a message.
	Notes []string

	proposed map[string]bool
}

// origin is where a rule comes from.
type origin struct {
	why    string
	caseID cases.ID
}

// inCase is the origin of a rule about one of a case's PDFs.
func inCase(d cases.Details, pdf policy.PDF) origin {
	return origin{fmt.Sprintf("%s in case %s: %s", nameOf(pdf), d.QueueID, pdf.Why()), d.ID}
}

func nameOf(pdf policy.PDF) string { return cmp.Or(pdf.Name, "A PDF without a name") }

// add takes a life of zero for a rule that never expires.
func (p *Proposal) add(rule policy.Rule, life config.Duration, from origin) {
	if p.proposed[rule.Effect()] {
		return
	}
	if p.proposed == nil {
		p.proposed = map[string]bool{}
	}
	p.proposed[rule.Effect()] = true
	if rule.Made = time.Now(); life > 0 {
		rule.Expires = rule.Made.Add(life.Std())
	}
	p.Rules = append(p.Rules, cases.Rule{Rule: rule, MadeBy: p.Actor, Why: cmp.Or(p.Why, from.why), Case: from.caseID})
}

func (p *Proposal) note(format string, args ...any) {
	p.Notes = append(p.Notes, fmt.Sprintf(format, args...))
}

// Drop takes out the rules with these targets, defanged or not. It fails on one that no rule
// has, since a typing error would leave the rule in.
func (p *Proposal) Drop(targets ...string) error {
	for _, target := range targets {
		before := len(p.Rules)
		p.Rules = slices.DeleteFunc(p.Rules, func(r cases.Rule) bool { return link.Defang(r.Target) == link.Defang(target) })
		if len(p.Rules) == before {
			return fmt.Errorf("no rule would have the target %q; --dry-run shows the rules", target)
		}
	}
	return nil
}

// SpareRecipients takes out the blocks on the domains that the store has seen mail for.
// A bare PDF names no recipient, and a message only some.
func (p *Proposal) SpareRecipients(ctx context.Context, store *cases.Store) {
	if !slices.ContainsFunc(p.Rules, func(r cases.Rule) bool { return r.Kind == policy.BlockHost }) {
		return
	}
	domains, err := report.UsualDomains(ctx, store)
	if err != nil {
		p.note("The store cannot say which domains are yours, so check each host.")
	}
	for i, domain := range domains {
		domains[i] = address.ParseHost(domain).Site
	}
	p.Rules = slices.DeleteFunc(p.Rules, func(r cases.Rule) bool {
		ours := r.Kind == policy.BlockHost && overlaps(r.Target, domains)
		if ours {
			p.note("The host %s is left out, since mail for its domain passes here. To block it anyway, add it to links.blocked.", r.Target)
		}
		return ours
	})
}

// Allow proposes the narrowest rule that delivers mail like a case's from now on.
func (p *Proposal) Allow(d cases.Details) error {
	report := d.Report
	if report.Signature.Proves() && len(report.SenderReasons) > 0 {
		rule := policy.Rule{Kind: policy.AllowSender, Target: report.Signature.From, Reasons: report.SenderReasons}
		p.add(rule, p.Config.Rules.SenderLife, origin{fmt.Sprintf("case %s: %s", d.QueueID, d.Why), d.ID})
		p.note("%s Accounts get stolen, so the rule expires, and never covers a lure, a block, a dangerous finding or what could not be read.",
			report.Signature.Sentence())
		return nil
	}
	files := stopping(report)
	switch {
	case len(report.PDFs) == 0 && (d.ID == 0 || d.Restored):
		return errors.New("no rule can be made, because no report on this message was stored")
	case len(files) == 0 || report.StoppedOutsidePDFs:
		return errors.New("no rule can deliver such mail, because a part of it could not be read; " +
			"raise the limit that it passed, if any, or add an exception to the configuration")
	}
	for _, pdf := range files {
		p.add(policy.Rule{Kind: policy.AllowFile, Target: pdf.SHA256}, 0, inCase(d, pdf))
	}
	p.note("%s So only exact copies are allowed, from any sender, and a new version may be held again.", whyNoSenderRule(report))
	return nil
}

func whyNoSenderRule(report policy.Report) string {
	if report.Signature.Problem != "" {
		return report.Signature.Problem
	}
	return "A rule for a sender needs a checked DKIM signature, and never covers a lure, a block, a dangerous finding or what could not be read."
}

// stopping returns the PDFs for which the message was stopped.
func stopping(report policy.Report) []policy.PDF {
	return slices.DeleteFunc(slices.Clone(report.PDFs), func(pdf policy.PDF) bool { return pdf.Verdict == policy.Clean || pdf.Tolerated })
}
