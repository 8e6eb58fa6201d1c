package report

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"

	"pdfverdict/config"
	"pdfverdict/milterd/internal/held/cases"
	"pdfverdict/milterd/internal/held/cases/casetest"
	"pdfverdict/milterd/internal/policy"
)

func same[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func load(t *testing.T, store *cases.Store) *Report {
	t.Helper()
	r, err := Load(t.Context(), store, time.Now().AddDate(0, 0, -30), 0.5)
	check(t, err)
	return r
}

func newRecorder(store *cases.Store) (*Recorder, *[]string) {
	var warnings []string
	return NewRecorder(store, func(what string, err error) { warnings = append(warnings, what+": "+err.Error()) }), &warnings
}

// These tests have synctest's clock, so that the day does not end and no write times out on a slow machine.
func TestReport(t *testing.T) { synctest.Test(t, testReport) }

func testReport(t *testing.T) {
	store := casetest.Store(t)
	recorder, _ := newRecorder(store)
	clean := casetest.Message("CLEAN0")
	clean.Report.Verdict, clean.PassesAt = policy.Clean, []string{"0", "0.3", "0.5", "0.7"}
	for _, daysAgo := range []int{40, 3, 3} {
		clean.HeldAt = time.Now().AddDate(0, 0, -daysAgo)
		recorder.Count(clean, Delivered)
	}
	for i, label := range []cases.Label{"", cases.Benign, cases.Malicious} {
		m := casetest.Message(fmt.Sprint("HELD0", i))
		m.HeldAt, m.PassesAt = time.Now().Add(-time.Duration(i+1)*time.Hour), []string{"0"}
		recorder.Count(m, Held)
		c := casetest.Hold(t, store, m)
		casetest.Decide(t, store, c, cases.Release, label)
		check(t, store.Finish(t.Context(), "mx1", cases.Released, c.ID))
	}
	bounce := casetest.Message("BOUNCE")
	bounce.Envelope = policy.Envelope{Recipients: []string{"eve@example.net"}}
	recorder.Count(bounce, Monitored)
	recorder.Monitor(bounce)
	check(t, recorder.Flush(t.Context()))

	r := load(t, store)
	same(t, r.Outcomes, map[Outcome]int{Delivered: 2, Held: 3, Monitored: 1, Refused: 0, Flagged: 0})
	same(t, []int{len(r.Days), r.Days[0].Verdicts[policy.Clean], r.Days[1].Verdicts[policy.Clean], len(r.Latest)}, []int{4, 2, 0, 4})
	same(t, r.Reasons, []Share{{"script-on-open", "The PDF has a script that runs when it is opened.", 4}})
	same(t, r.Senders, []Share{{"ann@example.org", "", 3}, {"<>", "", 1}})
	same(t, r.Cases, Cases{Released: 3, ReleasedAsHonest: 2, Monitored: 1})
	same(t, []int64{r.Waits.Median / 600, r.Waits.Longest / 600}, []int64{6, 12})
	same(t, r.Thresholds, []Threshold{{0, false, 1, 1, 1}, {0.3, false, 4, 0, 0}, {0.5, true, 4, 0, 0}, {0.7, false, 4, 0, 0}, {0.9, false, 6, 0, 0}})
	same(t, r.Summary()[1], "Of the held mail (3 messages): 2 released as honest (67%), 1 released but marked as malicious.")

	limited := load(t, store.Within(cases.Rights{Domains: []string{"example.net", "example.org"}}))
	same(t, []any{limited.Messages, limited.Senders, limited.Cases, len(limited.Latest), limited.Thresholds[4].Stopped, limited.Thresholds[0].BenignPassed},
		[]any{1, []Share{{"<>", "", 1}}, Cases{Monitored: 1}, 1, 1, 0})
}

func TestOutageKeepsEveryCountInBoundedMemory(t *testing.T) { synctest.Test(t, testOutage) }

func testOutage(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "state")
	store := casetest.Open(t, cases.Options{Dir: dir})
	check(t, os.WriteFile(dir, nil, 0o600))
	recorder, warnings := newRecorder(store)
	const flood = 3000
	for i := range flood {
		m := casetest.Message(fmt.Sprint("QUEUE", i))
		m.Envelope.Sender, m.Envelope.Recipients = fmt.Sprintf("%d@example.org", i), []string{fmt.Sprintf("x@%d.example", i)}
		m.PassesAt = []string{"0", "0.3", "0.5", "0.7"}
		recorder.Count(m, Monitored)
		if i%100 == 0 {
			m.Report.Notes = []string{strings.Repeat("x", 1<<20)}
			recorder.Monitor(m)
		}
		if i < 2 && recorder.Flush(t.Context()) == nil {
			t.Fatal("the store works")
		}
	}
	if len(recorder.counts) > maxCounters+10 || recorder.monitoredBytes > maxMonitoredBytes {
		t.Errorf("%d counters and %d bytes wait", len(recorder.counts), recorder.monitoredBytes)
	}
	check(t, os.Remove(dir))
	check(t, recorder.Flush(t.Context()))
	r := load(t, store)
	same(t, []int{r.Messages, r.Reasons[0].Messages, r.Thresholds[4].Stopped, r.Cases.Monitored}, []int{flood, flood, flood, 8})
	same(t, *warnings, []string{"some monitored messages got no case: 22 found no room in memory while they waited for the store"})
}

