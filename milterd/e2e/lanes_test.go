//go:build e2e

package e2e

import (
	"bytes"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	gomilter "github.com/emersion/go-milter"

	"pdfverdict/features/pdftest"
	"pdfverdict/milterd/e2e/rig"
	"pdfverdict/milterd/internal/milter/miltertest"
	"pdfverdict/mime/mimetest"
)

// bigLogMail is honest and small, but 128 MiB have to be unpacked to see that it
// holds no PDF. Streams of bzip2 can be joined, so one megabyte is packed only once.
func bigLogMail(t *testing.T) rig.Mail {
	const header, megabytes = 512, 128
	pack := func(data []byte) string {
		return rig.Run(t, "bzip2", "--stdout", rig.WriteFile(t, rig.Dir(t), "piece", string(data)))
	}
	megabyte := bytes.Repeat([]byte("10:00:00 INFO the job has ended\n"), 1<<20/32)
	tar := mimetest.Tar(mimetest.File{Name: "jobs.log", Data: bytes.Repeat(megabyte, megabytes)})
	packed := pack(tar[:header]) + strings.Repeat(pack(megabyte), megabytes) + pack(tar[header+megabytes<<20:])
	return rig.NewMail(mimetest.Message("Logs", "Here they are.", mimetest.File{Name: "logs.tar.bz2", Data: []byte(packed)}))
}

// flood has many clients send a message again as soon as they have a reply, until stop is called.
func flood(t *testing.T, mta *rig.MTA, message []byte, clients int) (stop func()) {
	var stopping atomic.Bool
	var senders sync.WaitGroup
	for range clients {
		senders.Go(func() {
			for !stopping.Load() {
				if receipt := mta.Send(rig.NewMail(message)); !receipt.Accepted() && receipt.Code != 451 {
					t.Errorf("a costly message got %+v", receipt)
					return
				}
			}
		})
	}
	stop = func() {
		stopping.Store(true)
		senders.Wait()
	}
	t.Cleanup(stop)
	return stop
}

// wantInvoicesToPassAFlood sends everything from one address, so that the
// daemon cannot tell the invoices by their client.
func wantInvoicesToPassAFlood(t *testing.T, costly rig.Mail) {
	metrics := rig.Address(t)
	daemon := rig.StartDaemon(t, fmt.Sprintf("workers.count = 2\nworkers.slow_queue = 8\nmetrics.listen = '%s'", metrics))
	postfix := &rig.StartPostfix(t, daemon.Socket).MTA
	if line := daemon.AwaitLog("queue_id=" + postfix.Accept(costly)); !strings.Contains(line, "lane=slow") {
		t.Fatalf("the message is not costly: %s", line)
	}

	refusals := func() int { return len(daemon.Output.Lines("the slow lane and its queue are full")) }
	var waits []time.Duration
	memory := rig.Peak(daemon.Memory, func() {
		defer flood(t, postfix, costly.Data, 40)()
		for i, size := range []int{0, 300_000, 0, 1_000_000, 0, 0} {
			daemon.Await("the slow lane to overflow", func() bool { return refusals() > 5*(i+1) })
			invoice := pdfMail(withScan(pdftest.New(), size).Bytes())
			waits = append(waits, judgePromptly(t, daemon, invoice))
			wantVerdict(t, postfix.Deliver(invoice), "clean")
		}
	})
	t.Logf("the invoices took %v; %d refusals; %d MB", waits, refusals(), memory/1e6)
	if lost := daemon.Output.Lines("a worker was lost"); len(lost) > 0 || memory > 512e6 {
		t.Errorf("%d MB were used, and these workers lost: %s", memory/1e6, lost)
	}

	wantLogged(t, daemon, postfix.Accept(rig.NewMail(costly.Data)), "lane=slow")
	left, deferred := rig.Metric(t, metrics, "pdfverdict_slow_lane_messages"), rig.Metric(t, metrics, `pdfverdict_slow_lane_total{outcome="deferred"}`)
	if left != 0 || deferred == 0 {
		t.Errorf("the metrics have %d messages left in the slow lane, and %d deferred", left, deferred)
	}
}

// judgePromptly allows the CPU time that two cores have in a second, since a busy
// machine stretches the time on the clock. It leaves out the MTA, which waits for the disk.
func judgePromptly(t *testing.T, daemon *rig.Daemon, invoice rig.Mail) time.Duration {
	t.Helper()
	network, address := daemon.Endpoint()
	began, before := time.Now(), daemon.CPU()
	mta, err := miltertest.Dial(network, address, miltertest.AllSteps)
	rig.Check(t, err)
	defer mta.Quit()
	mta.Connect("127.0.0.1")
	reply, err := mta.Send(miltertest.Envelope{QueueID: "4A1B"}, invoice.Data)
	took, spent := time.Since(began), daemon.CPU()-before
	if err != nil || reply.Action != gomilter.ActAccept || took > time.Second && spent > 2*time.Second {
		t.Errorf("an invoice waited for %s, in which the daemon worked for %s, and got %+v, %v", took, spent, reply, err)
	}
	return took.Round(time.Millisecond)
}

func TestInvoicesPassAFloodOfBigArchives(t *testing.T) {
	wantInvoicesToPassAFlood(t, bigLogMail(t))
}

func TestOneWorkerServesBothLanes(t *testing.T) {
	t.Parallel()
	daemon := rig.StartDaemon(t, "workers.count = 1\nworkers.wait_time = '100s'")
	postfix, costly := rig.StartPostfix(t, daemon.Socket), bigLogMail(t)
	var senders sync.WaitGroup
	for _, mail := range []rig.Mail{costly, cleanMail(), costly, cleanMail()} {
		senders.Go(func() {
			if receipt := postfix.Send(rig.NewMail(mail.Data)); !receipt.Accepted() {
				t.Errorf("got %+v", receipt)
			}
		})
	}
	senders.Wait()
	if held := postfix.Held(); len(held) > 0 {
		t.Errorf("held %v", held)
	}
}

func TestScanNeverRefusesSlowFiles(t *testing.T) {
	t.Parallel()
	dir, costly := rig.Dir(t), string(bigLogMail(t).Data)
	for i := range 5 {
		rig.WriteFile(t, dir, fmt.Sprint(i, ".eml"), costly)
	}
	scan := rig.NewDaemon(t, "workers.count = 2\nworkers.slow_queue = 0\nworkers.wait_time = '1ms'").Command("scan", "--json", dir)
	if out, err := scan.CombinedOutput(); err != nil || bytes.Count(out, []byte(`"verdict":"none"`)) != 5 {
		t.Errorf("%v\n%s", err, out)
	}
}
