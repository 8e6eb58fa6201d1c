package policy

import (
	"encoding/json"
	"net/netip"
	"slices"
	"strings"
	"testing"

	"pdfverdict/classify"
	"pdfverdict/config"
	"pdfverdict/features"
	"pdfverdict/features/finding"
	"pdfverdict/milterd/internal/scan"
)

var (
	sizeColumn    = slices.Index(features.Columns, "size")
	scriptColumn  = slices.Index(features.Columns, "count_js")
	wordingColumn = slices.Index(features.Columns, "letter_link_wording")
	digest        = strings.Repeat("ab", 32)
)

// toyModel gives a percent of its votes for each byte and each script.
type toyModel struct{}

func (toyModel) Views(columns []float64, t classify.Thresholds) []classify.Opinion {
	votes := (columns[sizeColumn] + columns[scriptColumn]) / 100
	opinion := classify.Opinion{Votes: votes, Score: votes, Agreement: 2 * max(votes-0.5, 0.5-votes), Verdict: classify.Clean}
	if opinion.Agreement < t.MinAgreement {
		opinion.Verdict = classify.Uncertain
	} else if votes > 0.5 {
		opinion.Verdict = classify.Malicious
	}
	letter := classify.Opinion{View: classify.LetterView, Verdict: classify.Clean}
	if columns[wordingColumn] > 0 {
		letter.Verdict, letter.Votes, letter.Score = classify.Uncertain, 1, 1
	}
	return []classify.Opinion{opinion, letter}
}

func file(size, scripts float64, changes ...func(*scan.PDF)) scan.PDF {
	pdf := scan.PDF{Name: "a.pdf", SHA256: digest, Columns: make([]float64, len(features.Columns))}
	pdf.Columns[sizeColumn], pdf.Columns[scriptColumn] = size, scripts
	for _, change := range changes {
		change(&pdf)
	}
	return pdf
}

func with(id string, severity finding.Severity) func(*scan.PDF) {
	return func(pdf *scan.PDF) { pdf.Findings = append(pdf.Findings, finding.Finding{ID: id, Severity: severity}) }
}

func locked(pdf *scan.PDF)   { pdf.Locked = true }
func cutShort(pdf *scan.PDF) { pdf.Unread = "cut short" }
func fragment(pdf *scan.PDF) { pdf.Fragment = true }
func doubted(pdf *scan.PDF)  { pdf.Doubts = []string{"an unknown action"} }
func another(pdf *scan.PDF)  { pdf.SHA256 = strings.Repeat("cd", 32) }

func read(pdfs ...scan.PDF) scan.Result { return scan.Result{PDFs: pdfs} }

func judge(t *testing.T, settings string, result scan.Result, envelope Envelope) Report {
	t.Helper()
	cfg, err := config.Parse("", []byte(settings), []string{"packed", "launch"})
	if err != nil {
		t.Fatal(err)
	}
	return (&Policy{Config: cfg, Classifier: toyModel{}}).Judge(result, envelope)
}

func expect(t *testing.T, report Report, want string) {
	t.Helper()
	if got := string(report.Verdict) + " " + string(report.Action); got != want {
		t.Errorf("got %s (%s), want %s", got, report.Reason, want)
	}
}

