//go:build e2e

package e2e

import (
	"bytes"
	"strings"
	"testing"

	"pdfverdict/features/pdftest"
	"pdfverdict/milterd/e2e/rig"
	"pdfverdict/mime/mimetest"
)

func TestOrdinaryMailIsDeliveredWithoutForgedHeaders(t *testing.T) {
	forEachMTA(t, "", func(t *testing.T, daemon *rig.Daemon, mta *rig.MTA) {
		wantVerdict(t, mta.Deliver(textMail(forgeries...)), "none")

		mail := cleanMail(forgeries...)
		id := mta.Accept(mail)
		delivery := mta.Sink.Await(mail.ID)
		wantVerdict(t, delivery, "clean")
		wantLogged(t, daemon, id, "verdict=clean action=accept reason=")
		if detail := delivery.Header().Get("X-PDF-Verdict-Detail"); !strings.HasPrefix(detail, `clean; name="invoice.pdf"; sha256=`) {
			t.Errorf("the detail is %q", detail)
		}
		_, body, _ := bytes.Cut(mail.Data, []byte("\r\n\r\n"))
		if !bytes.HasSuffix(delivery.Data, body) || delivery.Header().Get("Subject") != "Invoice" {
			t.Errorf("the message changed:\n%s", delivery.Data)
		}
	})
}

func TestDoubtfulMailIsHeldUntilReleased(t *testing.T) {
	forEachMTA(t, "", func(t *testing.T, daemon *rig.Daemon, mta *rig.MTA) {
		for verdict, mail := range map[string]rig.Mail{
			"uncertain": pdfMail(uncertainPDF(t), forgeries...),
			"malicious": maliciousMail(forgeries...),
		} {
			id := mta.Hold(mail)
			wantLogged(t, daemon, id, "verdict="+verdict+" action=quarantine reason=")
			if mta.AwaitEmpty(); len(mta.Sink.Of(mail.ID)) > 0 {
				t.Errorf("the %s message was delivered", verdict)
			}
			mta.Release(id)
			wantVerdict(t, mta.Sink.Await(mail.ID), verdict)
		}
	})
}

func TestReloadChangesTheOutcomeOfSplitVotes(t *testing.T) {
	forEachMTA(t, "", func(t *testing.T, daemon *rig.Daemon, mta *rig.MTA) {
		pdf := uncertainPDF(t)
		mta.Hold(pdfMail(pdf))
		daemon.Reload("thresholds.min_agreement = 0.0")
		wantVerdict(t, mta.Deliver(pdfMail(pdf)), "clean")
		mta.Hold(maliciousMail())
	})
}

func TestRefusalsReachTheSender(t *testing.T) {
	forEachMTA(t, `actions.malicious = "reject"`, func(t *testing.T, daemon *rig.Daemon, mta *rig.MTA) {
		wantRefused(t, mta.Send(maliciousMail()), 550, `5.7.1 Message refused: the attachment "invoice.pdf" looks malicious`)
		daemon.Reload(`actions.malicious = "tempfail"`)
		wantRefused(t, mta.Send(maliciousMail()), 451, "4.7.1 Message deferred")
		daemon.Reload(`actions.malicious = "discard"`)
		mta.Accept(maliciousMail())
		daemon.AwaitLog("action=discard")

		if mta.AwaitEmpty(); mta.Sink.Count()+len(mta.Held()) > 0 {
			t.Errorf("%d delivered, %v held", mta.Sink.Count(), mta.Held())
		}
	})
}

func TestMonitorOnlyDeliversEverything(t *testing.T) {
	const settings = "milter.monitor_only = true\nactions.malicious = 'reject'\nlimits.message_size = '100 KiB'"
	forEachMTA(t, settings, func(t *testing.T, daemon *rig.Daemon, mta *rig.MTA) {
		wantVerdict(t, mta.Deliver(maliciousMail(forgeries...)), "malicious")
		daemon.AwaitLog("action=accept would=reject")
		wantVerdict(t, mta.Deliver(pdfMail(withScan(pdftest.New(), 200_000).Bytes(), forgeries...)), "unscanned")
	})
}

