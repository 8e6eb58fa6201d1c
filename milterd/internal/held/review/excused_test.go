package review

import (
	"testing"

	"pdfverdict/milterd/internal/held/cases/casetest"
	"pdfverdict/milterd/internal/held/report"
	"pdfverdict/milterd/internal/policy"
)

func TestTheReportSaysWhatPassedWithoutBeingClean(t *testing.T) {
	v := loggedIn(t)
	m, recorder := casetest.Message("AAAAAA"), report.NewRecorder(v.store, func(what string, err error) { t.Error(what, err) })
	recorder.Count(m, report.Held)
	recorder.Count(m, report.Monitored)
	for _, m.Report.Verdict = range []policy.Verdict{policy.None, policy.Clean, policy.Encrypted, policy.Malicious} {
		recorder.Count(m, report.Delivered)
	}
	if err := recorder.Flush(t.Context()); err != nil {
		t.Fatal(err)
	}
	v.want(v.get("/report"), 200, "4 passed", "let 2 messages pass without a clean verdict")
}
