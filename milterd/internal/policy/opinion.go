package policy

import (
	"strings"

	"pdfverdict/classify"
	"pdfverdict/features"
	"pdfverdict/features/finding"
	"pdfverdict/milterd/internal/scan"
)

// secondOpinion is the one place where a file that the model doubts is waved
// through. It returns the new verdict and what was done.
func secondOpinion(doubt Verdict, file scan.PDF, ask func([]float64) classify.Opinion) (Verdict, string) {
	if obstacle := whyNotHarmless(file); obstacle != "" {
		return doubt, "not cleared: " + obstacle
	}
	if file.Locked {
		return lockedOpinion(doubt)
	}
	const harmless = "the file was read to the end and all its active content is known to be harmless"
	if doubt == Uncertain {
		return Clean, "cleared: " + harmless
	}
	if ask(features.WithoutActiveContent(file.Columns)).Verdict == classify.Malicious {
		return Uncertain, "lowered to uncertain: " + harmless + ", but the model says malicious without that content too"
	}
	return Clean, "cleared: " + harmless + ", and without that content the model does not say malicious"
}

// lockedOpinion never says clean. But one locked invoice in twenty splits the
// vote, and holding those would not stop an attacker, who can lock all away.
func lockedOpinion(doubt Verdict) (Verdict, string) {
	if doubt == Uncertain {
		return Encrypted, "lowered to encrypted: the file " + needsPassword + ", and what is visible of it is harmless"
	}
	return doubt, "not cleared: the file " + needsPassword
}

// whyNotHarmless returns the first thing that stands against the file, or "".
func whyNotHarmless(file scan.PDF) string {
	if file.Unread != "" {
		return "the file was not read to the end: " + file.Unread
	}
	for _, found := range file.Findings {
		if found.Severity != finding.Note {
			return found.ID + " is " + string(found.Severity)
		}
		if found.ID == "media" {
			return "it has content for a player, which is not read"
		}
		// A lure has no active content; only its links and its words tell it from a letter.
		if strings.HasPrefix(found.ID, "link-") && !file.Ordinary {
			return "a link raises " + found.ID + ", and the page's words do not show an ordinary document"
		}
	}
	return firstDoubt(file)
}

// firstDoubt names active content that was not recognised, or returns "". A script that is
// not has a finding, so that the operator can let it pass.
func firstDoubt(file scan.PDF) string {
	if len(file.Doubts) > 0 {
		return file.Doubts[0]
	}
	for _, found := range file.Findings {
		if strings.HasPrefix(found.ID, "script-") || strings.HasPrefix(found.ID, "xfa-") {
			return "a script is not known to be harmless: " + found.Detail
		}
	}
	return ""
}