func TestExceptionsSeeTheEnvelope(t *testing.T) {
	const settings = `[[exceptions]]
name = "abuse desk"
networks = ["127.0.0.0/8"]
senders = ["reporter@example.org"]
recipients = ["abuse@example.com"]`
	forEachMTA(t, settings, func(t *testing.T, _ *rig.Daemon, mta *rig.MTA) {
		mail := maliciousMail(forgeries...)
		mail.Recipients = []string{"abuse@example.com"}
		mta.Hold(mail)
		mail.Sender = "reporter@example.org"
		wantVerdict(t, mta.Deliver(mail), "malicious")
	})
}

func TestHostileNameStaysText(t *testing.T) {
	part := mimetest.Part("Content-Transfer-Encoding: base64\n"+
		"Content-Type: application/pdf; name*=utf-8''100%25s%25n%0D%0AX-Injected%3A%20yes%00%1B%24j.pdf",
		mimetest.Base64(pdftest.PackedScript()))
	message := mimetest.Envelop("%s%n =?utf-8?q?=0D=0A?=", part)
	forEachMTA(t, `actions.malicious = "reject"`, func(t *testing.T, daemon *rig.Daemon, mta *rig.MTA) {
		receipt := mta.Send(rig.NewMail(message))
		if wantRefused(t, receipt, 550, `"100%s%n`); strings.ContainsAny(receipt.Text, "\r\n\x00\x1b") {
			t.Errorf("the reply is %q", receipt.Text)
		}
		daemon.Reload("milter.monitor_only = true")
		header := mta.Deliver(rig.NewMail(message)).Header()
		if detail := header.Get("X-PDF-Verdict-Detail"); header.Get("X-Injected") != "" || !strings.Contains(detail, "$j.pdf") {
			t.Errorf("the headers are %q", header)
		}
		daemon.AwaitLog("action=accept")
		if log := daemon.Output.String(); strings.ContainsAny(log, "\r\x00\x1b") || strings.Contains(log, "\nX-Injected") {
			t.Errorf("the log is %q", log)
		}
	})
}

// Both MTAs end the header at a line without a colon. What follows must then be
// body for the recipient too, or it could carry a header that we never saw.
func TestForgeryAfterABrokenLineIsNotAHeader(t *testing.T) {
	forEachMTA(t, "", func(t *testing.T, _ *rig.Daemon, mta *rig.MTA) {
		wantVerdict(t, mta.Deliver(textMail("no colon here", forgeries[0])), "none")
	})
}

func TestSessionWithManyMessagesResetsAndADrop(t *testing.T) {
	forEachMTA(t, `actions.malicious = "reject"`, func(t *testing.T, daemon *rig.Daemon, mta *rig.MTA) {
		const rounds = 5
		uncertain := uncertainPDF(t)
		client := rig.Dial(mta.Addr)
		for range rounds {
			client.Envelope(rig.Mail{Recipients: []string{"abandoned@example.com"}})
			client.Command(250, "RSET")
			if receipt := client.Send(pdfMail(uncertain, forgeries...)); !mta.IsHeld(receipt.QueueID) {
				t.Fatalf("not held: %+v", receipt)
			}
			wantRefused(t, client.Send(maliciousMail()), 550, "5.7.1")
			mail := textMail()
			wantLogged(t, daemon, client.Send(mail).QueueID, "client=127.0.0.1 from=sender@example.org to=recipient@example.com ")
			wantVerdict(t, mta.Sink.Await(mail.ID), "none")
		}
		client.Command(500, "NOSUCHCOMMAND")
		if receipt := client.Send(pdfMail(uncertain)); !mta.IsHeld(receipt.QueueID) {
			t.Errorf("after an unknown command: %+v", receipt)
		}
		client.Begin(rig.Mail{})
		client.Write(maliciousMail().Data)
		client.Drop()

		wantVerdict(t, mta.Deliver(cleanMail()), "clean")
		mta.AwaitEmpty()
		daemon.Stop()
		lines := len(daemon.Output.Lines("msg=message "))
		if mta.Sink.Count() != rounds+1 || len(mta.Held()) != rounds+1 || lines != 3*rounds+2 {
			t.Errorf("%d delivered, %d held, %d logged", mta.Sink.Count(), len(mta.Held()), lines)
		}
	})
}