func TestVerdicts(t *testing.T) {
	for name, c := range map[string]struct {
		settings string
		read     scan.Result
		want     string
	}{
		"no PDF":                 {"", scan.Result{Skipped: []string{"a.zip is damaged"}}, "none accept"},
		"ordinary":               {"", read(file(1, 0, with("packed", finding.Note))), "clean accept"},
		"suspicious finding":     {"", read(file(1, 0, with("packed", finding.Suspicious))), "uncertain quarantine"},
		"dangerous finding":      {"", read(file(1, 0, with("packed", finding.Dangerous))), "malicious quarantine"},
		"severity lowered":       {"findings.packed = 'note'", read(file(1, 0, with("packed", finding.Dangerous))), "clean accept"},
		"severity raised":        {"findings.packed = 'dangerous'", read(file(1, 0, with("packed", finding.Note))), "malicious quarantine"},
		"locked":                 {"", read(file(1, 0, locked)), "encrypted accept"},
		"locked with a launch":   {"", read(file(1, 0, locked, with("launch", finding.Dangerous))), "malicious quarantine"},
		"locked archive":         {"", scan.Result{Locked: []string{"a.zip"}}, "encrypted accept"},
		"limit before any PDF":   {"", scan.Result{Unread: []string{"too deep"}}, "unscanned quarantine"},
		"limit after a PDF":      {"", scan.Result{PDFs: []scan.PDF{file(1, 0)}, Unread: []string{"too deep"}}, "unscanned quarantine"},
		"cut short":              {"", read(file(1, 0, cutShort)), "unscanned quarantine"},
		"scrap":                  {"actions.malicious = 'reject'", read(file(99, 0, cutShort)), "unscanned quarantine"},
		"start of a PDF":         {"", read(file(99, 0, fragment)), "clean accept"},
		"start of a script":      {"", read(file(99, 0, fragment, doubted)), "malicious quarantine"},
		"start of an attack":     {"", read(file(1, 0, fragment, with("launch", finding.Dangerous))), "malicious quarantine"},
		"scrap with a script":    {"", read(file(99, 0, cutShort, doubted)), "malicious quarantine"},
		"no columns":             {"", read(scan.PDF{}), "unscanned quarantine"},
		"worst of several":       {"", read(file(1, 0), file(99, 0, doubted), file(1, 0, locked)), "malicious quarantine"},
		"strictest action":       {"actions.encrypted = 'reject'", read(file(99, 0, doubted), file(1, 0, locked)), "malicious reject"},
		"strictest in one PDF":   {"actions.uncertain = 'accept'", read(file(50, 0, doubted, cutShort)), "uncertain quarantine"},
		"one action for one PDF": {"actions.uncertain = 'reject'", read(file(50, 0, with("packed", finding.Dangerous))), "malicious quarantine"},
		"agreement lowered":      {"thresholds.min_agreement = 0.1", read(file(40, 0, doubted)), "clean accept"},
	} {
		t.Run(name, func(t *testing.T) { expect(t, judge(t, c.settings, c.read, Envelope{}), c.want) })
	}
}

func TestSecondOpinion(t *testing.T) {
	for name, c := range map[string]struct {
		settings string
		file     scan.PDF
		want     Verdict
		says     string
	}{
		"split votes":          {"", file(50, 0), Clean, "cleared"},
		"a harmless script":    {"", file(10, 89, with("form-script", finding.Note)), Clean, "cleared"},
		"split without it":     {"", file(50, 49), Clean, "cleared"},
		"malicious without it": {"", file(90, 9), Uncertain, "lowered"},
		"turned off":           {"thresholds.second_opinion = false", file(50, 0), Uncertain, "turned off"},
		"locked":               {"", file(50, 0, locked), Encrypted, "password"},
		"locked and malicious": {"", file(10, 89, locked), Malicious, "password"},
		"locked with a script": {"", file(50, 0, locked, doubted), Uncertain, "an unknown action"},
		"not read":             {"", file(50, 0, cutShort, doubted), Uncertain, "cut short"},
		"suspicious":           {"", file(50, 0, with("packed", finding.Suspicious)), Uncertain, "packed is suspicious"},
		"raised to suspicious": {"findings.packed = 'suspicious'", file(50, 0, with("packed", finding.Note)), Uncertain, "packed is suspicious"},
		"a note on a link":     {"", file(50, 0, with("link-farm", finding.Note)), Uncertain, "link-farm"},
		"not recognised":       {"", file(10, 89, doubted), Malicious, "an unknown action"},
	} {
		t.Run(name, func(t *testing.T) {
			pdf := judge(t, c.settings, read(c.file), Envelope{}).PDFs[0]
			if pdf.Verdict != c.want || !strings.Contains(pdf.SecondOpinion, c.says) {
				t.Errorf("got %s (%s), want %s (%s)", pdf.Verdict, pdf.SecondOpinion, c.want, c.says)
			}
			if pdf.ModelVerdict == Clean {
				t.Error("the model's own verdict was overwritten")
			}
		})
	}
}

func TestRecipientsMustAllConsentToLoseMail(t *testing.T) {
	const settings = `domains = [
		{name = "reject.test", actions.malicious = "reject"},
		{name = "discard.test", actions.malicious = "discard"},
		{name = "defer.test", actions.malicious = "tempfail"},
		{name = "accept.test", actions.malicious = "accept"}]`
	for recipients, want := range map[string]string{
		"a@reject.test b@REJECT.test":  "reject",
		"a@discard.test":               "discard",
		"a@accept.test":                "accept",
		"a@sub.accept.test":            "quarantine",
		"a@reject.test b@accept.test":  "quarantine",
		"a@reject.test b@discard.test": "quarantine",
		"a@discard.test postmaster":    "quarantine",
		"a@defer.test b@accept.test":   "tempfail",
	} {
		t.Run(recipients, func(t *testing.T) {
			expect(t, judge(t, settings, read(file(99, 0, doubted)), Envelope{Recipients: strings.Fields(recipients)}), "malicious "+want)
		})
	}
}

