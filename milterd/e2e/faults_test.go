//go:build e2e

package e2e

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"

	"pdfverdict/milterd/e2e/rig"
	"pdfverdict/milterd/internal/milter/miltertest"
)

// underLoad runs a fault while mail flows through each MTA.
func underLoad(t *testing.T, settings string, fault func(*testing.T, *rig.Daemon, *traffic)) {
	forEachMTA(t, settings, func(t *testing.T, daemon *rig.Daemon, mta *rig.MTA) {
		mail := startTraffic(t, mta, everydayMail())
		mail.awaitAccepted(12)
		fault(t, daemon, mail)
	})
}

func TestDaemonIsKilledAndRestarted(t *testing.T) {
	underLoad(t, "", func(t *testing.T, daemon *rig.Daemon, mail *traffic) {
		for _, signal := range []syscall.Signal{syscall.SIGKILL, syscall.SIGTERM, syscall.SIGKILL} {
			workers := daemon.Children()
			daemon.Signal(signal)
			daemon.Wait()
			mail.awaitRefused(6)
			rig.Eventually(t, "the workers to end", func() bool { return !slices.ContainsFunc(workers, rig.Alive) })
			daemon.Start()
			mail.awaitAccepted(12)
		}
		mail.audit()
	})
}

func signalAll(pids []int, signal syscall.Signal) {
	for _, pid := range pids {
		_ = syscall.Kill(pid, signal) // it may have ended already
	}
}

func TestWorkersAreKilled(t *testing.T) {
	underLoad(t, "", func(_ *testing.T, daemon *rig.Daemon, mail *traffic) {
		for range 12 {
			signalAll(daemon.Children(), syscall.SIGKILL)
			mail.awaitAccepted(4)
		}
		daemon.AwaitLog("a worker was lost")
		mail.audit()
	})
}

func TestReloadsGoodAndBad(t *testing.T) {
	const workers = "workers.count = 2\n"
	underLoad(t, workers, func(t *testing.T, daemon *rig.Daemon, mail *traffic) {
		for round := range 4 {
			daemon.Reload(workers + fmt.Sprint("limits.parts = ", 100+round))
			mail.awaitAccepted(6)
			daemon.Configure(workers + "actions.malicious = 'accept'\nactions.uncertian = 'accept'")
			if line := daemon.Hangup(); !strings.Contains(line, "reload failed") || !strings.Contains(line, "uncertian") {
				t.Error(line)
			}
			mail.awaitAccepted(6)
		}
		mail.auditUndisturbed()
		daemon.Await("the old workers to end", func() bool { return len(daemon.Children()) <= 2 })
	})
}

func TestModelFileIsCorrupted(t *testing.T) {
	model, err := os.ReadFile("../../classify/default.model")
	rig.Check(t, err)
	flipped := slices.Clone(model)
	flipped[len(flipped)/2] ^= 1

	underLoad(t, "", func(t *testing.T, daemon *rig.Daemon, mail *traffic) {
		path := rig.WriteFile(t, rig.Dir(t), "model", string(model))
		daemon.Reload(fmt.Sprintf("model.path = '%s'", path))
		for _, damaged := range [][]byte{flipped, model[:len(model)/2], nil} {
			rig.Check(t, os.WriteFile(path, damaged, 0o644))
			signalAll(daemon.Children(), syscall.SIGKILL) // their successors must not need the file
			if line := daemon.Hangup(); !strings.Contains(line, "reload failed") || !strings.Contains(line, path) {
				t.Error(line)
			}
			mail.awaitAccepted(12)
		}
		mail.audit()
	})
}

