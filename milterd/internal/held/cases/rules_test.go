package cases_test

import (
	"errors"
	"testing"
	"time"

	"pdfverdict/milterd/internal/held/cases"
	"pdfverdict/milterd/internal/held/cases/casetest"
	"pdfverdict/milterd/internal/policy"
)

func addRule(t *testing.T, store *cases.Store, target string, expires time.Time) cases.Rule {
	t.Helper()
	made, err := store.AddRules(t.Context(), []cases.Rule{{Rule: policy.Rule{Kind: policy.BlockHost, Target: target, Expires: expires}}})
	check(t, err)
	return made[0]
}

func targets(t *testing.T, store *cases.Store, f cases.RuleFilter) (list []string) {
	t.Helper()
	found, err := store.Rules(t.Context(), f)
	check(t, err)
	for _, r := range found {
		list = append(list, r.Target)
	}
	return list
}

func testRules(t *testing.T, store *cases.Store) {
	c, now := casetest.Hold(t, store, casetest.Message("AAAAAA")), time.Unix(time.Now().Unix(), 0)
	want := cases.Rule{
		Rule:   policy.Rule{Kind: policy.AllowSender, Target: "ann@example.org", Reasons: []string{"flash", "model"}, Made: now, Expires: now.Add(time.Hour)},
		MadeBy: "bob", Why: "a partner", Case: c.ID,
	}
	_, err := store.AddRules(t.Context(), []cases.Rule{want})
	check(t, err)
	check(t, store.AddHits(t.Context(), map[int64]cases.Hits{1: {Count: 2, Last: now}, 9: {Count: 1, Last: now}}))
	check(t, store.AddHits(t.Context(), map[int64]cases.Hits{1: {Count: 3, Last: now.Add(-time.Hour)}}))
	want.Expires = now.Add(2 * time.Hour)
	_, err = store.AddRules(t.Context(), []cases.Rule{want})
	check(t, err)
	found, err := store.Rules(t.Context(), cases.RuleFilter{})
	check(t, err)
	want.ID, want.Hits, want.LastHit = 1, 5, now
	same(t, found, []cases.Rule{want})

	addRule(t, store, "old.example", now.Add(-time.Hour))
	first, _, err := store.RulesSince(t.Context(), "")
	check(t, err)
	same(t, first.Rules, []policy.Rule{want.Rule})
	again, _, err := store.RulesSince(t.Context(), first.Stamp)
	check(t, err)
	same(t, again, cases.RulesInForce{Stamp: first.Stamp})
	same(t, targets(t, store, cases.RuleFilter{Search: "OLD."}), []string{"old.example"})
	same(t, targets(t, store, cases.RuleFilter{Search: "%"}), nil)
	check(t, store.Prune(t.Context(), now))
	same(t, targets(t, store, cases.RuleFilter{}), []string{"ann@example.org"})

	_, err = store.RemoveRule(t.Context(), "cy", 1)
	check(t, err)
	last, _, err := store.RulesSince(t.Context(), first.Stamp)
	check(t, err)
	same(t, last.Stamp != first.Stamp && last.Rules == nil, true)
	same(t, addRule(t, store, "new.example", time.Time{}).ID, 3)
	const made = "bob: made rule 1, which delivers signed mail from ann@example.org that is stopped only for flash, model"
	same(t, history(casetest.Reload(t, store, c)), []string{made, made, "cy: removed rule 1"})
}

func testRulesOfDomains(t *testing.T, store *cases.Store) {
	within := func(domains ...string) *cases.Store { return store.Within(cases.Rights{Domains: domains}) }
	general := addRule(t, store, "all.example", time.Time{})
	own := addRule(t, within("a.test"), "all.example", time.Time{})
	shared := addRule(t, within("b.test", "a.test"), "both.example", time.Time{})
	same(t, [][]string{general.Domains, own.Domains, shared.Domains}, [][]string{nil, {"a.test"}, {"a.test", "b.test"}})
	same(t, targets(t, within("a.test"), cases.RuleFilter{}), []string{"all.example"})
	same(t, targets(t, within("a.test", "b.test", "c.test"), cases.RuleFilter{}), []string{"both.example", "all.example"})
	for _, id := range []int64{general.ID, shared.ID, 0} {
		if _, err := within("a.test").RemoveRule(t.Context(), "ann", id); !errors.Is(err, cases.ErrNoRule) {
			t.Errorf("removing rule %d gave %v", id, err)
		}
	}
	removed, err := within("a.test").RemoveRule(t.Context(), "ann", own.ID)
	check(t, err)
	same(t, removed, own)
}

func testPeekingChangesNothing(t *testing.T, options cases.Options) {
	peek := func() []policy.Rule {
		rules, err := casetest.Open(t, options).PeekRules(t.Context())
		check(t, err)
		return rules
	}
	same(t, peek(), nil)
	store := casetest.Open(t, options)
	check(t, store.WriteVersion1(t.Context(), version1)) // it fails if the tables exist
	same(t, peek(), nil)
	rule := addRule(t, store, "a.example", time.Time{})
	same(t, peek(), []policy.Rule{rule.Rule})
}