func TestDomainThresholds(t *testing.T) {
	const settings = `domains = [{name = "bücher.test", thresholds.min_agreement = 0.1}]`
	split := read(file(40, 0, doubted))
	expect(t, judge(t, settings, split, Envelope{Recipients: []string{"a@xn--bcher-kva.test"}}), "clean accept")
	expect(t, judge(t, settings, split, Envelope{Recipients: []string{"a@bücher.test", "b@other.test"}}), "uncertain quarantine")
}

func TestExceptions(t *testing.T) {
	packed := with("packed", finding.Dangerous)
	bad := read(file(1, 0, packed))
	office := netip.MustParseAddr("::ffff:192.0.2.7")
	const partner = "senders = ['@partner.test'], networks = ['192.0.2.0/24']"
	for name, c := range map[string]struct {
		rule     string
		read     scan.Result
		envelope Envelope
		want     string
	}{
		"hash":                {"sha256 = ['" + digest + "']", bad, Envelope{}, "malicious accept"},
		"hash beside another": {"sha256 = ['" + digest + "']", read(file(1, 0, packed), file(1, 0, packed, another)), Envelope{}, "malicious quarantine"},
		"hash beside a bomb":  {"sha256 = ['" + digest + "']", scan.Result{PDFs: bad.PDFs, Unread: []string{"bomb"}}, Envelope{}, "malicious quarantine"},
		"finding":             {"findings = ['packed']", bad, Envelope{}, "clean accept"},
		"another finding":     {"findings = ['launch']", bad, Envelope{}, "malicious quarantine"},
		"finding, not model":  {"findings = ['packed']", read(file(99, 0, packed, doubted)), Envelope{}, "malicious quarantine"},
		"finding elsewhere":   {"findings = ['packed'], sha256 = ['" + digest + "']", read(file(1, 0, packed, another)), Envelope{}, "malicious quarantine"},
		"recipient":           {"recipients = ['abuse@a.test']", bad, Envelope{Recipients: []string{"Abuse@A.test"}}, "malicious accept"},
		"recipient as cover":  {"recipients = ['abuse@a.test']", bad, Envelope{Recipients: []string{"abuse@a.test", "ceo@a.test"}}, "malicious quarantine"},
		"user":                {"users = ['scanner']", bad, Envelope{Login: "scanner"}, "malicious accept"},
		"no login":            {"users = ['scanner']", bad, Envelope{}, "malicious quarantine"},
		"sender and network":  {partner, bad, Envelope{Sender: "x@partner.test", Client: office}, "malicious accept"},
		"forged sender":       {partner, bad, Envelope{Sender: "x@partner.test", Client: netip.MustParseAddr("198.51.100.1")}, "malicious quarantine"},
		"sender in a name":    {partner, bad, Envelope{Sender: `"x@partner.test"@evil.test`, Client: office}, "malicious quarantine"},
	} {
		t.Run(name, func(t *testing.T) {
			report := judge(t, "exceptions = [{name = 'rule', "+c.rule+"}]", c.read, c.envelope)
			expect(t, report, c.want)
			if report.Action == config.Accept && report.Exception != "rule" {
				t.Errorf("exception = %q, want the rule's name", report.Exception)
			}
		})
	}
}

func TestAuthenticatedMail(t *testing.T) {
	const settings = "authenticated = {headers = false, actions.malicious = 'reject'}"
	own := judge(t, settings, read(file(99, 0, doubted)), Envelope{Login: "ann"})
	expect(t, own, "malicious reject")
	foreign := judge(t, settings, read(file(99, 0, doubted)), Envelope{})
	expect(t, foreign, "malicious quarantine")
	if !own.Unmarked || foreign.Unmarked {
		t.Errorf("unmarked: own %v, foreign %v", own.Unmarked, foreign.Unmarked)
	}
}

func TestReportHasNoNullsAndNoPasswords(t *testing.T) {
	for _, result := range []scan.Result{{}, read(file(1, 0)), {Unread: []string{"bomb"}}} {
		result.Passwords = []string{"hunter2"}
		report := judge(t, "", result, Envelope{})
		text, err := json.Marshal(report)
		if err != nil || strings.Contains(string(text), "null") || strings.Contains(string(text), "hunter2") {
			t.Errorf("report = %s, %v", text, err)
		}
		if got := report.Mask("use hunter2"); got != "use ***" {
			t.Errorf("Mask = %q", got)
		}
	}
}
