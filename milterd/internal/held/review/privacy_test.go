package review

import (
	"fmt"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"pdfverdict/milterd/internal/held/cases"
	"pdfverdict/milterd/internal/held/cases/casetest"
)

func (v *visitor) grant(rights cases.Rights) {
	logins, err := v.store.Reviewers(v.t.Context())
	if err == nil {
		err = v.store.SetReviewer(v.t.Context(), "ann", cases.Reviewer{PasswordHash: logins["ann"].PasswordHash, Rights: rights})
	}
	if err != nil {
		v.t.Fatal(err)
	}
}

func (v *visitor) prepare(c cases.Case, p cases.Preview) {
	if err := v.store.SetPreview(v.t.Context(), c.ID, p); err != nil {
		v.t.Fatal(err)
	}
}

func (v *visitor) wantNone(response *httptest.ResponseRecorder, parts ...string) {
	v.t.Helper()
	for _, part := range parts {
		if strings.Contains(response.Body.String(), part) {
			v.t.Errorf("%q is in:\n%s", part, response.Body)
		}
	}
}

func TestViewingIsGrantedAndRecorded(t *testing.T) {
	v := loggedIn(t)
	c := v.hold("AAAAAA")
	address := fmt.Sprint("/case?id=", c.ID)
	v.prepare(c, cases.Preview{
		Text:      "Dear Bob <b>\nhttps://evil.example/",
		Checks:    []cases.Check{{Kind: "SPF", Result: "fail", Server: "mx1"}, {Kind: "DKIM", Result: "pass", Server: "forger.example"}},
		Documents: []cases.Document{{Name: "a.pdf", PageCount: 1, Pages: []cases.Page{{PNG: []byte("png"), Text: "Total"}}}},
	})
	v.want(v.get(address), 200, "may not view")
	v.wantNone(v.get(address), "Dear Bob", "looked at")

	v.grant(cases.Rights{View: true})
	page := v.get(address)
	v.want(page, 200, "Dear Bob &lt;b&gt;\nhxxps", "data:image/png;base64,cG5n", "Total", "ann (review page): looked at the content")
	if _, rest, _ := strings.Cut(page.Body.String(), "forger"); strings.Count(page.Body.String(), "unverified") != 1 || !strings.Contains(rest, "unverified") {
		t.Errorf("the wrong results are unverified:\n%s", page.Body)
	}
	v.server.Previews = false
	v.wantNone(v.get(address), "Dear Bob")
}

func TestALimitedLoginSeesOnlyItsDomains(t *testing.T) {
	v := loggedIn(t)
	m := casetest.Message("FOREIGN")
	m.Host, m.Subject, m.Envelope.Recipients = "mx2", "Merger", []string{"bob@example.com", "eve@example.net"}
	own, foreign := v.hold("AAAAAA"), casetest.Hold(t, v.store, m)
	v.prepare(foreign, cases.Preview{Text: "Merger"})
	casetest.Decide(t, v.store, foreign, "", cases.Malicious)
	foreign = v.now(foreign)
	askedBefore := v.decide("action=delete", foreign)
	v.grant(cases.Rights{View: true, Domains: []string{"example.com"}})

	v.want(v.get("/"), 200, "1 waiting")
	v.want(v.get(fmt.Sprint("/case?id=", foreign.ID)), 404)
	for _, response := range []*httptest.ResponseRecorder{
		v.get("/?state=all"), v.get("/?state=labelled"), v.get("/?q=FOREIGN+merger&state=gone"), v.get(fmt.Sprint("/case?id=", own.ID)),
		v.follow(v.decide("action=release", foreign)), v.follow(v.confirm(askedBefore, "")), v.decide("action=delete", own, foreign),
		v.decide(fmt.Sprint("action=delete&every=", cases.FirstID(time.Now()))),
	} {
		v.wantNone(response, "Merger", "eve@", "mx2", fmt.Sprint("id=", foreign.ID))
	}
	v.wantStatus(foreign, "held")
}
