package cases_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"golang.org/x/sync/errgroup"

	"pdfverdict/milterd/internal/held/cases"
	"pdfverdict/milterd/internal/held/cases/casetest"
	"pdfverdict/milterd/internal/policy"
)

// testBackend holds for both databases. fresh gives the options of an empty store.
func testBackend(t *testing.T, fresh func(*testing.T) cases.Options) {
	for name, test := range map[string]func(*testing.T, *cases.Store){
		"round trip": testRoundTrip, "filters": testFilters, "paging": testPaging, "decisions": testDecisions,
		"labels": testLabels, "retention": testRetention, "notified once": testNotifiedOnce, "reviewers": testReviewers,
		"search": testSearch, "claims": testClaims, "domains": testDomains, "requests": testRequests, "previews": testPreviews,
		"monitored": testMonitored, "counts": testCounts, "word index": testWordIndex,
		"rules": testRules, "rules of domains": testRulesOfDomains,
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
	t.Run("store of 0.1.0", func(t *testing.T) { testUpgrade(t, fresh(t)) })
	t.Run("peeking at rules", func(t *testing.T) { testPeekingChangesNothing(t, fresh(t)) })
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
	if diff := cmp.Diff(want, got, cmpopts.IgnoreUnexported(policy.PDF{})); diff != "" {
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

func refusal(t *testing.T, store *cases.Store, o cases.Order, c cases.Case) string {
	t.Helper()
	results, err := store.Decide(t.Context(), o, c.Seen(), c.Seen())
	check(t, err)
	same(t, len(results), 1)
	return results[0].Refusal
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
		{Closed: true}:                         {"AAAAAA"},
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

func testSearch(t *testing.T, store *cases.Store) {
	first, second := casetest.Message("4F2A81C0D3"), casetest.Message("BBBBBB")
	first.Subject, first.From = "Payment  due: INV2291 請求書です", "=?utf-8?q?Zo=C3=AB_Baker?= <zoe@bakery.example>"
	first.Report.PDFs[0].Links = []string{"https://Login.Shop.example/a"}
	second.Subject, second.Envelope.Sender = "Late payments [a*b]", "joann@overdue.example"
	first.Subject += " Call (202) 555-0142 24 hours, or 01 99 00 12 34"
	second.Subject += " +44 (0)20 7946 0958 from 198.51.100.27"
	second.Report.PDFs[0].Asks.Number = "13035550199"
	casetest.Hold(t, store, first)
	casetest.Hold(t, store, second)
	for search, want := range map[string]string{
		"payment due": "4F2A81C0D3", `"payment due"`: "4F2A81C0D3", `“due payment”`: "", "payment": "BBBBBB 4F2A81C0D3",
		`"payment"`: "4F2A81C0D3", "zoë baker": "4F2A81C0D3", "<ann@example.org>": "4F2A81C0D3", "ann@overdue.example": "",
		"shop.example": "4F2A81C0D3", "hxxps://login[.]shop[.]example/b": "4F2A81C0D3", "2291": "4F2A81C0D3",
		"4f2a81": "4F2A81C0D3", "請求": "4F2A81C0D3", "[a*b]": "BBBBBB", "a*b": "BBBBBB", "a?b": "",
		"2025550142": "4F2A81C0D3", "+1 202.555.0142": "4F2A81C0D3", "1-202-555-0142": "4F2A81C0D3", "555–0142": "4F2A81C0D3",
		"payment 202 555 0142": "4F2A81C0D3", "tel:+33199001234": "4F2A81C0D3", "202 555 0143": "", `"202 555 0142"`: "",
		"020 7946 0958": "BBBBBB", "0044 20 79460958": "BBBBBB", "442079460958": "BBBBBB", "(303) 555-0199": "BBBBBB",
		"198.51.100.27 0958": "BBBBBB", "198.5.110.027": "",
	} {
		count, err := store.Count(t.Context(), cases.Filter{Search: search, Limit: 9})
		check(t, err)
		if got := find(t, store, cases.Filter{Search: search}); strings.Join(got, " ") != want || count != len(got) {
			t.Errorf("%s finds %v and counts %d, want %s", search, got, count, want)
		}
	}
}

func history(d cases.Details) (lines []string) {
	for _, e := range d.Events {
		lines = append(lines, e.Actor+": "+e.What)
	}
	return lines
}

func testDecisions(t *testing.T, store *cases.Store) {
	c := casetest.Hold(t, store, casetest.Message("AAAAAA"))
	release := cases.Order{Actor: "bob", Decision: cases.Release}
	same(t, refusal(t, store, release, c), "")
	same(t, refusal(t, store, release, c), "bob has since decided to release it")
	casetest.Decide(t, store, c, cases.Keep, cases.Malicious)
	same(t, casetest.Reload(t, store, c).Status(), "held")
	casetest.Decide(t, store, c, cases.Delete, "")
	for _, state := range []cases.State{cases.Gone, cases.Deleted, cases.Gone} {
		check(t, store.Finish(t.Context(), "mx1", state, c.ID))
	}
	check(t, store.Reattach(t.Context(), c.ID, "mx2", ""))

	got := casetest.Reload(t, store, c)
	same(t, refusal(t, store, release, got.Case), "it was already deleted")
	same(t, []string{got.Status(), string(got.Label), got.DecidedBy}, []string{"deleted", "malicious", "ann"})
	same(t, history(got), []string{
		"bob: decided to release", "ann: marked as malicious", "ann: withdrew the decision", "ann: decided to delete",
		"mx1: no longer in the hold queue", "mx1: deleted",
	})
}

func testClaims(t *testing.T, store *cases.Store) {
	claim := func(c cases.Case) bool {
		mine, err := store.Claim(t.Context(), c.Seen())
		check(t, err)
		return mine
	}
	before := casetest.Hold(t, store, casetest.Message("AAAAAA"))
	casetest.Decide(t, store, before, cases.Release, "")
	c := casetest.Reload(t, store, before).Case
	same(t, []bool{claim(before), claim(c), claim(c)}, []bool{false, true, false})
	same(t, refusal(t, store, cases.Order{Decision: cases.Keep}, c), "it is being released at this moment")
	check(t, store.Exec(t.Context(), `UPDATE cases SET claimed_at = claimed_at - 3600`))
	for range 2 {
		same(t, claim(c), true)
		check(t, store.Unclaim(t.Context(), "mx1", c.ID, errors.New("disk on fire")))
	}
	same(t, history(casetest.Reload(t, store, c))[1:], []string{"mx1: could not carry out the decision: disk on fire"})
	same(t, refusal(t, store, cases.Order{Decision: cases.Keep}, c), "")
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
	for _, step := range []struct {
		decision cases.Decision
		label    cases.Label
		want     []cases.Label
	}{
		{cases.Release, "", []cases.Label{"", "", ""}},
		{cases.Release, cases.Benign, []cases.Label{cases.Benign, cases.Benign, ""}},
		{cases.Keep, cases.NoLabel, []cases.Label{"", "", ""}},
		{"", cases.Malicious, []cases.Label{"", cases.Malicious, ""}},
		{cases.Release, "", []cases.Label{"", cases.Malicious, ""}},
		{cases.Delete, "", []cases.Label{"", cases.Malicious, ""}},
	} {
		casetest.Decide(t, store, first, step.decision, step.label)
		same(t, labels(t, store, pdfs), step.want)
	}
	m.QueueID = "BBBBBB"
	casetest.Decide(t, store, casetest.Hold(t, store, m), cases.Release, cases.Benign)
	same(t, labels(t, store, pdfs), []cases.Label{cases.Benign, cases.Benign, ""})
}

func testRetention(t *testing.T, store *cases.Store) {
	old := casetest.Message("WAITING")
	old.HeldAt = time.Now().AddDate(-5, 0, 0)
	waiting := casetest.Hold(t, store, old)
	check(t, store.Finish(t.Context(), "mx1", cases.Gone, waiting.ID))
	check(t, store.Reattach(t.Context(), waiting.ID, "mx1", ""))
	closed := casetest.Hold(t, store, casetest.Message("CLOSED"))
	casetest.Decide(t, store, closed, cases.Release, cases.Benign)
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
		check(t, store.SetReviewer(t.Context(), login[0], cases.Reviewer{PasswordHash: login[1], Rights: cases.Rights{View: true, Domains: []string{"a.example"}}}))
	}
	removed, err := store.RemoveReviewer(t.Context(), "bob")
	check(t, err)
	same(t, removed, true)
	hashes, err := store.Reviewers(t.Context())
	check(t, err)
	same(t, hashes, map[string]cases.Reviewer{"ann": {PasswordHash: "new", Rights: cases.Rights{View: true, Domains: []string{"a.example"}}}})
}

func testRequests(t *testing.T, store *cases.Store) {
	c := casetest.Hold(t, store, casetest.Message("AAAAAA"))
	check(t, store.SetAlerted(t.Context(), time.Unix(7, 0), c.ID))
	same(t, casetest.Reload(t, store, c).AlertedAt, 7)
	for _, note := range []string{"please\n", "again"} {
		check(t, store.Ask(t.Context(), c.ID, "bob@example.com", note))
	}
	got := casetest.Reload(t, store, c)
	same(t, []any{got.AlertedAt, got.Request, len(got.Events)}, []any{int64(0), "bob@example.com asked for release: please", 1})
	same(t, find(t, store, cases.Filter{Requested: true}), []string{"AAAAAA"})
	_, err := store.LinkKey(t.Context())
	check(t, err)
}
