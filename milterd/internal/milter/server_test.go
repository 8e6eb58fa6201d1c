package milter

import (
	"errors"
	"io"
	"net"
	"strings"
	"syscall"
	"testing"
	"time"

	gomilter "github.com/emersion/go-milter"

	"pdfverdict/config"
	"pdfverdict/milterd/internal/intake/intaketest"
	"pdfverdict/milterd/internal/policy"
)

func TestReloadWaitsForOldScansAndReachesOpenConnections(t *testing.T) {
	old := intaketest.NewGate()
	f := serve(t, intaketest.Settings(old.Judge))
	open := f.dial()
	inFlight := endLater(f.begin(plainMessage))
	<-old.Entered

	waitForOld := f.Reconfigure(intaketest.Settings(intaketest.Always(intaketest.Report(policy.Uncertain, config.Quarantine))))
	retired := make(chan struct{})
	go func() {
		waitForOld()
		close(retired)
	}()
	want(t, f.send(open, plainMessage), "hold")
	select {
	case <-retired:
		t.Error("the old judge was retired while in use")
	default:
	}
	close(old.Opened)
	want(t, <-inFlight, "accept")
	<-retired
}

func TestStopFinishesMessagesAndClosesIdleConnections(t *testing.T) {
	scans := intaketest.NewGate()
	f := serve(t, intaketest.Settings(scans.Judge))
	idle, arriving := f.dial(), f.begin(plainMessage)
	beingJudged := endLater(f.begin(plainMessage))
	<-scans.Entered

	f.Stop()
	if _, err := idle.Conn.Read(make([]byte, 1)); !errors.Is(err, io.EOF) {
		t.Fatalf("the idle connection got %v", err)
	}
	close(scans.Opened)
	want(t, <-beingJudged, "accept")
	want(t, f.end(arriving), "accept")
	<-f.Stopped
}

func TestStopGivesUpOnAStalledUploadButNotOnAScan(t *testing.T) {
	scans := intaketest.NewGate()
	f := serve(t, intaketest.Settings(scans.Judge), func(f *fixture) { f.Tuning.Upload, f.Tuning.Linger = time.Millisecond, time.Second })
	f.begin(plainMessage)
	beingJudged := endLater(f.begin(plainMessage))
	<-scans.Entered

	f.Stop()
	f.AwaitLog(`queue_id=4A1B error="the daemon is stopping"`)
	close(scans.Opened)
	want(t, <-beingJudged, "accept")
	<-f.Stopped
}

func TestSilenceClosesAConnectionButAScanIsNotSilence(t *testing.T) {
	scans := intaketest.NewGate()
	settings := intaketest.Settings(scans.Judge)
	f := serve(t, settings)
	silent := f.dial()
	beingJudged := endLater(f.begin(plainMessage))
	<-scans.Entered

	settings.Limits.IdleTime = config.Duration(200 * time.Millisecond)
	f.Reconfigure(settings)
	if _, err := silent.Conn.Read(make([]byte, 1)); !errors.Is(err, io.EOF) {
		t.Fatalf("the silent connection got %v", err)
	}
	f.AwaitLog("limits.idle_time")
	close(scans.Opened)
	want(t, <-beingJudged, "accept")
}

func TestLongScanShowsProgressAndEndsWhenTheMTAGivesUp(t *testing.T) {
	scans := intaketest.NewGate()
	f := serve(t, intaketest.Settings(scans.Judge), func(f *fixture) { f.Tuning.Progress = time.Millisecond })
	mta := f.begin(plainMessage)
	mta.Write(gomilter.CodeEOB, nil)
	mta.Flush()
	signs := make([]byte, 2*packetHeadSize)
	_, err := io.ReadFull(mta.Conn, signs)
	if err != nil || string(signs) != strings.Repeat("\x00\x00\x00\x01p", 2) {
		t.Fatalf("got %q, %v", signs, err)
	}
	mta.Conn.Close()
	<-(<-scans.Entered).Done()
	f.AwaitLog(`reason="the MTA stopped waiting for the verdict"`)
}

// exhausted is a listener that fails as if there were no descriptors left.
type exhausted struct {
	net.Listener
	failures int
}

func (l *exhausted) Accept() (net.Conn, error) {
	if l.failures--; l.failures >= 0 {
		return nil, syscall.EMFILE
	}
	return l.Listener.Accept()
}

func TestAcceptErrorsAreOutlastedAndLoggedOnce(t *testing.T) {
	f := serve(t, intaketest.Passing(), func(f *fixture) { f.Listener = &exhausted{f.Listener, 5} })
	want(t, f.send(f.dial(), plainMessage), "accept")
	f.AwaitLog("msg=message")
	if count := strings.Count(f.Output.String(), "too many open files"); count != 1 {
		t.Errorf("logged %d times", count)
	}
}
