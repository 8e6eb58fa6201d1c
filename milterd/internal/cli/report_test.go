package cli

import (
	"regexp"
	"strings"
	"testing"

	"pdfverdict/milterd/internal/held/cases/casetest"
	"pdfverdict/milterd/internal/held/report"
)

func TestReportOfMonitoredMail(t *testing.T) {
	h := newMailHost(t)
	h.fillQueue()
	if got := h.run("", "report", "--json"); !strings.Contains(got, `"messages":0,`) || !strings.Contains(got, `"days":[],"reasons":[]`) {
		t.Errorf("an empty store gives %s", got)
	}
	m := casetest.Message("AAAAAA")
	m.Subject, m.Envelope.Sender = "Pay \x1b[2Jhttps://evil.example/", "\x1b@example.org"
	recorder := report.NewRecorder(h.store, nil)
	recorder.Count(m, report.Monitored)
	recorder.Monitor(m)
	if err := recorder.Flush(t.Context()); err != nil {
		t.Fatal(err)
	}
	text := h.run("", "quarantine", "keep", "--benign", "AAAAAA") + h.run("", "quarantine", "list", "--monitored") + h.run("", "report", "--since", "7d")
	for _, want := range []string{
		`^AAAAAA: was delivered under monitor_only; marked as benign\nID `, `judged 1 message: 1 delivered only because of monitor_only`,
		`total +1\n`, `1 +script-on-open +The PDF has a script`, `0.5 \(current\) +1 `, `Latest cases\n.*\nAAAAAA .* monitored, benign .* Pay `,
	} {
		if !regexp.MustCompile(want).MatchString(text) || strings.Contains(text, "\x1b") || strings.Contains(text, "https://") {
			t.Errorf("%q is not in, or something unsafe is in:\n%s", want, text)
		}
	}
}
