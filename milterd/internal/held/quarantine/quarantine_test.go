package quarantine_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/textproto"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"pdfverdict/config"
	"pdfverdict/milterd/internal/held/cases"
	"pdfverdict/milterd/internal/held/cases/casetest"
	"pdfverdict/milterd/internal/held/mta"
	"pdfverdict/milterd/internal/held/notice"
	"pdfverdict/milterd/internal/held/quarantine"
)

// host is a mail host whose queue notes what is done to it.
type host struct {
	*quarantine.Desk
	t       testing.TB
	held    []mta.Message
	headers map[string]mta.Header
	broken  error
	calls   []string
	// nextDoor is what another instance holds, and during runs within each change to the queue.
	nextDoor []string
	during   func()
}

func newHost(t testing.TB) *host {
	h := &host{t: t, headers: map[string]mta.Header{}}
	h.Desk = &quarantine.Desk{Store: casetest.Store(t), Queue: func() (mta.Queue, error) { return fakeQueue{h: h}, nil }, Privileged: true}
	return h
}

type fakeQueue struct {
	mta.Queue
	h *host
}

func (fakeQueue) Host(context.Context) (string, error)             { return "MX1", nil }
func (fakeQueue) Flush(context.Context, mta.Message) error         { return nil }
func (q fakeQueue) Release(_ context.Context, m mta.Message) error { return q.take("release", m) }
func (q fakeQueue) Delete(_ context.Context, m mta.Message) error  { return q.take("delete", m) }

func (q fakeQueue) Held(context.Context) ([]mta.Message, error) { return slices.Clone(q.h.held), nil }

func (q fakeQueue) Headers(context.Context, []mta.Message) map[string]mta.Header { return q.h.headers }

func (q fakeQueue) Submit(_ context.Context, to string, _ []byte) error {
	return q.take("mail", mta.Message{ID: to})
}

func (fakeQueue) Export(_ context.Context, m mta.Message, w io.Writer) error {
	_, err := io.WriteString(w, m.ID)
	return err
}

func (q fakeQueue) Neighbours(context.Context) func(string) bool {
	return func(id string) bool { return slices.Contains(q.h.nextDoor, id) }
}

func (q fakeQueue) take(verb string, m mta.Message) error {
	if q.h.during != nil {
		q.h.during()
	}
	if q.h.broken == nil {
		q.h.held = slices.DeleteFunc(q.h.held, func(other mta.Message) bool { return other.ID == m.ID })
		q.h.calls = append(q.h.calls, verb+" "+m.ID)
	}
	return q.h.broken
}

// hold puts a message in the queue, and gives it a case that change may alter.
func (h *host) hold(id string, age time.Duration, change func(*cases.Message)) cases.Case {
	m := casetest.Message(id)
	m.HeldAt = time.Now().Add(-age).Truncate(time.Second)
	h.held = append(h.held, mta.Message{ID: id, Arrived: m.HeldAt, Sender: m.Envelope.Sender, Recipients: m.Envelope.Recipients})
	if change != nil {
		change(&m)
	}
	return casetest.Hold(h.t, h.Store, m)
}

func (h *host) record(d cases.Decision, c cases.Case) { casetest.Decide(h.t, h.Store, c, d, "") }

func (h *host) apply(settings quarantine.ApplySettings) error {
	settings.Retention = time.Hour
	return h.Survey(h.t.Context()).Apply(h.t.Context(), settings, func(string, string) {})
}

func (h *host) release(id string, unjudged bool) string {
	s := h.Survey(h.t.Context())
	e, err := s.Lookup(h.t.Context(), id, "")
	if err != nil {
		return err.Error()
	}
	outcome, err := s.Decide(h.t.Context(), e, quarantine.Order{Order: cases.Order{Actor: "ann", Decision: cases.Release}, Unjudged: unjudged})
	if err != nil {
		return err.Error()
	}
	return outcome
}

func (h *host) status(c cases.Case) string { return casetest.Reload(h.t, h.Store, c).Status() }

func same[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}

func has(t *testing.T, got, part string) {
	t.Helper()
	if !strings.Contains(got, part) {
		t.Errorf("got %q, want it to have %q", got, part)
	}
}

