package engine_test

import (
	"testing"

	"pdfverdict/config"
	"pdfverdict/features/pdftest"
	"pdfverdict/milterd/internal/engine/enginetest"
	"pdfverdict/milterd/internal/policy"
)

func TestAttacksAreStoppedUnderEveryDisguise(t *testing.T) {
	e := enginetest.New(t, "")
	for _, attack := range pdftest.Attacks() {
		for _, disguise := range append(pdftest.Disguises(), pdftest.Locked("Tulip4711")) {
			report := enginetest.JudgeMailed(t, e, "The password is Tulip4711.", attack.Bytes(disguise))
			if report.Verdict != policy.Malicious && report.Verdict != policy.Uncertain {
				t.Errorf("%s, %s: %s (%s)", attack.Name, disguise, report.Verdict, report.Reason)
			}
		}
	}
}

func TestLookAlikesAreDelivered(t *testing.T) {
	e := enginetest.New(t, "")
	for _, honest := range pdftest.LookAlikes() {
		if report := enginetest.JudgeMailed(t, e, "", honest.Bytes()); report.Verdict != policy.Clean {
			t.Errorf("%s: %s (%s; %s)", honest.Name, report.Verdict, report.Reason, report.PDFs[0].SecondOpinion)
		}
	}
}

func TestLockedInvoiceIsDeliveredAsEncrypted(t *testing.T) {
	report := enginetest.JudgeMailed(t, enginetest.New(t, ""), "Use your date of birth.", pdftest.New().Bytes(pdftest.Locked("19840312")))
	if report.Verdict != policy.Encrypted || report.Action != config.Accept {
		t.Errorf("got %s, %s (%s)", report.Verdict, report.Action, report.Reason)
	}
}
