//go:build e2e && soak

package e2e

import (
	"flag"
	"slices"
	"testing"

	"pdfverdict/features/pdftest"
	"pdfverdict/milterd/e2e/rig"
	"pdfverdict/mime/mimetest"
)

var soakMessages = flag.Int64("soak.messages", 100_000, "how many messages the soak sends")

// footprint is what the daemon and its workers hold.
type footprint struct{ memory, goroutines, descriptors int64 }

func TestSoak(t *testing.T) {
	metrics := rig.Address(t)
	settings := "metrics.listen = '" + metrics + "'"
	daemon := rig.StartDaemon(t, settings)
	mail := startTraffic(t, &rig.StartPostfix(t, daemon.Socket).MTA, soakMail())

	// The least of many samples is what stays when the mail in flight is taken away.
	const stretches, samples = 10, 100
	var least []footprint
	for stretch := range stretches {
		var low footprint
		for sample := range samples {
			mail.awaitAccepted(*soakMessages*int64(stretch*samples+sample+1)/(stretches*samples) - mail.accepted.Load())
			now := footprint{daemon.Memory(), rig.Metric(t, metrics, "go_goroutines"), int64(daemon.Descriptors())}
			if sample == samples/2 { // the first half refills what the reload emptied
				low = now
			}
			low = footprint{min(low.memory, now.memory), min(low.goroutines, now.goroutines), min(low.descriptors, now.descriptors)}
		}
		t.Logf("%6d messages: %d MB, %d goroutines, %d descriptors", mail.accepted.Load(), low.memory/1e6, low.goroutines, low.descriptors)
		least = append(least, low)
		daemon.Reload(settings)
	}
	mail.auditUndisturbed()

	early, late := least[1], least[stretches-1]
	if late.memory > early.memory*5/4 || late.goroutines > early.goroutines+8 || late.descriptors > early.descriptors+8 {
		t.Errorf("grew from %+v to %+v", early, late)
	}
}

func soakMail() []kind {
	zipped := mimetest.File{Name: "invoices.zip", Data: mimetest.Zip(mimetest.PDF("invoice.pdf", pdftest.Ordinary()))}
	return slices.Concat(
		slices.Repeat([]kind{{"none", textMail().Data}}, 25),
		slices.Repeat([]kind{{"clean", cleanMail().Data}, {"clean", mimetest.Message("Zipped", "", zipped)}}, 10),
		everydayMail(),
		[]kind{{"unscanned", pdfMail([]byte("%PDF-1.7\nnothing more")).Data}},
	)
}
