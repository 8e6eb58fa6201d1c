package cases_test

import (
	"errors"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/sync/errgroup"

	"pdfverdict/milterd/internal/cases"
	"pdfverdict/milterd/internal/cases/casetest"
	"pdfverdict/milterd/internal/policy"
)

// testBackend holds for both databases. fresh gives the options of an empty store.
func testBackend(t *testing.T, fresh func(*testing.T) cases.Options) {
	for name, test := range map[string]func(*testing.T, *cases.Store){
		"round trip": testRoundTrip, "filters": testFilters, "paging": testPaging, "decisions": testDecisions,
		"labels": testLabels, "retention": testRetention, "notified once": testNotifiedOnce, "reviewers": testReviewers,
	} {
		t.Run(name, func(t *testing.T) { test(t, casetest.Open(t, fresh(t))) })
	}
	t.Run("first use by several at once", func(t *testing.T) {
		options, now := fresh(t), time.Now()
		var group errgroup.Group
		for i := range 6 {
			store, m := casetest.Open(t, options), casetest.Message(fmt.Sprint("QUEUE", i))
			m.HeldAt = now
			group.Go(func() error { return store.Record(t.Context(), m) })
		}
		check(t, group.Wait())
		if got := find(t, casetest.Open(t, options), cases.Filter{}); len(got) != 6 {
			t.Errorf("got %v, want 6 cases", got)
		}
	})
	t.Run("newer schema", func(t *testing.T) {
		options := fresh(t)
		store := casetest.Open(t, options)
		casetest.Hold(t, store, casetest.Message("AAAAAA"))
		check(t, store.Exec(t.Context(), `INSERT INTO schema_version VALUES (99)`))
		wantError(t, casetest.Open(t, options).Check(t.Context()), "version 99", "upgrade pdfverdict")
		wantError(t, store.Record(t.Context(), casetest.Message("BBBBBB")), "version 99", "upgrade pdfverdict")
	})
}

