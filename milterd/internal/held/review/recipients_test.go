package review

import (
	"testing"

	"pdfverdict/milterd/internal/held/cases"
	"pdfverdict/milterd/internal/held/cases/casetest"
	"pdfverdict/milterd/internal/held/report"
)

func TestOnlyALoginThatSeesADomainLearnsThatItGetsMail(t *testing.T) {
	v := loggedIn(t)
	m, recorder := casetest.Message("PASSED"), report.NewRecorder(v.store, func(what string, err error) { t.Error(what, err) })
	m.Envelope.Recipients = []string{"cy@example.org"}
	recorder.Count(m, report.Delivered)
	if err := recorder.Flush(t.Context()); err != nil {
		t.Fatal(err)
	}
	form := ruleForm("block", v.holdSigned("AAAAAA"))
	v.want(v.post("/propose", form), 200, "The host pay.example.org is left out")
	v.grant(cases.Rights{Domains: []string{"example.com"}})
	v.want(v.post("/propose", form), 200, "link to the host pay.example.org")
}
