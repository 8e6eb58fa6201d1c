package policy

import (
	"cmp"
	"slices"

	"pdfverdict/config"
	"pdfverdict/features/finding"
	"pdfverdict/milterd/internal/scan"
)

// weighing is a file's findings as the operator weighs them, the gravest first.
type weighing struct {
	reported []finding.Finding // all but those that are turned off
	standing []finding.Finding // without those that the operator lowered to a note or exempted
	// exception names the rule that made one a note, if any did.
	exception string
}

func (p *Policy) weigh(r rules, file scan.PDF) weighing {
	w := weighing{reported: []finding.Finding{}}
	var waivedLinks []string
	for _, found := range file.Findings {
		setting := p.Config.Findings[found.ID]
		found.Severity = cmp.Or(finding.Severity(setting), found.Severity)
		rule, exempt := r.exemptsFinding(found.ID, file.SHA256)
		if exempt && found.Severity != finding.Note && setting != config.Off {
			found.Severity, w.exception = finding.Note, rule
		}
		if setting != config.Off {
			w.reported = append(w.reported, found)
		}
		if !exempt && setting != config.Off && setting != config.Severity(finding.Note) {
			w.standing = append(w.standing, found)
		} else if found.ID == "link-lure" {
			waivedLinks = append(waivedLinks, found.Excerpt)
		}
	}
	// Whoever waives link-lure waives the notes that it is made of.
	w.standing = slices.DeleteFunc(w.standing, func(f finding.Finding) bool {
		return f.Severity == finding.Note && slices.Contains(waivedLinks, f.Excerpt)
	})
	gravestFirst := func(a, b finding.Finding) int { return verdictOf(b.Severity).rank() - verdictOf(a.Severity).rank() }
	slices.SortStableFunc(w.reported, gravestFirst)
	slices.SortStableFunc(w.standing, gravestFirst)
	return w
}

func verdictOf(severity finding.Severity) Verdict {
	switch severity {
	case finding.Note:
		return Clean
	case finding.Suspicious:
		return Uncertain
	}
	return Malicious
}
