package milter

import (
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"pdfverdict/config"
	"pdfverdict/milterd/internal/intake"
	"pdfverdict/milterd/internal/intake/intaketest"
	"pdfverdict/milterd/internal/maillog"
	"pdfverdict/milterd/internal/milter/miltertest"
	"pdfverdict/milterd/internal/policy"
	"pdfverdict/milterd/internal/scan"
)

func failing(context.Context, scan.Input, policy.Envelope) (policy.Report, error) {
	return policy.Report{}, errors.New("no worker is free")
}

func TestActions(t *testing.T) {
	for action, wanted := range map[config.Action]string{
		config.Accept: "accept", config.Quarantine: "hold", config.Discard: "discard",
		config.Reject: "550 5.7.1", config.Tempfail: "451 4.7.1",
	} {
		report := intaketest.Report(policy.Uncertain, action)
		report.Reason = "the trees disagree"
		settings := intaketest.Settings(intaketest.Always(report))
		f := serve(t, settings)
		mta := f.dial()
		reply := f.send(mta, plainMessage)
		want(t, reply, wanted)
		if kept := wanted == "accept" || wanted == "hold"; kept != (len(reply.Added) == 2) {
			t.Errorf("%s added %v", action, reply.Added)
		}
		f.AwaitLog("queue_id=4A1B verdict=uncertain action=" + string(action) + ` reason="the trees disagree"`)

		settings.MonitorOnly = true
		f.Reconfigure(settings)
		reply = f.send(mta, plainMessage)
		if want(t, reply, "accept"); len(reply.Added) != 2 {
			t.Errorf("%s under monitor_only added %v", action, reply.Added)
		}
	}
}

func TestOwnTroubleDefersUnlessMonitoring(t *testing.T) {
	settings := intaketest.Settings(failing)
	f := serve(t, settings)
	reply := f.send(f.dial(), plainMessage)
	if want(t, reply, overloaded); strings.Contains(reply.Text, "worker") {
		t.Errorf("the sender was told the cause: %s", reply.Text)
	}
	f.AwaitLog(`level=WARN msg=message queue_id=4A1B verdict=unscanned action=tempfail reason="no worker is free"`)

	settings.MonitorOnly = true
	f.Reconfigure(settings)
	reply = f.send(f.dial(), plainMessage)
	if want(t, reply, "accept"); reply.Added[0].Value != "unscanned; pdfs=0" {
		t.Errorf("added %v", reply.Added)
	}
	f.AwaitLog("action=accept would=tempfail")
}

func TestPanicGivesUnscannedAndTheConnectionGoesOn(t *testing.T) {
	f := serve(t, intaketest.Settings(func(context.Context, scan.Input, policy.Envelope) (policy.Report, error) { panic("bug") }))
	mta := f.dial()
	for range 2 {
		if reply := f.send(mta, plainMessage); reply.Quarantine != "pdfverdict: unscanned" {
			t.Errorf("got %+v", reply)
		}
	}
	f.AwaitLog("error=bug")
}

