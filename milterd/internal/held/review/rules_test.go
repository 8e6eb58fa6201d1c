package review

import (
	"fmt"
	"net/http/httptest"
	"regexp"
	"strings"
	"testing"
	"time"

	"pdfverdict/milterd/internal/held/cases"
	"pdfverdict/milterd/internal/held/cases/casetest"
	"pdfverdict/milterd/internal/policy"
)

func (v *visitor) holdSigned(queueID string) cases.Case {
	m := casetest.Message(queueID)
	m.Report.Signature = policy.Signature{From: "ann@example.org", Signers: []string{"example.org"}}
	m.Report.SenderReasons = []string{"script-on-open"}
	m.Report.PDFs[0].Asks.Hosts, m.Report.PDFs[0].Asks.URLs = []string{"pay.example.org"}, []string{"https://bit.ly/<b>1"}
	return casetest.Hold(v.t, v.store, m)
}

func ruleForm(action string, c cases.Case) string {
	return fmt.Sprintf("action=%s&from=%d&case-%[2]d=%d", action, c.ID, c.Revision)
}

// makeRules answers a proposal with its first few rules ticked.
func (v *visitor) makeRules(action string, c cases.Case, count int) *httptest.ResponseRecorder {
	form := ruleForm(action, c)
	for _, match := range regexp.MustCompile(`name="rule" value="(\w+)"`).FindAllStringSubmatch(v.post("/propose", form).Body.String(), count) {
		form += "&rule=" + match[1]
	}
	return v.post("/make-rules", form+"&rule=invented")
}

func (v *visitor) wantRules(count int) {
	v.t.Helper()
	if found, err := v.store.Rules(v.t.Context(), cases.RuleFilter{}); len(found) != count || err != nil {
		v.t.Errorf("the rules are %v, want %d: %v", found, count, err)
	}
}

func TestReleaseAndAllow(t *testing.T) {
	v := loggedIn(t)
	c, stale := v.holdSigned("AAAAAA"), v.holdSigned("BBBBBB")
	v.want(v.get(fmt.Sprint("/case?id=", c.ID)), 200, "Release and allow", "proves the From address ann@example.org")
	v.want(v.post("/propose", ruleForm("release-allow", c)), 200, "delivers signed mail from ann@example.org", "until ")
	casetest.Decide(t, v.store, stale, cases.Delete, "")
	v.want(v.follow(v.makeRules("release-allow", stale, 1)), 200, "has since decided to delete")
	v.want(v.follow(v.makeRules("release-allow", c, 0)), 200, "no rule was selected")
	v.wantStatus(c, "held")
	v.wantRules(0)

	v.want(v.follow(v.makeRules("release-allow", c, 1)), 200, "will be released", "Rule 1 now delivers")
	v.wantStatus(c, "release pending")
	v.want(v.get("/rules"), 200, "Made by ann (review page)", "case AAAAAA", "No hits")
	v.want(v.follow(v.post("/remove-rule", "rule=1")), 200, "Removed rule 1", "There are no rules")
}

func TestBlockTakesOnlyWhatIsTicked(t *testing.T) {
	v := loggedIn(t)
	c := v.holdSigned("AAAAAA")
	v.want(v.post("/propose", ruleForm("block", c)), 200, "hxxps://bit[.]ly/&lt;b&gt;1")
	v.want(v.do("POST", "/make-rules", strings.NewReader(ruleForm("block", c))), 403)
	v.want(v.follow(v.makeRules("block", c, 2)), 200, "Rule 2 now holds PDFs that link to the host pay.example.org")
	v.wantRules(2)
	v.wantStatus(c, "held")
	v.want(v.get("/rules?q=pay[.]example"), 200, "Rule 2")
}

func TestALimitedLoginKeepsToItsDomainsRules(t *testing.T) {
	v := loggedIn(t)
	c := v.holdSigned("AAAAAA")
	v.want(v.makeRules("block", c, 1), 303)
	limit := func(domain string) {
		logins, _ := v.store.Reviewers(t.Context())
		if err := v.store.SetReviewer(t.Context(), "ann", cases.Reviewer{PasswordHash: logins["ann"].PasswordHash, Rights: cases.Rights{Domains: []string{domain}}}); err != nil {
			t.Fatal(err)
		}
	}
	limit("example.net")
	v.want(v.post("/propose", ruleForm("allow", c)), 404)
	v.want(v.follow(v.post("/remove-rule", "rule=1")), 200, "no such rule", "There are no rules")
	limit("example.com")
	v.want(v.makeRules("allow", c, 1), 303)
	v.want(v.get("/rules"), 200, "for recipients in example.com")
	v.wantRules(2)
}

func TestRulesArePaged(t *testing.T) {
	v := loggedIn(t)
	many := make([]cases.Rule, pageSize+1)
	for i := range many {
		many[i].Rule = policy.Rule{Kind: policy.BlockHost, Target: fmt.Sprintf("h%d.example", i), Expires: time.Now()}
	}
	if _, err := v.store.AddRules(t.Context(), many); err != nil {
		t.Fatal(err)
	}
	v.want(v.get("/rules"), 200, "before=2", "expired on")
	v.want(v.get("/rules?before=2"), 200, "h0.example", "Newest")
}