func TestADecisionNeedsItsOwnMessage(t *testing.T) {
	for name, test := range map[string]struct {
		change  func(*cases.Message)
		deleted bool
	}{
		"the same":             {nil, true},
		"slow upload":          {func(m *cases.Message) { m.HeldAt = m.HeldAt.Add(time.Hour) }, true},
		"tidied sender":        {func(m *cases.Message) { m.Envelope.Sender = `"Ann"@Example.org.` }, true},
		"rewritten sender":     {func(m *cases.Message) { m.Envelope.Sender, m.MessageID = "ann@pc.example.org", "<1@pc>" }, true},
		"other name of host":   {func(m *cases.Message) { m.Host = "submission" }, true},
		"other sender":         {func(m *cases.Message) { m.Envelope.Sender = "eve@example.org" }, false},
		"no sender":            {func(m *cases.Message) { m.Envelope.Sender, m.MessageID = "", "" }, false},
		"id was reused":        {func(m *cases.Message) { m.HeldAt, m.MessageID = m.HeldAt.Add(-time.Second), "<1@pc>" }, false},
		"case is much younger": {func(m *cases.Message) { m.HeldAt = m.HeldAt.Add(20 * time.Hour) }, false},
		"part of the id":       {func(m *cases.Message) { m.QueueID = "AAAAAA" }, false},
		"ALL":                  {func(m *cases.Message) { m.QueueID = "ALL" }, false},
	} {
		t.Run(name, func(t *testing.T) {
			h := newHost(t)
			h.headers["AAAAAAB"] = mta.Header{Fields: textproto.MIMEHeader{"Message-Id": {"<1@pc>"}}}
			c := h.hold("AAAAAAB", 24*time.Hour, test.change)
			h.record(cases.Delete, c)
			same(t, h.apply(quarantine.ApplySettings{}), nil)
			same(t, len(h.held) == 0, test.deleted)
			same(t, h.status(c), map[bool]string{true: "deleted", false: "gone"}[test.deleted])
		})
	}
}

func TestAnotherHostsCaseIsLeftAlone(t *testing.T) {
	h := newHost(t)
	theirs := h.hold("AAAAAA", time.Hour, func(m *cases.Message) { m.Host = "mx2" })
	h.held = nil
	h.hold("AAAAAA", time.Hour, nil)
	h.record(cases.Delete, theirs)
	same(t, h.apply(quarantine.ApplySettings{}), nil)
	same(t, h.calls, nil)
	same(t, h.status(theirs), "delete pending")
}

func TestReleaseHappensOnce(t *testing.T) {
	h := newHost(t)
	h.hold("AAAAAA", 0, nil)
	same(t, h.release("AAAAAA", false), "released")
	has(t, h.release("AAAAAA", false), "released earlier")
	same(t, h.apply(quarantine.ApplySettings{}), nil)
	same(t, h.calls, []string{"release AAAAAA"})
}

func TestWithoutRootTheTimerActs(t *testing.T) {
	h := newHost(t)
	c := h.hold("AAAAAA", 0, nil)
	h.Privileged = false
	has(t, h.release("AAAAAA", false), "the timer on mx1")
	has(t, fmt.Sprint(h.apply(quarantine.ApplySettings{})), "sudo")
	h.Privileged, h.broken = true, errors.New("disk on fire")
	has(t, fmt.Sprint(h.apply(quarantine.ApplySettings{})), "AAAAAA: disk on fire")
	same(t, h.status(c), "release pending")
	h.broken = nil
	same(t, h.apply(quarantine.ApplySettings{}), nil)
	same(t, h.calls, []string{"release AAAAAA"})
}

func TestMissedMessageKeepsItsDecision(t *testing.T) {
	h := newHost(t)
	c, fresh := h.hold("AAAAAA", time.Hour, nil), h.hold("BBBBBB", -time.Minute, nil)
	h.record(cases.Release, c)
	listed := h.held
	h.held = nil
	same(t, h.apply(quarantine.ApplySettings{}), nil)
	same(t, []string{h.status(c), h.status(fresh)}, []string{"gone", "held"})
	h.held = listed
	same(t, h.apply(quarantine.ApplySettings{}), nil)
	same(t, h.status(c), "released")
}

func TestMailWithoutACase(t *testing.T) {
	h := newHost(t)
	h.hold("AAAAAA", 0, nil)
	for _, id := range []string{"JUDGED", "FOREIGN", "WASCLEAN"} {
		h.held = append(h.held, mta.Message{ID: id, Arrived: time.Now().Add(-time.Hour).Truncate(time.Second)})
	}
	h.headers["JUDGED"], h.headers["WASCLEAN"] = mta.Header{Verdict: "malicious"}, mta.Header{Verdict: "clean"}
	for range 2 {
		same(t, len(h.Survey(t.Context()).Entries), 4)
	}
	backlog, _ := h.Store.Backlog(t.Context())
	same(t, backlog.Count, 2)
	has(t, h.release("FOREIGN", false), "--unjudged")
	has(t, h.release("WASCLEAN", false), "--unjudged")
	same(t, h.release("JUDGED", false), "released")
	same(t, h.release("FOREIGN", true), "released")
	same(t, h.calls, []string{"release JUDGED", "release FOREIGN"})
}

