package main

import (
	"testing"

	"pdfverdict/config"
	"pdfverdict/features/pdftest"
	"pdfverdict/milterd/internal/policy"
	"pdfverdict/milterd/internal/scan"
	"pdfverdict/mime/mimetest"
)

func defaultEngine(t testing.TB) *engine {
	t.Helper()
	e, err := newEngine(config.Default())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(e.close)
	return e
}

func judgeMailed(t *testing.T, e *engine, text string, pdf []byte) policy.Report {
	t.Helper()
	message := mimetest.Message("Your file", text, mimetest.File{Name: "file.pdf", Type: "application/pdf", Data: pdf})
	report, err := e.judge(t.Context(), scan.Input{Data: message, Message: true}, policy.Envelope{})
	if err != nil {
		t.Fatal(err)
	}
	return report
}

func TestAttacksAreStoppedUnderEveryDisguise(t *testing.T) {
	e := defaultEngine(t)
	for _, attack := range pdftest.Attacks() {
		for _, disguise := range append(pdftest.Disguises(), pdftest.Locked("Tulip4711")) {
			report := judgeMailed(t, e, "The password is Tulip4711.", attack.Bytes(disguise))
			if report.Verdict != policy.Malicious && report.Verdict != policy.Uncertain {
				t.Errorf("%s, %s: %s (%s)", attack.Name, disguise, report.Verdict, report.Reason)
			}
		}
	}
}

func TestLookAlikesAreDelivered(t *testing.T) {
	e := defaultEngine(t)
	for _, honest := range pdftest.LookAlikes() {
		if report := judgeMailed(t, e, "", honest.Bytes()); report.Verdict != policy.Clean {
			t.Errorf("%s: %s (%s; %s)", honest.Name, report.Verdict, report.Reason, report.PDFs[0].SecondOpinion)
		}
	}
}

func TestLockedInvoiceIsDeliveredAsEncrypted(t *testing.T) {
	report := judgeMailed(t, defaultEngine(t), "Use your date of birth.", pdftest.New().Bytes(pdftest.Locked("19840312")))
	if report.Verdict != policy.Encrypted || report.Action != config.Accept {
		t.Errorf("got %s, %s (%s)", report.Verdict, report.Action, report.Reason)
	}
}
