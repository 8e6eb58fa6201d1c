package review

import (
	"fmt"
	"html"
	"net/url"
	"regexp"
	"strings"
	"testing"
	"time"

	"pdfverdict/milterd/internal/held/cases"
	"pdfverdict/milterd/internal/held/cases/casetest"
	"pdfverdict/milterd/internal/policy"
)

func (v *visitor) deliver(c cases.Case) {
	if err := v.store.Finish(v.t.Context(), "mx1", cases.Released, c.ID); err != nil {
		v.t.Fatal(err)
	}
}

func (v *visitor) wantLabel(c cases.Case, want cases.Label) {
	v.t.Helper()
	if got := v.now(c).Label; got != want {
		v.t.Errorf("%s is marked %q, want %q", c.QueueID, got, want)
	}
}

func TestWhatNeedsConfirming(t *testing.T) {
	v := loggedIn(t)
	bad := casetest.Message("BBBBBB")
	bad.Report.Verdict = policy.Malicious
	doubted, other, malicious, closed := v.hold("AAAAAA"), v.hold("CCCCCC"), casetest.Hold(t, v.store, bad), v.hold("DDDDDD")
	v.deliver(closed)
	v.want(v.decide("action=delete", doubted, v.now(closed)), 200, "Delete 1 message?", "bob@example.com", "Left out: 1 message", "already delivered")
	v.want(v.decide("action=release", malicious), 200, "This includes malicious mail")
	v.want(v.decide("action=release", doubted, other), 200, "Release 2 messages?")
	v.wantStatus(doubted, "held")
	v.want(v.follow(v.decide("action=release&case-junk=0", doubted)), 200, "1 message will be released", "no such case")
	v.wantLabel(doubted, "")
	v.want(v.follow(v.decide("action=delete")), 200, "no message was selected")
}

func TestADecisionOnAnOldViewIsRefused(t *testing.T) {
	v := loggedIn(t)
	deleted, delivered, slow := v.hold("AAAAAA"), v.hold("BBBBBB"), v.hold("CCCCCC")
	casetest.Decide(t, v.store, deleted, cases.Delete, "")
	v.want(v.follow(v.decide("action=release", deleted)), 200, "Nothing was done to 1 message: ann has since decided to delete it")
	v.wantStatus(deleted, "delete pending")

	v.deliver(delivered)
	v.want(v.follow(v.decide("action=malicious", delivered)), 200, "it was already delivered")
	v.want(v.follow(v.decide("action=malicious", v.now(delivered))), 200, "was already delivered; marked as malicious")

	question := v.decide("action=delete", slow)
	casetest.Decide(t, v.store, slow, cases.Release, "")
	v.want(v.follow(v.confirm(question, "")), 200, "has since decided to release it")
	v.want(v.confirm(question, ""), 409)
	v.wantStatus(slow, "release pending")
}

func TestDecisionsAndLabelsCanBeTakenBack(t *testing.T) {
	v := loggedIn(t)
	c := v.hold("AAAAAA")
	v.decide("action=release&benign=on", c)
	v.wantLabel(c, cases.Benign)
	v.want(v.follow(v.decide("action=keep", v.now(c))), 200, "the decision to release it is withdrawn; no longer marked as benign")
	v.wantStatus(c, "held")

	v.confirm(v.decide("action=delete", v.now(c)), "")
	v.want(v.follow(v.decide("action=malicious", v.now(c))), 200, "the decision to delete it is withdrawn")
	v.confirm(v.decide("action=release", v.now(c)), "")
	v.deliver(c)
	v.want(v.get("/?state=labelled"), 200, "marked malicious")

	twin := v.hold("BBBBBB")
	v.decide("action=benign", twin)
	v.want(v.get(fmt.Sprint("/case?id=", c.ID)), 200, "benign, as last marked in", fmt.Sprint("case?id=", twin.ID))
	v.decide("action=unlabel", v.now(c), v.now(twin))
	if rows, _ := v.store.LabelledRows(t.Context()); len(rows) != 0 {
		t.Errorf("training still has %v", rows)
	}
}

func TestACampaignIsClearedInOneGo(t *testing.T) {
	v := loggedIn(t)
	honest := v.hold("AAAAAA")
	casetest.Fill(t, v.store, 230)
	list := v.get("/?q=quarter")
	v.want(list, 200, "Select all 230 matches")
	late := casetest.Message("LATE00")
	late.Subject, late.HeldAt = "Third quarter", time.Now().Add(time.Second)
	latecomer := casetest.Hold(t, v.store, late)

	question := v.decide(url.Values{"action": {"delete"}, "every": {v.field(list, "every")}, "back": {v.field(list, "back")}}.Encode())
	v.want(question, 200, "Delete 230 messages?", "and 180 more", "tick=every")
	v.want(v.follow(v.confirm(question, "malicious=on")), 200, "230 messages will be deleted", "marked as malicious")
	v.wantStatus(honest, "held")
	v.wantStatus(latecomer, "held")
}

func TestASearchFindsClosedCasesToo(t *testing.T) {
	v := loggedIn(t)
	v.deliver(v.hold("AAAAAA"))
	v.want(v.get("/?q=invoice"), 200, "but these cases under", "AAAAAA")
}

func TestThePlaceIsKept(t *testing.T) {
	v := loggedIn(t)
	c := v.hold("AAAAAA")
	link := html.UnescapeString(regexp.MustCompile(`href="(case.*?)"`).FindStringSubmatch(v.get("/?q=invoice&state=all").Body.String())[1])
	page := v.get("/" + link)
	v.want(v.decide("action=release&back="+url.QueryEscape(v.field(page, "back")), c), 303, "./?q=invoice&state=all")

	v.cookie = nil
	next := v.field(v.follow(v.get("/"+link)), "next")
	for next, want := range map[string]string{next: link, "https://evil.example/": "./?state=held"} {
		form := url.Values{"name": {"ann"}, "password": {password}, "next": {next}}
		if got := v.do("POST", "/login", strings.NewReader(form.Encode())).Header().Get("Location"); got != want {
			t.Errorf("the login leads to %q, want %q", got, want)
		}
	}
}
