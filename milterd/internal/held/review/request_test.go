package review

import (
	"fmt"
	"testing"
	"time"

	"pdfverdict/features/finding"
	"pdfverdict/milterd/internal/held/cases"
	"pdfverdict/milterd/internal/held/cases/casetest"
	"pdfverdict/milterd/internal/held/notice"
	"pdfverdict/milterd/internal/policy"
)

func (v *visitor) ticket(c cases.Case, life time.Duration) string {
	key, err := v.store.LinkKey(v.t.Context())
	if err != nil {
		v.t.Fatal(err)
	}
	return "t=" + notice.Ticket{Case: c.ID, Recipient: "bob@example.com", Sole: true, Expires: time.Now().Add(life).Unix()}.Sign(key)
}

func TestARecipientAsksForRelease(t *testing.T) {
	v := loggedIn(t)
	m := casetest.Message("AAAAAA")
	m.Envelope.Recipients = append(m.Envelope.Recipients, "eve@example.com")
	c := casetest.Hold(t, v.store, m)
	reviewer, ticket := v.cookie, v.ticket(c, time.Hour)
	v.cookie = nil
	v.want(v.get("/request?action=ask&"+ticket), 200, "ann@example.org", "Invoice", "invoice.pdf", "runs when it is opened")
	if events := casetest.Reload(t, v.store, c).Events; events != nil {
		t.Errorf("opening the link did %v", events)
	}
	if err := v.store.Ask(t.Context(), c.ID, "eve@example.com", "Mine too"); err != nil {
		t.Fatal(err)
	}
	for _, note := range []string{"<i>Expected", "Again"} {
		page := v.follow(v.post("/request", "action=ask&note="+note+"&"+ticket))
		v.want(page, 200, "You have asked")
		v.wantNone(page, "eve@", "Mine too", `href="./"`)
	}
	v.wantStatus(c, "held")
	v.cookie = reviewer
	v.want(v.get("/?state=requested"), 200, "AAAAAA", "release requested")
	page := v.get(fmt.Sprint("/case?id=", c.ID))
	v.want(page, 200, "bob@example.com asked for release: &lt;i&gt;Expected", "Mine too")
	v.wantNone(page, "Again")
}

func TestOnlyOurLinksWork(t *testing.T) {
	v, other := newVisitor(t), newVisitor(t)
	c := v.hold("AAAAAA")
	other.hold("AAAAAA")
	good := v.ticket(c, time.Hour)
	for _, ticket := range []string{"", "t=x", v.ticket(c, 0), other.ticket(c, time.Hour), good[:len(good)-4], good + "AAAA"} {
		v.want(v.get("/request?"+ticket), 404, "expired")
		v.want(v.post("/request", "action=ask&"+ticket), 404)
	}
	v.want(v.get(fmt.Sprint("/case?id=", c.ID, "&", good)), 303, "login")
}

func TestWhatARecipientMayRelease(t *testing.T) {
	noted := func(id string) func(*visitor, *cases.Message) {
		return func(_ *visitor, m *cases.Message) {
			m.Report.PDFs[0].Findings = append(m.Report.PDFs[0].Findings, finding.Finding{ID: id, Severity: finding.Note})
		}
	}
	for name, change := range map[string]func(*visitor, *cases.Message){
		"allowed":    func(*visitor, *cases.Message) {},
		"kept":       func(*visitor, *cases.Message) {},
		"turned off": func(v *visitor, _ *cases.Message) { v.server.SelfRelease = false },
		"two recipients": func(_ *visitor, m *cases.Message) {
			m.Envelope.Recipients = []string{"bob@example.com", "eve@example.com"}
		},
		"unscanned":     func(_ *visitor, m *cases.Message) { m.Report.Verdict = policy.Unscanned },
		"partly unread": func(_ *visitor, m *cases.Message) { m.Report.Notes = []string{"a.7z: damaged"} },
		"lure":          noted("lure-brand"),
		"link":          noted("link-shortened"),
	} {
		t.Run(name, func(t *testing.T) {
			v, m := newVisitor(t), casetest.Message("AAAAAA")
			v.server.SelfRelease = true
			change(v, &m)
			c := casetest.Hold(t, v.store, m)
			if name == "kept" {
				casetest.Decide(t, v.store, c, cases.Keep, cases.NoLabel)
			}
			response := v.post("/request", "action=release&benign=on&"+v.ticket(c, time.Hour))
			if name == "allowed" {
				v.want(v.follow(response), 200, "is released")
				v.wantStatus(c, "release pending")
			} else {
				v.want(response, 403)
				v.wantStatus(c, "held")
			}
			v.wantLabel(c, "")
		})
	}
}
