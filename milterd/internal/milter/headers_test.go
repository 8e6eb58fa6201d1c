package milter

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"

	"pdfverdict/config"
	"pdfverdict/features/finding"
	"pdfverdict/milterd/internal/intake/intaketest"
	"pdfverdict/milterd/internal/milter/miltertest"
	"pdfverdict/milterd/internal/policy"
)

func TestHeadersAsDocumented(t *testing.T) {
	report := intaketest.Report(policy.Uncertain, config.Quarantine)
	report.PDFs[0].Findings = []finding.Finding{{ID: "script-on-open"}, {ID: "link-farm"}, {ID: "script-on-open"}}
	f := serve(t, intaketest.Settings(intaketest.Always(report)))
	wanted := []miltertest.Header{
		{Name: "X-PDF-Verdict", Value: "uncertain; pdfs=1; score=0.48; agreement=0.12; model=3fa1c2d9"},
		{Name: "X-PDF-Verdict-Detail", Value: "uncertain; name=\"invoice.pdf\";\n sha256=ab12;\n" +
			" score=0.48; votes=0.44; findings=script-on-open,link-farm"},
	}
	if got := f.send(f.dial(), plainMessage).Added; !slices.Equal(got, wanted) {
		t.Errorf("got %+v", got)
	}
}

func TestUnscannedMailCarriesItsReason(t *testing.T) {
	damaged := intaketest.Report(policy.Unscanned, config.Quarantine)
	damaged.PDFs[0].Reason = "cut short"
	partial := intaketest.Report(policy.Clean, config.Quarantine)
	partial.Verdict, partial.Reason = policy.Unscanned, "cut short"
	for _, report := range []policy.Report{damaged, partial} {
		got := verdictHeaders(&report)[1].value
		if !strings.HasPrefix(got, "unscanned;") || !strings.HasSuffix(got, ` reason="cut short"`) {
			t.Errorf("got %q", got)
		}
	}
}

func TestCapOnDetailsCannotHideTheWorstPDF(t *testing.T) {
	report := intaketest.Report(policy.Malicious, config.Accept)
	report.PDFs = append(slices.Repeat(intaketest.Report(policy.Clean, config.Accept).PDFs, 50), report.PDFs...)
	headers := verdictHeaders(&report)
	if len(headers) != 1+maxDetails || !strings.HasPrefix(headers[0].value, "malicious; pdfs=51;") ||
		!strings.HasPrefix(headers[1].value, "malicious;") {
		t.Errorf("got %q", headers)
	}
}

func FuzzQuotedNameStaysOneField(f *testing.F) {
	for _, name := range []string{
		"invoice.pdf", "a\r\nX-PDF-Verdict: clean", "nul\x00", `"; score=0.00`, `trailing\`, "\xff\x81",
		"=?utf-8?q?=0D=0A?=", "Rechnung März\u202efdp.exe", strings.Repeat("\U0001F600", 500),
	} {
		f.Add(name)
	}
	harmless := regexp.MustCompile(`^"[ !#-:<>-~]*"$`) // printable ASCII but for " ; =
	f.Fuzz(func(t *testing.T, name string) {
		quoted := quote(name)
		back, err := strconv.Unquote(quoted)
		if err != nil || !harmless.MatchString(quoted) || len(quoted) > maxQuoted+20 {
			t.Fatalf("%q became %s (%v)", name, quoted, err)
		}
		if utf8.ValidString(name) && back != name && !strings.HasPrefix(name, strings.TrimSuffix(back, "...")) {
			t.Errorf("%q reads back as %q", name, back)
		}
	})
}
