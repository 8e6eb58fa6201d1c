package policy

import (
	"cmp"
	"slices"

	"pdfverdict/config"
	"pdfverdict/features/finding"
	"pdfverdict/milterd/internal/scan"
)

// twoLinkNotes is the finding that two notes on one link add up to.
const twoLinkNotes = "link-lure"

// weighing is a file's findings as the operator weighs them, the gravest first.
type weighing struct {
	reported []finding.Finding // all that are not turned off
	standing []finding.Finding // without those that the operator lowered to a note or exempted
	// exception names the rule that made one a note, if any did.
	exception string
	// dangerous says that a standing one is dangerous, or was before the operator weighed it.
	dangerous bool
}

func (p *Policy) weigh(exceptions exceptions, file scan.PDF) weighing {
	w := weighing{reported: []finding.Finding{}}
	var waivedLinks []string
	for _, found := range p.withoutOff(file.Findings) {
		setting := p.Config.Findings[found.ID]
		builtIn := found.Severity
		found.Severity = cmp.Or(finding.Severity(setting), found.Severity)
		rule, exempt := exceptions.liftFinding(found, file.SHA256)
		if exempt && found.Severity != finding.Note {
			found.Severity, w.exception = finding.Note, rule
		}
		w.reported = append(w.reported, found)
		if !exempt && setting != config.Severity(finding.Note) {
			w.standing = append(w.standing, found)
			w.dangerous = w.dangerous || builtIn == finding.Dangerous || found.Severity == finding.Dangerous
		} else if found.ID == twoLinkNotes {
			waivedLinks = append(waivedLinks, found.Excerpt)
		}
	}
	// Whoever waives the sum of two notes waives the notes.
	w.standing = slices.DeleteFunc(w.standing, func(f finding.Finding) bool {
		return f.Severity == finding.Note && slices.Contains(waivedLinks, f.Excerpt)
	})
	gravestFirst := func(a, b finding.Finding) int { return verdictOf(b.Severity).rank() - verdictOf(a.Severity).rank() }
	slices.SortStableFunc(w.reported, gravestFirst)
	slices.SortStableFunc(w.standing, gravestFirst)
	return w
}

// withoutOff drops the findings that are turned off. A link note that is off
// adds up with no other.
func (p *Policy) withoutOff(findings []finding.Finding) []finding.Finding {
	off := func(f finding.Finding) bool { return p.Config.Findings[f.ID] == config.Off }
	return slices.DeleteFunc(slices.Clone(findings), func(f finding.Finding) bool {
		if f.ID != twoLinkNotes || off(f) {
			return off(f)
		}
		notes := slices.DeleteFunc(slices.Clone(findings), func(n finding.Finding) bool { return n.Severity != finding.Note || n.Excerpt != f.Excerpt })
		return slices.ContainsFunc(notes, off) && len(slices.DeleteFunc(notes, off)) < 2
	})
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