func TestStoreDown(t *testing.T) {
	h := newHost(t)
	h.hold("AAAAAA", time.Hour, nil)
	h.headers["AAAAAA"] = mta.Header{Verdict: "uncertain"}
	h.Store = casetest.Open(t, cases.Options{Dir: os.DevNull})
	has(t, fmt.Sprint(h.apply(quarantine.ApplySettings{DeleteAfter: time.Second})), "case store")
	listed, err := h.Survey(t.Context()).Digest(t.Context(), notice.Settings{}, "postmaster")
	same(t, err, nil)
	same(t, listed, 1)
	same(t, h.release("AAAAAA", false), "released")
	_, err = h.Survey(t.Context()).Digest(t.Context(), notice.Settings{}, "postmaster")
	same(t, err, nil)
	same(t, h.calls, []string{"mail postmaster", "release AAAAAA"})
}

func TestExpiry(t *testing.T) {
	const year = 365 * 24 * time.Hour
	h := newHost(t)
	h.hold("OLD000", year, nil)
	h.hold("YOUNG0", time.Hour, nil)
	for _, id := range []string{"FOREIGN", "BYHAND"} {
		h.held = append(h.held, mta.Message{ID: id, Arrived: time.Now().Add(-year).Truncate(time.Second)})
	}
	h.headers["BYHAND"] = mta.Header{Verdict: "encrypted"}
	same(t, h.apply(quarantine.ApplySettings{}), nil)
	same(t, h.calls, nil)
	h.record(cases.Release, h.hold("WANTED", 2*year, nil))
	same(t, h.apply(quarantine.ApplySettings{DeleteAfter: year / 2}), nil)
	same(t, h.calls, []string{"release WANTED", "delete OLD000"})
}

func TestSenderIsToldOnce(t *testing.T) {
	h := newHost(t)
	h.hold("AAAAAA", 0, func(m *cases.Message) { m.Envelope.Login = "ann" })
	h.hold("BBBBBB", 0, nil)
	settings := quarantine.ApplySettings{Notices: notice.Settings{Senders: true}}
	h.broken = errors.New("no sendmail")
	has(t, fmt.Sprint(h.apply(settings)), "no sendmail")
	h.broken = nil
	for range 2 {
		same(t, h.apply(settings), nil)
	}
	same(t, h.calls, []string{"mail ann@example.org"})
}

func TestNobodyIsToldOfAHoldThatMayNotBeOurs(t *testing.T) {
	h := newHost(t)
	h.hold("AAAAAA", 0, nil)
	h.held = append(h.held, mta.Message{
		ID: "BYHAND", Arrived: time.Now().Truncate(time.Second), Sender: "ann@example.org", Recipients: []string{"eve@example.com"},
	})
	h.headers["BYHAND"] = mta.Header{Verdict: "encrypted"}
	for range 2 {
		same(t, h.apply(quarantine.ApplySettings{Notices: notice.Settings{Recipients: []config.DomainName{"example.com"}}}), nil)
	}
	same(t, h.calls, []string{"mail bob@example.com"})
}

func TestAWithdrawalIsHeededOrRefused(t *testing.T) {
	h := newHost(t)
	first, second := h.hold("AAAAAA", time.Hour, nil), h.hold("BBBBBB", time.Minute, nil)
	h.record(cases.Release, first)
	h.record(cases.Release, second)
	var refusals []string
	h.during = func() {
		results, err := h.Store.Decide(t.Context(), cases.Order{Decision: cases.Keep},
			casetest.Reload(t, h.Store, first).Seen(), casetest.Reload(t, h.Store, second).Seen())
		same(t, err, nil)
		refusals = []string{results[1].Refusal, results[0].Refusal}
	}
	same(t, h.apply(quarantine.ApplySettings{}), nil)
	same(t, refusals, []string{"it is being released at this moment", ""})
	same(t, h.calls, []string{"release AAAAAA"})
	same(t, []string{h.status(first), h.status(second)}, []string{"released", "held"})
}

