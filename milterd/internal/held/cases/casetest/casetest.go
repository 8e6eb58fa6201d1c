// Package casetest makes stores and cases for tests. Start with Store and Hold.
package casetest

import (
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"net/netip"
	"syscall"
	"testing"
	"time"

	"pdfverdict/config"
	"pdfverdict/features/finding"
	"pdfverdict/milterd/internal/held/cases"
	"pdfverdict/milterd/internal/policy"
)

// Columns name the values of the PDFs that this package makes.
var Columns = []string{"pages", "scripts"}

// Open returns a store that is closed with the test, and that waits for a slow machine.
func Open(t testing.TB, o cases.Options) *cases.Store {
	if o.RecordTime = time.Minute; o.Columns == nil {
		o.Columns = Columns
	}
	store := cases.New(o)
	t.Cleanup(func() { store.Close() })
	return store
}

// Store returns an empty SQLite store.
func Store(t testing.TB) *cases.Store { return Open(t, cases.Options{Dir: t.TempDir()}) }

// PDF returns a judged PDF whose hash follows from its name.
func PDF(name string, verdict policy.Verdict) policy.PDF {
	return policy.PDF{
		Name: name, SHA256: fmt.Sprintf("%x", sha256.Sum256([]byte(name))), Size: 9120,
		Reason: "script-on-open", Verdict: verdict, ModelVerdict: verdict, Score: 0.48, Votes: 0.44, Agreement: 0.12,
		Findings: []finding.Finding{{ID: "script-on-open", Severity: finding.Suspicious, Detail: "a script runs when the file opens"}},
		Links:    []string{"https://pay.example.org/now"},
		Columns:  []float64{2, 0.1},
	}
}

// Message returns an uncertain message with one PDF, held on mx1.
func Message(queueID string) cases.Message {
	return cases.Message{
		Host: "mx1", QueueID: queueID, Subject: "Invoice", MessageID: "<" + queueID + "@example.org>",
		Envelope: policy.Envelope{
			Client: netip.MustParseAddr("192.0.2.7"), Sender: "ann@example.org", Recipients: []string{"bob@example.com"},
		},
		Report: policy.Report{
			Verdict: policy.Uncertain, Action: config.Quarantine, Reason: "invoice.pdf: script-on-open",
			PDFs: []policy.PDF{PDF("invoice.pdf", policy.Uncertain)}, Cause: policy.Cause{Verdict: policy.Uncertain, ID: "script-on-open"},
		},
	}
}

// Hold records a message and returns its case.
func Hold(t testing.TB, store *cases.Store, m cases.Message) cases.Case {
	t.Helper()
	if err := store.Record(t.Context(), m); err != nil {
		t.Fatal(err)
	}
	return caseOf(t, store, m)
}

func caseOf(t testing.TB, store *cases.Store, m cases.Message) cases.Case {
	t.Helper()
	found, err := store.Find(t.Context(), cases.Filter{QueueID: m.QueueID, Host: m.Host, Limit: 1})
	if err != nil || len(found) != 1 {
		t.Fatalf("found %d cases for %s: %v", len(found), m.QueueID, err)
	}
	return found[0]
}

// Decide gives an order, as ann, on a case as it is now.
func Decide(t testing.TB, store *cases.Store, c cases.Case, d cases.Decision, label cases.Label) {
	t.Helper()
	results, err := store.Decide(t.Context(), cases.Order{Actor: "ann", Decision: d, Label: label}, Reload(t, store, c).Seen())
	if err != nil || len(results) != 1 || results[0].Refusal != "" {
		t.Fatalf("the order on %s gave %+v: %v", c.QueueID, results, err)
	}
}

// Reload returns a case as it is now.
func Reload(t testing.TB, store *cases.Store, c cases.Case) cases.Details {
	t.Helper()
	details, err := store.Details(t.Context(), c.ID)
	if err != nil {
		t.Fatal(err)
	}
	return details
}

// Fill holds many messages, each with its own id, sender, subject and file.
func Fill(t testing.TB, store *cases.Store, count int) {
	t.Helper()
	for i := range count {
		m := Message(fmt.Sprintf("%010X", i))
		m.Subject = fmt.Sprintf("Invoice %d for the third quarter", i)
		m.Envelope.Sender = fmt.Sprintf("billing@supplier%d.example.org", i%5000)
		m.Report.PDFs[0] = PDF(fmt.Sprintf("invoice-%d.pdf", i), policy.Uncertain)
		m.Report.Reason = m.Report.PDFs[0].Name + ": " + m.Report.PDFs[0].Reason
		if err := store.Record(t.Context(), m); err != nil {
			t.Fatal(err)
		}
	}
}

// Measure runs a benchmark's loop and also reports its CPU time, which a busy
// machine changes less than the wall time.
func Measure(b *testing.B, work func()) {
	used := func() float64 {
		var usage syscall.Rusage
		_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // fails only for other arguments
		return float64(usage.Utime.Nano()+usage.Stime.Nano()) / 1e6
	}
	before := used()
	for b.Loop() {
		work()
	}
	b.ReportMetric((used()-before)/float64(b.N), "cpu-ms/op")
}

// Monitor writes a monitored case, as a daemon's batch does, and returns it.
func Monitor(t testing.TB, store *cases.Store, m cases.Message) cases.Case {
	t.Helper()
	c, err := m.Monitored()
	if err == nil {
		err = store.Write(t.Context(), cases.Batch{Writer: rand.Text(), Number: 1, Monitored: []cases.MonitoredCase{c}})
	}
	if err != nil {
		t.Fatal(err)
	}
	return caseOf(t, store, m)
}
