//go:build e2e

package e2e

import (
	"slices"
	"testing"

	"pdfverdict/features/pdftest"
	"pdfverdict/milterd/e2e/rig"
)

// mailSamples sends each sample through Postfix, plain and in each disguise,
// and reports those whose fate is not the wanted one.
func mailSamples(t *testing.T, samples []pdftest.Sample, disguises []pdftest.Disguise, wantHeld bool) {
	t.Parallel()
	daemon := rig.StartDaemon(t, "")
	postfix := rig.StartPostfix(t, daemon.Socket)
	client := rig.Dial(postfix.Addr)
	defer client.Quit()

	var passed int
	send := func(name string, pdf []byte) {
		mail := pdfMail(pdf)
		mail.Recipients = []string{pdftest.Recipient}
		receipt := client.Send(mail)
		if !receipt.Accepted() {
			t.Fatalf("%s: %+v", name, receipt)
		}
		held := postfix.IsHeld(receipt.QueueID)
		if held != wantHeld {
			t.Errorf("%s: %s", name, daemon.AwaitLog("queue_id="+receipt.QueueID))
		}
		if !held {
			passed++
		}
	}
	for _, sample := range samples {
		send(sample.Name, sample.Bytes())
		for _, disguise := range disguises {
			send(sample.Name+", "+disguise.Name, sample.Bytes(disguise))
		}
	}
	if postfix.AwaitEmpty(); postfix.Sink.Count() != passed {
		t.Errorf("%d delivered, want %d", postfix.Sink.Count(), passed)
	}
	t.Logf("%d held, %d delivered", len(postfix.Held()), passed)
}

func TestAttacksAndLuresAreHeldInEveryDisguise(t *testing.T) {
	mailSamples(t, slices.Concat(pdftest.Attacks(), pdftest.Lures()), pdftest.Disguises(), true)
}

// These go undisguised: a disguise is itself a reason for the trees to disagree.
func TestLookAlikesAreDelivered(t *testing.T) {
	mailSamples(t, slices.Concat(pdftest.LookAlikes(), pdftest.LureLookAlikes()), nil, false)
}
