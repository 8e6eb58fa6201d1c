package cases_test

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pdfverdict/milterd/internal/held/cases"
	"pdfverdict/milterd/internal/held/cases/casetest"
)

func testDomains(t *testing.T, store *cases.Store) {
	var all []cases.Case
	for _, mail := range []string{"OWN000 x@A.example", "BOTH00 x@a.example y@b.example", "SUB000 x@ba.example", "LOCAL0 root", "NOBODY"} {
		m := casetest.Message(strings.Fields(mail)[0])
		m.Envelope.Recipients = strings.Fields(mail)[1:]
		all = append(all, casetest.Hold(t, store, m))
	}
	for domains, want := range map[string]string{"a.example": "OWN000", "b.example": "", "b.example a.example": "BOTH00 OWN000"} {
		rights := cases.Rights{Domains: strings.Fields(domains)}
		limited := store.Within(rights)
		same(t, strings.Join(find(t, limited, cases.Filter{Search: "invoice", Limit: 9}), " "), want)
		same(t, strings.Join(find(t, limited, cases.Filter{Limit: 9}), " "), want)
		backlog, err := limited.Backlog(t.Context())
		check(t, err)
		same(t, backlog.Count, len(strings.Fields(want)))
		for _, c := range all {
			results, err := limited.Decide(t.Context(), cases.Order{Decision: cases.Keep}, c.Seen())
			check(t, err)
			covered := strings.Contains(want, c.QueueID)
			same(t, []bool{len(results) == 1, rights.Cover(c)}, []bool{covered, covered})
		}
	}
}

func testPreviews(t *testing.T, store *cases.Store) {
	c := casetest.Hold(t, store, casetest.Message("AAAAAA"))
	private := cases.Preview{Text: "Dear Bob", Documents: []cases.Document{{Pages: []cases.Page{{PNG: []byte{0, 0xFF}}}}}}
	look := func(store *cases.Store) *cases.Preview {
		p, err := store.Look(t.Context(), "ann", c.ID)
		check(t, err)
		return p
	}
	check(t, store.SetPreview(t.Context(), c.ID, private))
	same(t, look(store), &private)
	same(t, look(store.Within(cases.Rights{Domains: []string{"other.example"}})), nil)
	check(t, store.Finish(t.Context(), "mx1", cases.Released, c.ID))
	check(t, store.SetPreview(t.Context(), c.ID, private))
	same(t, look(store), nil)
	same(t, history(casetest.Reload(t, store, c)), []string{"ann: looked at the content", "mx1: released"})
}

func TestAnErasedPreviewLeavesTheDisk(t *testing.T) {
	dir := t.TempDir()
	store := casetest.Open(t, cases.Options{Dir: dir})
	c := casetest.Hold(t, store, casetest.Message("AAAAAA"))
	onDisk := func() (found bool) {
		files, _ := filepath.Glob(dir + "/*")
		for _, file := range files {
			data, err := os.ReadFile(file)
			check(t, err)
			found = found || bytes.Contains(data, []byte("diagnosis"))
		}
		return found
	}
	check(t, store.SetPreview(t.Context(), c.ID, cases.Preview{Text: strings.Repeat("diagnosis ", 5000)}))
	same(t, onDisk(), true)
	check(t, store.Finish(t.Context(), "mx1", cases.Deleted, c.ID))
	same(t, onDisk(), false)
}
