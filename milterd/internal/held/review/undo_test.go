package review

import (
	"testing"

	"pdfverdict/milterd/internal/held/cases"
	"pdfverdict/milterd/internal/held/cases/casetest"
)

const ruleRemoved = "rule 1, which allowed such mail, is removed"

func TestTakingBackAReleaseRemovesItsAllowRule(t *testing.T) {
	for _, action := range []string{"keep", "malicious", "delete"} {
		t.Run(action, func(t *testing.T) {
			v := loggedIn(t)
			c, other := v.holdSigned("AAAAAA"), v.hold("BBBBBB")
			v.makeRules("release-allow", c, 1)
			v.makeRules("block", c, 1)
			v.makeRules("allow", other, 1)
			v.want(v.follow(v.decide("action=malicious", c)), 200, "has since decided to release")
			v.wantRules(3)

			answer := v.decide("action="+action, v.now(c))
			if action == "delete" {
				v.wantRules(3)
				answer = v.confirm(answer, "")
			}
			v.want(v.follow(answer), 200, ruleRemoved)
			v.want(v.get("/rules"), 200, "Rule 2", "Rule 3")
			v.wantRules(2)
		})
	}
}

func TestAnAllowRuleLastsUntilItsCaseIsMarkedMalicious(t *testing.T) {
	v := loggedIn(t)
	c := v.holdSigned("AAAAAA")
	v.makeRules("allow", c, 1)
	// As when the mail expires, and when only a label is corrected.
	for _, o := range []cases.Order{{Decision: cases.Delete}, {Decision: cases.Release}, {Decision: cases.Keep, Label: cases.Benign}, {Decision: cases.Release}} {
		casetest.Decide(t, v.store, c, o.Decision, o.Label)
	}
	if err := v.store.Finish(t.Context(), "mx1", cases.Released, c.ID); err != nil {
		t.Fatal(err)
	}
	v.decide("action=keep", v.now(c))
	v.wantRules(1)

	v.grant(cases.Rights{Domains: []string{"example.com"}})
	v.want(v.follow(v.decide("action=malicious", v.now(c))), 200, "rule 1 still allows such mail")
	v.wantRules(1)
	v.grant(cases.Rights{})
	v.want(v.follow(v.decide("action=malicious", v.now(c))), 200, ruleRemoved)
	v.wantRules(0)
}