func TestAnotherInstancesCaseStaysOpen(t *testing.T) {
	h := newHost(t)
	theirs, lost := h.hold("AAAAAA", time.Hour, nil), h.hold("BBBBBB", time.Hour, nil)
	h.held, h.nextDoor = nil, []string{"AAAAAA"}
	same(t, h.apply(quarantine.ApplySettings{}), nil)
	same(t, []string{h.status(theirs), h.status(lost)}, []string{"held", "gone"})
}

func TestPreviewsAreKeptOnlyForThoseWhoMayLook(t *testing.T) {
	h := newHost(t)
	h.hold("AAAAAA", time.Hour, nil)
	h.hold("BBBBBB", 0, func(m *cases.Message) { m.Envelope.Recipients = []string{"eve@example.net"} })
	var drawn []string
	settings := quarantine.ApplySettings{Previewer: func(_ context.Context, message []byte, _ []string) (cases.Preview, error) {
		drawn = append(drawn, string(message))
		return cases.Preview{}, nil
	}}
	stored := func(settings quarantine.ApplySettings, rights cases.Rights) int {
		same(t, h.Store.SetReviewer(t.Context(), "ann", cases.Reviewer{Rights: rights}), nil)
		same(t, h.apply(settings), nil)
		sizes, _ := h.Store.PreviewSizes(t.Context())
		return len(sizes)
	}
	same(t, stored(settings, cases.Rights{}), 0)
	same(t, stored(settings, cases.Rights{View: true, Domains: []string{"example.com"}}), 1)
	same(t, stored(settings, cases.Rights{View: true}), 2)
	same(t, stored(quarantine.ApplySettings{}, cases.Rights{View: true}), 0)
	same(t, drawn, []string{"AAAAAA", "BBBBBB"})
}

func TestTheOperatorIsToldOnceOfABurst(t *testing.T) {
	h := newHost(t)
	settings := quarantine.ApplySettings{Notices: notice.Settings{AlertTo: "desk"}}
	for _, id := range []string{"AAAAAA", "BBBBBB", "CCCCCC"} {
		h.hold(id, 0, nil)
	}
	h.broken = errors.New("no sendmail")
	has(t, fmt.Sprint(h.apply(settings)), "alert to desk")
	h.broken = nil
	for range 2 {
		same(t, h.apply(settings), nil)
	}
	same(t, h.calls, []string{"mail desk"})

	for minutes := range 4 {
		earlier := h.hold(fmt.Sprint("FLOOD", minutes), 0, nil)
		same(t, h.Store.SetAlerted(t.Context(), time.Now().Add(-time.Duration(minutes+5)*time.Minute), earlier.ID), nil)
	}
	h.hold("DDDDDD", 0, nil)
	same(t, h.apply(settings), nil)
	same(t, len(h.calls), 1)
}

func TestARequestReachesTheOperatorAndStopsExpiry(t *testing.T) {
	h := newHost(t)
	h.hold("AAAAAA", 0, nil)
	same(t, h.Store.Ask(t.Context(), h.hold("WANTED", 72*time.Hour, nil).ID, "bob@example.com", ""), nil)
	for range 2 {
		same(t, h.apply(quarantine.ApplySettings{DeleteAfter: time.Hour, Notices: notice.Settings{DigestTo: "postmaster"}}), nil)
	}
	same(t, h.calls, []string{"mail postmaster"})
}

func TestMonitoredCaseDoesNotClaimAnotherRulesHold(t *testing.T) {
	h := newHost(t)
	m := casetest.Message("AAAAAA")
	m.HeldAt = time.Now().Add(-time.Hour).Truncate(time.Second)
	c := casetest.Monitor(t, h.Store, m)
	h.held = []mta.Message{{ID: m.QueueID, Arrived: m.HeldAt, Sender: m.Envelope.Sender, Recipients: m.Envelope.Recipients}}
	h.headers[m.QueueID] = mta.Header{Verdict: "uncertain"}
	err := h.Survey(t.Context()).Apply(t.Context(), quarantine.ApplySettings{
		DeleteAfter: time.Second, Retention: 24 * time.Hour, Notices: notice.Settings{AlertTo: "admin", Recipients: []config.DomainName{"example.com"}},
	}, func(string, string) {})
	if state := casetest.Reload(t, h.Store, c).State; err != nil || h.calls != nil || state != cases.Monitored {
		t.Errorf("apply did %q and left the case %s: %v", h.calls, state, err)
	}
}
