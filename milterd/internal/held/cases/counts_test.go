package cases_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"pdfverdict/milterd/internal/held/cases"
	"pdfverdict/milterd/internal/held/cases/casetest"
)

func testMonitored(t *testing.T, store *cases.Store) {
	m := casetest.Message("AAAAAA")
	m.Subject, m.Report.Read.Passwords, m.PassesAt = "Open with hunter2", []string{"hunter2"}, []string{"0", "0.3"}
	c := casetest.Monitor(t, store, m)
	same(t, []string{c.Status(), c.Subject}, []string{"monitored", "Open with ***"})
	same(t, find(t, store, cases.Filter{State: cases.Held}), nil)
	for _, decision := range []cases.Decision{cases.Release, cases.Delete} {
		same(t, refusal(t, store, cases.Order{Decision: decision}, c), "it was delivered under monitor_only, and can only be marked")
	}
	check(t, store.Finish(t.Context(), "mx1", cases.Gone, c.ID))
	check(t, store.Reattach(t.Context(), c.ID, "mx1", ""))
	check(t, store.SetPreview(t.Context(), c.ID, cases.Preview{Text: "Dear Bob"}))
	sizes, err := store.PreviewSizes(t.Context())
	check(t, err)
	same(t, len(sizes), 0)

	casetest.Decide(t, store, c, "", cases.Benign)
	counts, err := store.CountLabels(t.Context(), time.Now().Add(-time.Hour))
	check(t, err)
	same(t, counts, []cases.LabelCount{{Label: cases.Benign, State: cases.Monitored, PassesAt: m.PassesAt, Cases: 1}})
	check(t, store.Prune(t.Context(), time.Now().Add(-time.Hour)))
	same(t, find(t, store, cases.Filter{}), []string{"AAAAAA"})
	check(t, store.Prune(t.Context(), time.Now().Add(time.Hour)))
	same(t, find(t, store, cases.Filter{}), nil)
	same(t, labels(t, store, m.Report.PDFs), []cases.Label{cases.Benign})
}

func testCounts(t *testing.T, store *cases.Store) {
	now := time.Now()
	lastWeek := now.AddDate(0, 0, -7)
	counter := func(at time.Time, name string, to ...string) cases.Counter {
		return cases.NewCounter(at, to).Named("sender", name)
	}
	var crowd []string
	for i := range 1000 {
		crowd = append(crowd, fmt.Sprintf("x@%x.example", i*7919))
	}
	counts := map[cases.Counter]int64{
		counter(lastWeek, "ann", "x@a.example"):            1,
		counter(now, "ann", "x@A.example"):                 2,
		counter(now, "bob", "x@a.example", "y@b.example"):  4,
		counter(now, "eve\x00", crowd...):                  8,
		counter(now, "ann", "x@a.example").Named("id", ""): 16,
	}
	// Three hosts write at once, and each sends its batch twice.
	var group errgroup.Group
	for i := range 6 {
		group.Go(func() error {
			return store.Write(t.Context(), cases.Batch{Writer: fmt.Sprint(i / 2), Number: 1, Counts: counts})
		})
	}
	check(t, group.Wait())
	commonest := func(since time.Time, domains string) string {
		totals, err := store.Within(cases.Rights{Domains: strings.Fields(domains)}).Commonest(t.Context(), "sender", since, 9)
		check(t, err)
		var text []string
		for _, total := range totals {
			text = append(text, fmt.Sprint(total.Name, " ", total.Messages))
		}
		return strings.Join(text, ", ")
	}
	same(t, commonest(lastWeek, ""), "eve\uFFFD 24, bob 12, ann 9")
	same(t, commonest(now, "a.example"), "ann 6")
	same(t, commonest(now, "b.example"), "")
	same(t, commonest(now, "a.example b.example"), "bob 12, ann 6")
	check(t, store.Prune(t.Context(), now))
	same(t, commonest(lastWeek, "a.example"), "ann 6")
}

// testWordIndex searches for words that the index takes whole, in part and not at all.
func testWordIndex(t *testing.T, store *cases.Store) {
	m := casetest.Message("AAAAAA")
	m.Subject = "Überweisung re-sent AND счёт №20271 NEAR x"
	casetest.Hold(t, store, m)
	casetest.Fill(t, store, 3)
	for _, search := range []string{"überw", "re-sent", "AND", "счёт", "№20271", "near x", `"sent and сч` + `ёт"`, m.Report.PDFs[0].SHA256[:12]} {
		same(t, find(t, store, cases.Filter{Search: search}), []string{"AAAAAA"})
	}
	same(t, find(t, store, cases.Filter{Search: "weisung"}), nil)
	same(t, find(t, store, cases.Filter{Search: "überweisung quarter"}), nil)
}

func TestADroppedCaseLeavesTheDisk(t *testing.T) {
	dir := t.TempDir()
	store, m := casetest.Open(t, cases.Options{Dir: dir}), casetest.Message("AAAAAA")
	m.Subject = "zzdiagnosis"
	casetest.Monitor(t, store, m)
	casetest.Fill(t, store, 20)
	check(t, store.Prune(t.Context(), time.Now().Add(time.Hour)))
	check(t, store.Close())
	file, err := os.ReadFile(filepath.Join(dir, "cases.db"))
	check(t, err)
	same(t, strings.Contains(string(file), "diagnosis"), false)
}
