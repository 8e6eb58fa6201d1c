package policy

import (
	"strings"
	"testing"

	"pdfverdict/features"
	"pdfverdict/features/finding"
)

func TestWhy(t *testing.T) {
	about := func(verdict Verdict, reason string, findings ...finding.Finding) Report {
		return Report{Verdict: verdict, Reason: "a.pdf: " + reason, PDFs: []PDF{
			{Name: "terms.pdf", Verdict: Clean}, {Name: "a.pdf", Verdict: verdict, Reason: reason, Findings: findings},
		}}
	}
	for want, report := range map[string]Report{
		"The PDF has a script that runs when it is opened. (script-on-open in a.pdf)":      about(Uncertain, "script-on-open", finding.Finding{ID: "script-on-open"}),
		"The PDF looks like phishing. It names a bank. (lure-brand in a.pdf)":              about(Uncertain, "lure-brand", finding.Finding{ID: "lure-brand", Detail: "It names a bank."}),
		"The PDF is built like known malicious files. (model in a.pdf)":                    about(Malicious, "the model says malicious"),
		"The PDF takes too long to be checked. (limits.scan_time in a.pdf)":                about(Unscanned, "reading took more than limits.scan_time (5s)"),
		"The message is too large to be checked. (limits.message_size)":                    {Verdict: Unscanned, Reason: "larger than limits.message_size (2 KiB)"},
		"The message could not be checked in full: a.7z: it is damaged. (unscanned)":       {Verdict: Unscanned, Reason: "a.7z: it is damaged"},
		"An attachment is locked with a password, so it could not be checked. (encrypted)": {Verdict: Encrypted, Reason: "a.zip: needs a password"},
	} {
		if got := report.Why(); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestEachSentenceHasItsFinding(t *testing.T) {
	known := 0
	for _, kind := range features.Kinds() {
		if sentence := Sentence(kind.New("detail", "")); !strings.HasPrefix(sentence, "The PDF ") || !strings.HasSuffix(sentence, ".") {
			t.Errorf("%s reads %q", kind.ID, sentence)
		}
		if findingSentences[kind.ID] != "" {
			known++
		}
	}
	if known != len(findingSentences) {
		t.Errorf("%d sentences are for no finding", len(findingSentences)-known)
	}
}
