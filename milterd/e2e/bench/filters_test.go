//go:build bench

package bench

import (
	"crypto/rand"
	"fmt"
	"net"
	"slices"
	"strings"
	"testing"
	"time"

	gomilter "github.com/emersion/go-milter"

	"pdfverdict/features/pdftest"
	"pdfverdict/milterd/e2e/rig"
	"pdfverdict/milterd/internal/milter/miltertest"
)

// filter is a milter.
type filter struct {
	name      string
	address   string
	processes []*rig.Process
	slow      bool          // it gets only a sample of the mail
	startup   time.Duration // until its first verdict on a PDF
	// toolRuns counts how often its outside tool has read something: our tesseract,
	// or SpamAssassin's pdftotext. It is nil for the other filters.
	toolRuns func() int
}

// A setup writes a filter's files and returns the way to start it.
type setup func(t *testing.T, f *filter) (start func() []*rig.Process)

// startFilter starts it twice, because rspamd spends its first start on
// compiling rules that it then keeps.
func startFilter(t *testing.T, name string) *filter {
	prepare, known := map[string]setup{ours: milterd, "bare": bare, "rspamd": rspamd, "clamav": clamAV, "spamassassin": spamAssassin}[name]
	if !known {
		t.Fatalf("there is no filter %q; use bare, rspamd, clamav or spamassassin", name)
	}
	f := &filter{name: name, address: rig.Address(t), slow: name == "clamav" || name == "spamassassin"}
	start, message := prepare(t, f), withPDF(pdftest.Ordinary())
	for range 2 {
		for _, process := range slices.Backward(f.processes) {
			process.Stop()
		}
		began := time.Now()
		for f.processes = start(); f.judge(message) != nil; time.Sleep(time.Millisecond) {
			if time.Since(began) > 2*time.Minute {
				t.Fatalf("%s: %v", name, f.judge(message))
			}
		}
		f.startup = time.Since(began)
		for _, process := range f.processes {
			process.AwaitIdle()
		}
	}
	return f
}

// judge sends a message on a connection of its own, as Postfix does.
func (f *filter) judge(message []byte) error {
	mta, err := miltertest.Dial("tcp", f.address, miltertest.AllSteps)
	if err != nil {
		return err
	}
	defer mta.Quit()
	// This spares the others a stall of 40 ms that is not their work.
	if err := mta.Conn.(*net.TCPConn).SetNoDelay(true); err != nil {
		return err
	}
	mta.Connect("192.0.2.7")
	reply, err := mta.Send(miltertest.Envelope{
		QueueID: rand.Text()[:11], Sender: rig.DefaultSender, Recipients: []string{rig.DefaultRecipient},
	}, message)
	if err == nil && (reply.Action == gomilter.ActTempFail || strings.HasPrefix(reply.Text, "4")) {
		err = fmt.Errorf("deferred: %s", reply.Text)
	}
	return err
}

func (f *filter) cpu() (total time.Duration) {
	for _, process := range f.processes {
		total += process.CPU()
	}
	return total
}

func (f *filter) memory() (total int64) {
	for _, process := range f.processes {
		total += process.Memory()
	}
	return total
}
