package rules

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/synctest"

	"pdfverdict/config"
	"pdfverdict/milterd/internal/held/cases"
	"pdfverdict/milterd/internal/held/cases/casetest"
	"pdfverdict/milterd/internal/policy"
	"pdfverdict/milterd/internal/scan"
)

type testLog struct{ warnings []string }

func (*testLog) RulesLoaded(int, string)        {}
func (l *testLog) Warning(what string, _ error) { l.warnings = append(l.warnings, what) }

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// blocks judges a file whose hash is "ab", and counts the hit.
func blocks(w *Watcher) bool {
	report := (&policy.Policy{Config: config.Default(), Rules: w.Rules()}).Judge(scan.Result{PDFs: []scan.PDF{{SHA256: "ab"}}}, policy.Envelope{})
	w.Count(report)
	return len(report.Hits) > 0
}

// The clock is synctest's, so that a slow disk does not outlast the waits of Start and stop.
func TestRulesOutlastAnOutageAndARestart(t *testing.T) { synctest.Test(t, testOutageAndRestart) }

func testOutageAndRestart(t *testing.T) {
	dir, log := t.TempDir(), &testLog{}
	open := func() *cases.Store { return casetest.Open(t, cases.Options{Dir: dir}) }
	w := NewWatcher(open(), dir, log)
	check(t, w.refresh(t.Context()))
	if files, _ := os.ReadDir(dir); len(files) > 0 || blocks(w) {
		t.Fatalf("without a store there are the files %v", files)
	}
	operator := open()
	_, err := operator.AddRules(t.Context(), []cases.Rule{{Rule: policy.Rule{Kind: policy.BlockFile, Target: "ab"}}})
	check(t, err)
	check(t, w.refresh(t.Context()))
	check(t, operator.Close())
	check(t, w.store.Close())

	file := filepath.Join(dir, "cases.db")
	check(t, os.Rename(file, file+".away"))
	if w.refresh(t.Context()) == nil || !blocks(w) {
		t.Error("the rule went with the file")
	}
	check(t, os.Mkdir(file, 0o700))
	if w.refresh(t.Context()) == nil || !blocks(w) || len(log.warnings) != 1 {
		t.Errorf("the rule went with the store, or the warnings are %q", log.warnings)
	}
	restarted := NewWatcher(open(), dir, log)
	stop := restarted.Start()
	if !blocks(restarted) {
		t.Error("the rule went with the restart")
	}
	check(t, os.Remove(file))
	check(t, os.Rename(file+".away", file))
	stop()
	check(t, w.refresh(t.Context()))
	removed, err := operator.RemoveRule(t.Context(), "ann", 1)
	check(t, err)
	if removed.Hits != 3 {
		t.Errorf("%d hits were written, want 3", removed.Hits)
	}
	check(t, w.refresh(t.Context()))
	if saved, err := w.saved.read(); blocks(w) || saved != nil || err != nil {
		t.Errorf("the rule outlasts its removal; the copy has %v, %v", saved, err)
	}
}

func TestACopyServesOnlyItsOwnStore(t *testing.T) {
	dir, log := t.TempDir(), &testLog{}
	check(t, savedRules{dir, "another"}.write([]policy.Rule{{Kind: policy.BlockFile, Target: "ab"}}))
	w := NewWatcher(casetest.Store(t), dir, log)
	if w.useSaved(); blocks(w) || !slices.ContainsFunc(log.warnings, func(text string) bool { return strings.Contains(text, "no rules") }) {
		t.Errorf("the warnings are %q", log.warnings)
	}
}

func BenchmarkRefresh(b *testing.B) {
	store := casetest.Store(b)
	many := make([]cases.Rule, 100_000)
	for i := range many {
		many[i].Kind, many[i].Target = policy.BlockHost, fmt.Sprintf("h%d.example", i)
	}
	_, err := store.AddRules(b.Context(), many)
	check(b, err)
	w := NewWatcher(store, b.TempDir(), &testLog{})
	b.Run("changed", func(b *testing.B) {
		casetest.Measure(b, func() { w.stamp = ""; check(b, w.refresh(b.Context())) })
	})
	b.Run("unchanged", func(b *testing.B) { casetest.Measure(b, func() { check(b, w.refresh(b.Context())) }) })
}
