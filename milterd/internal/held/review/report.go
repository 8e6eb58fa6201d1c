package review

import (
	"cmp"
	"net/http"
	"time"

	"pdfverdict/milterd/internal/held/report"
	"pdfverdict/milterd/internal/policy"
)

// period is a tab of the report.
type period struct{ Since, Name string }

var periods = []period{{"7d", "Week"}, {"30d", "Month"}, {"90d", "Quarter"}}

type reportPage struct {
	*report.Report
	Period  string
	Periods []period
	Charts  []chart
	// MostStopped is the longest bar among the thresholds.
	MostStopped int
	// All is the list that the links lead to.
	All view
}

// WithPDF counts the messages that had anything to judge.
func (p reportPage) WithPDF() int { return p.Messages - p.Verdicts[policy.None] }

func (s *server) showReport(w http.ResponseWriter, r *http.Request, who *user) {
	p := reportPage{Period: cmp.Or(r.FormValue("since"), "30d"), Periods: periods, All: view{State: "all"}}
	since, err := report.ParseSince(p.Period, time.Now())
	if err != nil {
		s.refuse(w, http.StatusBadRequest, who, "The report has no such period: "+err.Error()+".")
		return
	}
	if p.Report, err = report.Load(r.Context(), who.store, since, s.Config.Thresholds.MinAgreement); err != nil {
		s.storeDown(w, who, err)
		return
	}
	// The few messages that are not clean could not be seen beside all the others.
	p.Charts = []chart{
		newChart("Mail that was not clean", p.Days, policy.Malicious, policy.Uncertain, policy.Unscanned, policy.Encrypted),
		newChart("All mail", p.Days, policy.Malicious, policy.Uncertain, policy.Unscanned, policy.Encrypted, policy.Clean, policy.None),
	}
	for _, t := range p.Thresholds {
		p.MostStopped = max(p.MostStopped, t.Stopped)
	}
	s.render(w, http.StatusOK, "report", page{Title: "Report", Session: who, Body: p})
}

// StoppedWords says what happened to the messages that Stopped counts.
func (p reportPage) StoppedWords() string {
	switch p.Outcomes[report.Monitored] {
	case 0:
		return "stopped"
	case p.Stopped():
		return "would have been stopped"
	}
	return "stopped, or would have been"
}