func TestSQLite(t *testing.T) {
	testBackend(t, func(t *testing.T) cases.Options { return cases.Options{Dir: t.TempDir() + "/state ?#%41"} })
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func same[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}

func find(t *testing.T, store *cases.Store, f cases.Filter) (ids []string) {
	t.Helper()
	found, err := store.Find(t.Context(), f)
	check(t, err)
	for _, c := range found {
		ids = append(ids, c.QueueID)
	}
	return ids
}

func decide(t *testing.T, store *cases.Store, d cases.Decision, c cases.Case) int {
	t.Helper()
	n, err := store.Decide(t.Context(), "ann", d, c.ID, c.ID)
	check(t, err)
	return n
}

func testRoundTrip(t *testing.T, store *cases.Store) {
	m := casetest.Message("AAAAAA")
	m.Host, m.HeldAt = "mx1", time.Unix(1700000000, 0)
	m.Subject = " =?utf-8?q?Gr=C3=BC=C3=9Fe=00=1B[2J?=\n\tagain"
	m.Envelope.Recipients = []string{"bob@example.com", "eve\n\xff@example.com"}
	m.Report.PDFs[0].Name = "nul\x00.pdf"
	got := casetest.Reload(t, store, casetest.Hold(t, store, m))
	same(t, got.Subject[:len("Grüße")], "Grüße")
	same(t, got.Subject, cases.Plain(got.Subject))
	same(t, got.Recipients, []string{"bob@example.com", "eve \uFFFD@example.com"})
	same(t, []string{got.Client, got.Sender, got.Status()}, []string{"192.0.2.7", "ann@example.org", "held"})
	same(t, got.Rows, []cases.Row{{SHA256: m.Report.PDFs[0].SHA256, Columns: casetest.Columns, Values: []float64{2, 0.1}}})
	m.Report.PDFs[0].Columns = nil
	same(t, got.Report.PDFs, m.Report.PDFs)
	backlog, err := store.Backlog(t.Context())
	check(t, err)
	same(t, backlog, cases.Backlog{Count: 1, Oldest: m.HeldAt})
	check(t, store.Check(t.Context()))
}

func testFilters(t *testing.T, store *cases.Store) {
	first, second := casetest.Message("AAAAAA"), casetest.Message("AAAAAAB")
	first.Subject = "ÄRGER 100% o'clock"
	second.Host, second.Report.Verdict, second.Subject = "mx2", policy.Malicious, "1000 a_b"
	released := casetest.Hold(t, store, first)
	casetest.Hold(t, store, second)
	check(t, store.Finish(t.Context(), "mx1", cases.Released, released.ID))
	for filter, want := range map[cases.Filter][]string{
		{}:                                     {"AAAAAAB", "AAAAAA"},
		{QueueID: "AAAAAA"}:                    {"AAAAAA"},
		{Host: "mx2"}:                          {"AAAAAAB"},
		{State: cases.Held}:                    {"AAAAAAB"},
		{Verdict: policy.Uncertain}:            {"AAAAAA"},
		{Search: " ärger  BOB@ "}:              {"AAAAAA"},
		{Search: "100%"}:                       {"AAAAAA"},
		{Search: "_"}:                          {"AAAAAAB"},
		{Search: "o'clock"}:                    {"AAAAAA"},
		{Search: "script-on-open invoice.pdf"}: {"AAAAAAB", "AAAAAA"},
		{Search: "ärger a_b"}:                  nil,
		{Search: "!\\\x00\xff", Host: "\x00"}:  nil,
	} {
		if got := find(t, store, filter); !slices.Equal(got, want) {
			t.Errorf("%+v selects %v, want %v", filter, got, want)
		}
	}
	hosts, err := store.Hosts(t.Context())
	check(t, err)
	same(t, hosts, []string{"mx1", "mx2"})
}

func testPaging(t *testing.T, store *cases.Store) {
	casetest.Fill(t, store, 5)
	page, err := store.Find(t.Context(), cases.Filter{Limit: 3})
	check(t, err)
	same(t, find(t, store, cases.Filter{Before: page[2].ID, Limit: 3}), []string{"0000000001", "0000000000"})
}

func testDecisions(t *testing.T, store *cases.Store) {
	c := casetest.Hold(t, store, casetest.Message("AAAAAA"))
	same(t, decide(t, store, cases.Release, c), 1)
	same(t, casetest.Reload(t, store, c).Status(), "release pending")
	_, err := store.MarkMalicious(t.Context(), "bob", c.ID)
	check(t, err)
	same(t, casetest.Reload(t, store, c).Status(), "held")
	decide(t, store, cases.Delete, c)
	for _, state := range []cases.State{cases.Gone, cases.Deleted, cases.Gone} {
		check(t, store.Finish(t.Context(), "mx1", state, c.ID))
	}
	check(t, store.Reattach(t.Context(), c.ID, "mx2", ""))
	same(t, decide(t, store, cases.Release, c), 0)

	got := casetest.Reload(t, store, c)
	same(t, []string{got.Status(), string(got.Label), got.DecidedBy}, []string{"deleted", "malicious", "ann"})
	var history []string
	for _, e := range got.Events {
		history = append(history, e.Actor+": "+e.What)
	}
	same(t, history, []string{
		"ann: decided to release", "bob: marked as malicious", "ann: decided to delete",
		"mx1: no longer in the hold queue", "mx1: deleted",
	})
}

func labels(t *testing.T, store *cases.Store, pdfs []policy.PDF) []cases.Label {
	t.Helper()
	rows, err := store.LabelledRows(t.Context())
	check(t, err)
	got := make([]cases.Label, len(pdfs))
	for _, row := range rows {
		got[slices.IndexFunc(pdfs, func(pdf policy.PDF) bool { return pdf.SHA256 == row.SHA256 })] += row.Label
	}
	return got
}

func testLabels(t *testing.T, store *cases.Store) {
	m := casetest.Message("AAAAAA")
	pdfs := []policy.PDF{
		casetest.PDF("terms.pdf", policy.Clean), casetest.PDF("form.pdf", policy.Uncertain), casetest.PDF("locked.pdf", policy.Encrypted),
	}
	m.Report.PDFs = pdfs
	first := casetest.Hold(t, store, m)
	same(t, labels(t, store, pdfs), []cases.Label{"", "", ""})
	decide(t, store, cases.Release, first)
	same(t, labels(t, store, pdfs), []cases.Label{cases.Benign, cases.Benign, ""})
	decide(t, store, cases.Delete, first)
	same(t, labels(t, store, pdfs), []cases.Label{"", "", ""})
	_, err := store.MarkMalicious(t.Context(), "ann", first.ID)
	check(t, err)
	same(t, labels(t, store, pdfs), []cases.Label{"", cases.Malicious, ""})

	m.QueueID = "BBBBBB"
	decide(t, store, cases.Release, casetest.Hold(t, store, m))
	same(t, labels(t, store, pdfs), []cases.Label{cases.Benign, cases.Benign, ""})
}

func testRetention(t *testing.T, store *cases.Store) {
	old := casetest.Message("WAITING")
	old.HeldAt = time.Now().AddDate(-5, 0, 0)
	waiting := casetest.Hold(t, store, old)
	check(t, store.Finish(t.Context(), "mx1", cases.Gone, waiting.ID))
	check(t, store.Reattach(t.Context(), waiting.ID, "mx1", ""))
	closed := casetest.Hold(t, store, casetest.Message("CLOSED"))
	decide(t, store, cases.Release, closed)
	check(t, store.Finish(t.Context(), "mx1", cases.Released, closed.ID))

	check(t, store.Prune(t.Context(), time.Now().Add(-time.Hour)))
	same(t, find(t, store, cases.Filter{}), []string{"CLOSED", "WAITING"})
	check(t, store.Prune(t.Context(), time.Now().Add(time.Hour)))
	same(t, find(t, store, cases.Filter{}), []string{"WAITING"})
	same(t, labels(t, store, old.Report.PDFs), []cases.Label{cases.Benign})
	same(t, len(casetest.Reload(t, store, waiting).Rows), 1)
	if _, err := store.Details(t.Context(), closed.ID); !errors.Is(err, cases.ErrNoCase) {
		t.Errorf("a dropped case gives %v", err)
	}
}

func testNotifiedOnce(t *testing.T, store *cases.Store) {
	c := casetest.Hold(t, store, casetest.Message("AAAAAA"))
	for _, want := range []bool{true, false} {
		mine, err := store.SetNotified(t.Context(), c.ID, true)
		check(t, err)
		same(t, mine, want)
	}
}

func testReviewers(t *testing.T, store *cases.Store) {
	for _, login := range [][2]string{{"ann", "old"}, {"bob", "other"}, {"ann", "new"}} {
		check(t, store.SetReviewer(t.Context(), login[0], login[1]))
	}
	removed, err := store.RemoveReviewer(t.Context(), "bob")
	check(t, err)
	same(t, removed, true)
	hashes, err := store.Reviewers(t.Context())
	check(t, err)
	same(t, hashes, map[string]string{"ann": "new"})
}
