package policy

import (
	"testing"

	"pdfverdict/config"
	"pdfverdict/features/finding"
	"pdfverdict/milterd/internal/scan"
)

func ordinary(pdf *scan.PDF) { pdf.Ordinary = true }

func lure(pdf *scan.PDF) {
	pdf.Columns[wordingColumn], pdf.Suspicion = 90, finding.Finding{ID: "lure-link", Severity: finding.Suspicious}
}

func TestAWorseVerdictStillSaysWhatWasNotRead(t *testing.T) {
	if notes := judge(t, "", read(file(1, 0, lure, cutShort)), Envelope{}).Notes; len(notes) != 1 || notes[0] != "a.pdf: cut short" {
		t.Errorf("got %q", notes)
	}
}

func TestWhatStandsInTheWayOfTheSecondOpinion(t *testing.T) {
	short, covers := with("link-shortened", finding.Note), with("link-covers-page", finding.Note)
	sum, media := with("link-lure", finding.Suspicious), with("media", finding.Note)
	unknown, eval := with("script-unrecognised", finding.Note), with("script-eval", finding.Suspicious)
	for name, c := range map[string]struct {
		settings string
		file     scan.PDF
		want     Verdict
		findings int
	}{
		"a weak link signal":         {"", file(50, 0, short), Uncertain, 1},
		"one in an ordinary letter":  {"", file(50, 0, short, ordinary), Clean, 1},
		"one that is lowered":        {"findings.link-shortened = 'note'", file(50, 0, short), Clean, 1},
		"one that is exempt":         {"exceptions = [{findings = ['link-shortened']}]", file(50, 0, short), Clean, 1},
		"one that is off":            {"findings.link-shortened = 'off'", file(50, 0, short), Clean, 0},
		"two on a link":              {"", file(50, 0, short, covers, sum, ordinary), Uncertain, 3},
		"two whose sum is lowered":   {"findings.link-lure = 'note'", file(50, 0, short, covers, sum), Clean, 3},
		"two, of which one is off":   {"findings.link-shortened = 'off'", file(50, 0, short, covers, sum, ordinary), Clean, 1},
		"a player":                   {"", file(50, 0, media, ordinary), Uncertain, 1},
		"a player that is exempt":    {"exceptions = [{findings = ['media']}]", file(50, 0, media), Clean, 1},
		"an unknown script":          {"", file(50, 0, unknown), Uncertain, 1},
		"one that is turned off":     {"findings.script-unrecognised = 'off'", file(50, 0, unknown), Clean, 0},
		"eval that is lowered":       {"findings.script-eval = 'note'", file(50, 0, eval), Clean, 1},
		"that and an unknown script": {"findings.script-eval = 'note'", file(50, 0, eval, unknown), Uncertain, 2},
		"the letter view's doubt":    {"", file(50, 0, lure, ordinary), Uncertain, 1},
		"that doubt alone":           {"", file(1, 0, lure), Uncertain, 1},
		"that doubt, turned off":     {"findings.lure-link = 'off'", file(50, 0, lure), Clean, 0},
		"a doubt, whatever is given": {"findings.media = 'off'", file(50, 0, media, doubted), Uncertain, 0},
	} {
		cfg, err := config.Parse("", []byte(c.settings), []string{"link-shortened", "link-lure", "lure-link", "media", "script-unrecognised", "script-eval"})
		if err != nil {
			t.Fatal(err)
		}
		pdf := (&Policy{Config: cfg, Classifier: toyModel{}}).Judge(read(c.file), Envelope{}).PDFs[0]
		if pdf.Verdict != c.want || len(pdf.Findings) != c.findings {
			t.Errorf("%s: got %s with %v, want %s with %d findings", name, pdf.Verdict, pdf.Findings, c.want, c.findings)
		}
	}
}