func TestStopWritesWhatIsLeft(t *testing.T) { synctest.Test(t, testStop) }

func testStop(t *testing.T) {
	store := casetest.Store(t)
	recorder, warnings := newRecorder(store)
	stop := recorder.Start()
	for range 1000 {
		recorder.Count(casetest.Message("AAAAAA"), Refused)
	}
	unstorable := casetest.Message("BBBBBB")
	unstorable.Report.PDFs[0].Columns[0] = math.NaN()
	recorder.Monitor(unstorable)
	stop()
	same(t, []int{load(t, store).Outcomes[Refused], len(*warnings)}, []int{1000, 1})
	if recorder.batch.Number > 10 {
		t.Errorf("it took %d writes", recorder.batch.Number)
	}
}

func TestOutcomeOf(t *testing.T) {
	same(t, []Outcome{
		OutcomeOf(config.Accept, config.Accept, true), OutcomeOf(config.Reject, config.Accept, true), OutcomeOf(config.Quarantine, config.Quarantine, true),
		OutcomeOf(config.Quarantine, config.Quarantine, false), OutcomeOf(config.Discard, config.Discard, true),
	}, []Outcome{Delivered, Monitored, Held, Flagged, Refused})
}

func TestParseSince(t *testing.T) {
	now := time.Date(2027, 3, 10, 12, 0, 0, 0, time.Local)
	for text, want := range map[string]string{
		"7d": "2027-03-03", "24h": "2027-03-09", "2027-01-31": "2027-01-31", "0001-01-01": cases.Day(time.Unix(0, 0)),
		"2028-01-01": "in the future", "week": "neither", "-1h": "neither", "": "neither",
	} {
		if since, err := ParseSince(text, now); !strings.Contains(fmt.Sprint(since, err), want) {
			t.Errorf("%q gives %v, %v", text, since, err)
		}
	}
}

func TestFiguresInWords(t *testing.T) {
	same(t, []string{Percent(0, 0), Percent(1, 3), Percent(7, 2000), Percent(1, 1e6)}, []string{"0%", "33%", "0.35%", "under 0.01%"})
	same(t, []string{Wait(0), Wait(61), Wait(7201), Wait(4 * 86400)}, []string{"1 minute", "2 minutes", "3 hours", "4 days"})
}

func BenchmarkCount(b *testing.B) {
	recorder, _ := newRecorder(nil)
	m, p := casetest.Message("AAAAAA"), &policy.Policy{Config: config.Default()}
	for b.Loop() {
		m.PassesAt = PassesAt(p, policy.Report{Action: config.Accept}, m.Envelope)
		recorder.Count(m, Delivered)
	}
}