func TestLogReaderBlocksAndLeaves(t *testing.T) {
	forEachMTA(t, "", func(t *testing.T, daemon *rig.Daemon, mta *rig.MTA) {
		daemon.Stop()
		reader, writer, err := os.Pipe()
		rig.Check(t, err)
		defer writer.Close()
		const linesInAPage = 30
		_, err = unix.FcntlInt(writer.Fd(), unix.F_SETPIPE_SZ, 4096)
		rig.Check(t, err)
		serve := daemon.Command("serve")
		serve.Stderr = writer
		daemon.Process = rig.Start(t, serve)
		daemon.AwaitSocket(daemon.Endpoint())

		mail := startTraffic(t, mta, everydayMail())
		mail.awaitAccepted(2 * linesInAPage)
		reader.Close()
		mail.awaitAccepted(linesInAPage)
		mail.auditUndisturbed()
		daemon.Signal(syscall.SIGTERM)
		if status := daemon.Wait(); status != 0 {
			t.Errorf("exit status %d", status)
		}
	})
}

func TestDescriptorsRunOut(t *testing.T) {
	underLoad(t, "", func(t *testing.T, daemon *rig.Daemon, mail *traffic) {
		var normal unix.Rlimit
		rig.Check(t, unix.Prlimit(daemon.Pid(), unix.RLIMIT_NOFILE, nil, &normal))
		limit := func(count uint64) {
			rig.Check(t, unix.Prlimit(daemon.Pid(), unix.RLIMIT_NOFILE, &unix.Rlimit{Cur: count, Max: normal.Max}, nil))
		}
		open := rig.Dial(mail.mta.Addr)
		defer open.Drop()
		open.Begin(rig.Mail{})

		limit(3)
		daemon.AwaitLog("cannot accept connections")
		daemon.Await("the workers to end", func() bool {
			signalAll(daemon.Children(), syscall.SIGKILL) // and no new one can start
			return len(daemon.Children()) == 0
		})
		wantRefused(t, open.Finish(cleanMail().Data), 451, "4.3.2")

		limit(normal.Cur)
		mail.awaitAccepted(24)
		mail.audit()
	})
}

func TestOverloadDefers(t *testing.T) {
	underLoad(t, "", func(t *testing.T, daemon *rig.Daemon, mail *traffic) {
		daemon.Reload("limits.connections = 2")
		daemon.AwaitLog("limits.connections")
		mail.awaitAccepted(12)

		daemon.Reload("")
		stalled := stallMessage(t, daemon, 100_000)
		daemon.Reload("limits.buffered_bytes = '300 KiB'\nlimits.message_size = '300 KiB'")
		daemon.AwaitLog("limits.buffered_bytes")
		stalled.Quit()
		mail.awaitAccepted(12)
		mail.audit()
	})
}

// stallMessage has the daemon keep that many bytes of a message that never ends.
func stallMessage(t *testing.T, daemon *rig.Daemon, size int) *miltertest.MTA {
	network, address := daemon.Endpoint()
	mta, err := miltertest.Dial(network, address, 0) // each step is answered, so it has been read
	rig.Check(t, err)
	mta.Mail(rig.DefaultSender)
	mta.Body(make([]byte, size))
	return mta
}

// The wait is longer than Sendmail's default timeout of ten seconds.
func TestAllWorkersAreBusy(t *testing.T) {
	forEachMTA(t, "workers.count = 1\nworkers.wait_time = '12s'", func(t *testing.T, daemon *rig.Daemon, mta *rig.MTA) {
		workers := daemon.Workers()
		signalAll(workers, syscall.SIGSTOP)
		receipts := make(chan rig.Receipt, 2)
		for range 2 {
			go func() { receipts <- mta.Send(cleanMail()) }()
		}
		wantVerdict(t, mta.Deliver(textMail()), "none")
		wantRefused(t, <-receipts, 451, "4.3.2 The attachment filter is unavailable")

		signalAll(workers, syscall.SIGCONT)
		if receipt := <-receipts; !receipt.Accepted() || len(mta.Held()) > 0 {
			t.Errorf("got %+v; held %v", receipt, mta.Held())
		}
	})
}
