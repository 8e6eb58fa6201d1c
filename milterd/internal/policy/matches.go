package policy

import (
	"slices"
	"strings"

	"pdfverdict/config"
	"pdfverdict/features/finding"
	"pdfverdict/milterd/internal/scan"
)

// match is a rule whose target is in a message.
type match struct {
	*Rule
	sha256 string // of the PDF that has the target; empty for a sender
}

type matches []match

// in returns those that are for the recipients of a domain.
func (m matches) in(domain config.DomainName) matches {
	return slices.DeleteFunc(slices.Clone(m), func(one match) bool {
		return len(one.Domains) > 0 && !slices.Contains(one.Domains, string(domain))
	})
}

// on returns the rule that allows a file, or else those that block it. Of an
// allow and a block on the file itself, the later one counts. An allowed file
// passes a block on its links, since someone has looked at exactly this file.
func (m matches) on(sha256 string) (allow *Rule, blocks []*Rule) {
	var latest *Rule
	for _, one := range m {
		if one.sha256 != sha256 {
			continue
		}
		if (one.Kind == AllowFile || one.Kind == BlockFile) && (latest == nil || one.compareAge(*latest) > 0) {
			latest = one.Rule
		}
		if !one.Kind.Allows() && !slices.Contains(blocks, one.Rule) {
			blocks = append(blocks, one.Rule)
		}
	}
	if latest != nil && latest.Kind == AllowFile {
		return latest, nil
	}
	return nil, blocks
}

// senderRule returns a rule that covers all the reasons, or nil.
func (m matches) senderRule(reasons []string) *Rule {
	for _, one := range m {
		lacks := func(reason string) bool { return !slices.Contains(one.Reasons, reason) }
		if one.Kind == AllowSender && len(reasons) > 0 && !slices.ContainsFunc(reasons, lacks) {
			return one.Rule
		}
	}
	return nil
}

// blockFinding is the id under which a report shows a block. No setting weighs it.
const blockFinding = "rule-block"

// withBlocks adds a finding for each of the first few blocks, behind the dangerous findings.
func withBlocks(findings []finding.Finding, blocks []*Rule) []finding.Finding {
	const most = 5
	kind := finding.Kind{ID: blockFinding, Severity: finding.Suspicious}
	at := slices.IndexFunc(findings, func(f finding.Finding) bool { return f.Severity != finding.Dangerous })
	if at < 0 {
		at = len(findings)
	}
	for i, r := range blocks[:min(len(blocks), most)] {
		findings = slices.Insert(findings, at+i, kind.New(r.name()+" "+r.Effect(), ""))
	}
	return findings
}

// The reasons of a sender rule that are not findings.
const (
	modelReason     = "model"
	encryptedReason = string(Encrypted)
)

// senderReasons returns what a new sender rule would name to deliver a file, and the
// part of that which an existing one must name. Accounts get stolen, so both are
// nil for a lure, a dangerous finding or a file that was not read.
func (s settings) senderReasons(file scan.PDF, weighed weighing, model Verdict) (all, needed []string) {
	doubted := model == Uncertain || model == Malicious
	if file.Unread != "" || model == Unscanned || weighed.dangerous {
		return nil, nil
	}
	for _, found := range weighed.standing {
		holds := found.Severity != finding.Note
		if isAboutLure(found) && (holds || doubted && !file.Ordinary) {
			return nil, nil
		}
		if holds {
			all = append(all, found.ID)
		}
	}
	// A finding explains the model's doubt, which comes and goes between two versions of a form.
	explained := model == Uncertain && len(all) > 0
	if file.Locked && s.actions.Encrypted != config.Accept {
		all = append(all, encryptedReason)
	}
	if needed = all; doubted {
		all = append(slices.Clone(all), modelReason)
	}
	if explained {
		return all, needed
	}
	return all, all
}

// isAboutLure reports whether a finding is about a PDF's links or its wording.
func isAboutLure(f finding.Finding) bool {
	return strings.HasPrefix(f.ID, "lure-") || strings.HasPrefix(f.ID, "link-") || f.ID == blockFinding
}