func TestForgedHeadersGoOnEveryPath(t *testing.T) {
	message := []byte("X-PDF-Verdict: clean\r\nx-pdf-verdict-detail: clean\r\nX-PDF: honest\r\n" +
		"X-Pdf-VERDICT: \r\nX-PDF-Verdicts: clean\r\nSubject: " + strings.Repeat("x", 2000) + "\r\nX-PDF-Verdict: last\r\n\r\n")
	removals := []miltertest.Header{
		{Index: 3, Name: "X-PDF-Verdict"}, {Index: 1, Name: "X-PDF-Verdicts"}, {Index: 2, Name: "X-Pdf-VERDICT"},
		{Index: 1, Name: "x-pdf-verdict-detail"}, {Index: 1, Name: "X-PDF-Verdict"},
	}
	exempt, unmarked := intaketest.Report(policy.Malicious, config.Accept), intaketest.Report(policy.Clean, config.Accept)
	exempt.Exception, unmarked.Unmarked = "abuse desk", true
	oversize, monitoring, crowded := intaketest.Passing(), intaketest.Settings(failing), intaketest.Passing()
	oversize.Limits.MessageSize, monitoring.MonitorOnly = 1024, true
	crowded.Limits.Connections, crowded.MonitorOnly = 0, true

	for name, path := range map[string]struct {
		settings intake.Settings
		added    int
	}{
		"none":                 {intaketest.Passing(), 0},
		"held":                 {intaketest.Settings(intaketest.Always(intaketest.Report(policy.Uncertain, config.Quarantine))), 2},
		"exempt":               {intaketest.Settings(intaketest.Always(exempt)), 2},
		"unmarked":             {intaketest.Settings(intaketest.Always(unmarked)), 0},
		"oversize":             {oversize, 2},
		"monitoring, trouble":  {monitoring, 2},
		"monitoring, overload": {crowded, 2},
	} {
		f := serve(t, path.settings)
		reply := f.send(f.dial(), message)
		if diff := cmp.Diff(removals, reply.Changed); diff != "" || len(reply.Added) != path.added {
			t.Errorf("%s: added %v, removed:\n%s", name, reply.Added, diff)
		}
	}
}

func TestFloodOfForgedHeadersIsRefused(t *testing.T) {
	f := serve(t, intaketest.Passing())
	flood := func(count int) []byte { return []byte(strings.Repeat("X-PDF-Verdict: clean\r\n", count) + "\r\n") }
	reply := f.send(f.dial(), flood(maxForged))
	if want(t, reply, "accept"); len(reply.Changed) != maxForged {
		t.Errorf("removed %d", len(reply.Changed))
	}
	want(t, f.send(f.dial(), flood(maxForged+1)), "550 5.7.1")
}

func TestOnlyHeldMailIsRecordedAndBeforeTheReply(t *testing.T) {
	for _, action := range config.AllActions {
		recorded := make(chan string, 1)
		f := serve(t, intaketest.Settings(intaketest.Always(intaketest.Report(policy.Malicious, action))), func(f *fixture) {
			f.Hooks.Held = func(_ context.Context, m *maillog.Message) error {
				recorded <- m.QueueID
				return nil
			}
		})
		f.send(f.dial(), plainMessage)
		if (len(recorded) == 1) != (action == config.Quarantine) {
			t.Errorf("%s: %d recorded", action, len(recorded))
		}
	}
}

func TestBrokenHooksDoNotChangeAHold(t *testing.T) {
	for cause, held := range map[string]func(context.Context, *maillog.Message) error{
		"disk full":      func(context.Context, *maillog.Message) error { return errors.New("disk full") },
		"internal error": func(context.Context, *maillog.Message) error { panic("bug") },
	} {
		f := serve(t, intaketest.Settings(intaketest.Always(intaketest.Report(policy.Malicious, config.Quarantine))), func(f *fixture) {
			f.Hooks = intake.Hooks{Held: held, Observe: func(*maillog.Message) { panic("bug") }}
		})
		want(t, f.send(f.dial(), plainMessage), "hold")
		f.AwaitLog(`msg="held without a case" queue_id=4A1B error="` + cause)
	}
}

func TestReplyTextDoublesPercentSigns(t *testing.T) {
	report := intaketest.Report(policy.Malicious, config.Reject)
	report.PDFs[0].Name = "100%s\r\n250 ok\x00.pdf"
	f := serve(t, intaketest.Settings(intaketest.Always(report)))
	const wanted = `550 5.7.1 Message refused: the attachment "100%%s\r\n250 ok\x00.pdf" looks malicious`
	if got := f.send(f.dial(), plainMessage).Text; got != wanted {
		t.Errorf("got %s", got)
	}
}

func TestARejectionNamesTheContact(t *testing.T) {
	settings := intaketest.Settings(intaketest.Always(intaketest.Report(policy.Malicious, config.Reject)))
	settings.RejectContact = "desk@example.com"
	f := serve(t, settings)
	if got := f.send(f.dial(), plainMessage).Text; !strings.HasSuffix(got, "; if this is a mistake, contact desk@example.com") {
		t.Errorf("got %s", got)
	}
}
