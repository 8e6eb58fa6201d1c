package cli

import (
	"strings"
	"testing"

	"pdfverdict/milterd/internal/held/cases/casetest"
	"pdfverdict/milterd/internal/held/report"
)

func TestABlockSparesTheDomainsThatGetMailHere(t *testing.T) {
	h := newMailHost(t)
	recorder := report.NewRecorder(h.store, func(what string, err error) { t.Error(what, err) })
	for to, count := range map[string]int{"a@mail.main.example": 9000, "b@small.example c@shared.example": 50, "eve@answered.example": 3, "postmaster": 900} {
		m := casetest.Message("PASSED")
		m.Envelope.Recipients = strings.Fields(to)
		for range count {
			recorder.Count(m, report.Delivered)
		}
	}
	if err := recorder.Flush(t.Context()); err != nil {
		t.Fatal(err)
	}
	m := casetest.Message("AAAAAA")
	m.Report.PDFs[0].Asks.Hosts = []string{"portal.main.example", "shared.example", "answered.example", "domain.example"}
	casetest.Hold(t, h.store, m)
	h.fillQueue()

	shown, made := h.run("", "quarantine", "block", "AAAAAA"), h.run("", "rules", "list")
	for i, host := range m.Report.PDFs[0].Asks.Hosts {
		if spared := i < 2; strings.Contains(shown, host+" is left out") != spared || strings.Contains(made, "host "+host) == spared {
			t.Errorf("%s should be spared: %v\n%s\n%s", host, spared, shown, made)
		}
	}
}
