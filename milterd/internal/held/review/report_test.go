package review

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"pdfverdict/milterd/internal/held/cases"
	"pdfverdict/milterd/internal/held/cases/casetest"
	"pdfverdict/milterd/internal/held/report"
	"pdfverdict/milterd/internal/policy"
)

// stoppedExamples are the commonest first.
var stoppedExamples = []struct {
	subject, sender, reason string
	verdict                 policy.Verdict
}{
	{"Your subscription was renewed", "billing@renewals.example.net", "lure-callback", policy.Uncertain},
	{"Invoice 2291, due in 14 days", "accounts@supplier.example.org", "script-on-open", policy.Uncertain},
	{"Your parcel is waiting", "noreply@delivery.example.org", "payload-program", policy.Malicious},
	{"Timesheet for week 14", "hr@agency.example.net", "model", policy.Uncertain},
	{"Scans from the site visit", "copier@example.com", "limits.scan_time", policy.Unscanned},
}

// fillMonth counts a month of mail, and opens so many cases. The first week is under monitor_only.
func fillMonth(t testing.TB, store *cases.Store, stopped int) {
	recorder := report.NewRecorder(store, func(what string, err error) { t.Error(what, err) })
	random, start := rand.New(rand.NewPCG(1, 2)), time.Now().AddDate(0, 0, -29)
	for day := range 30 {
		m := casetest.Message("PASSED")
		m.HeldAt = start.AddDate(0, 0, day)
		for i := range 1500 + random.IntN(600) - 1200*((int(m.HeldAt.Weekday())+6)%7/5) {
			m.Report.Verdict, m.PassesAt = policy.None, []string{"0", "0.3", "0.5", "0.7", "0.9"}
			if i%900 == 0 {
				m.Report.Verdict = policy.Encrypted
			} else if i%6 == 0 {
				m.Report.Verdict, m.PassesAt = policy.Clean, m.PassesAt[:min(5, 3+random.IntN(400)/3)]
			}
			recorder.Count(m, report.Delivered)
		}
	}
	random = rand.New(rand.NewPCG(3, 4)) // the draws so far depend on the day of the week
	var released []cases.ID
	for i := range stopped {
		example := stoppedExamples[random.IntN(1+random.IntN(len(stoppedExamples)))]
		m := casetest.Message(fmt.Sprintf("%010X", random.Int64N(1<<40)))
		m.HeldAt = start.Add(time.Duration(random.Float64() * float64(time.Since(start))))
		m.Subject, m.Envelope.Sender, m.PassesAt = example.subject, example.sender, []string{"0", "0.3"}[:random.IntN(5)/2]
		if i%2 == 0 {
			m.Envelope.Sender = fmt.Sprintf("office@firm%d.example.org", random.IntN(stopped/4+1))
		}
		pdf := &m.Report.PDFs[0]
		pdf.Reason, pdf.Verdict, m.Report.Reason, m.Report.Verdict = example.reason, example.verdict, pdf.Name+": "+example.reason, example.verdict
		pdf.Findings[0].ID, m.Report.Cause.ID = example.reason, example.reason
		if m.HeldAt.Sub(start) < 7*24*time.Hour {
			recorder.Count(m, report.Monitored)
			casetest.Monitor(t, store, m)
		} else if recorder.Count(m, report.Held); i%5 > 0 {
			casetest.Hold(t, store, m)
		} else {
			c := casetest.Hold(t, store, m)
			casetest.Decide(t, store, c, cases.Release, cases.Benign)
			released = append(released, c.ID)
		}
		if i%1000 == 0 && recorder.Flush(t.Context()) != nil {
			break
		}
	}
	if err := errors.Join(recorder.Flush(t.Context()), store.Finish(t.Context(), "mx1", cases.Released, released...)); err != nil {
		t.Fatal(err)
	}
}

func TestReportPage(t *testing.T) {
	v := loggedIn(t)
	v.want(v.get("/report"), 200, "No mail has been counted")
	fillMonth(t, v.store, 40)
	page := v.get("/report")
	v.want(page, 200, "<b>40</b> stopped, or would have been", `<rect class="ink-uncertain"`, "Numbers by day", "billing@renewals", "looks like phishing", "released as honest")
	if text := page.Body.String(); strings.Contains(text, "style=") || strings.Contains(text, "NaN") || strings.Contains(text, "ZgotmplZ") {
		t.Errorf("the browser cannot draw all of:\n%s", text)
	}
	v.want(v.get("/report?since=soon"), 400, "such as 7d")
	v.grant(cases.Rights{Domains: []string{"example.net"}})
	v.want(v.get("/report"), 200, "No mail has been counted")
	v.cookie = nil
	v.want(v.get("/report?since=7d"), 303, "login?next=report%3Fsince%3D7d")
}

func TestMonitoredCasesCanOnlyBeMarked(t *testing.T) {
	v := loggedIn(t)
	c := casetest.Monitor(t, v.store, casetest.Message("AAAAAA"))
	v.want(v.get("/"), 200, "1 message</a> would have been stopped")
	for _, address := range []string{"/?state=monitored", fmt.Sprint("/case?id=", c.ID)} {
		page := v.get(address)
		if v.want(page, 200, "Invoice", "Mark benign"); strings.Contains(page.Body.String(), `value="release"`) {
			t.Errorf("%s offers a release", address)
		}
	}
	v.want(v.follow(v.decide("action=delete", c)), 200, "can only be marked")
	v.want(v.follow(v.decide("action=benign", c)), 200, "was delivered under monitor_only; marked as benign")
	v.wantStatus(c, "monitored")
}

func TestChartStacksWithinItsHeight(t *testing.T) {
	c := newChart("", []report.Day{{Date: "2027-01-31", Verdicts: map[policy.Verdict]int{policy.Clean: 2, policy.Malicious: 1}}}, policy.Malicious, policy.Clean)
	if got, want := fmt.Sprint(c.Top, c.Columns[0].Label, c.Columns[0].Bars), "431 Jan[{malicious 1 75.00% 25.00%} {clean 2 25.00% 50.00%}]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func BenchmarkReport(b *testing.B) {
	for _, count := range []int{100, 100_000} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			v := loggedIn(b)
			fillMonth(b, v.store, count)
			for _, domains := range [][]string{nil, {"example.com", "example.org"}} {
				v.grant(cases.Rights{Domains: domains})
				b.Run(fmt.Sprint(len(domains), " domains"), func(b *testing.B) { casetest.Measure(b, func() { v.want(v.get("/report"), 200) }) })
			}
		})
	}
}
