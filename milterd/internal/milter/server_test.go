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
	"pdfverdict/milterd/internal/policy"
)

func TestReloadWaitsForOldScansAndReachesOpenConnections(t *testing.T) {
	old := newGate()
	f := serve(t, settingsWith(old.judge))
	open := f.dial()
	inFlight := endLater(f.begin(plainMessage))
	<-old.entered

	waitForOld := f.Reconfigure(settingsWith(always(reportOf(policy.Uncertain, config.Quarantine))))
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
	close(old.opened)
	want(t, <-inFlight, "accept")
	<-retired
}

func TestStopFinishesMessagesAndClosesIdleConnections(t *testing.T) {
	scans := newGate()
	f := serve(t, settingsWith(scans.judge))
	idle, arriving := f.dial(), f.begin(plainMessage)
	beingJudged := endLater(f.begin(plainMessage))
	<-scans.entered

	f.stop()
	if _, err := idle.Conn.Read(make([]byte, 1)); !errors.Is(err, io.EOF) {
		t.Fatalf("the idle connection got %v", err)
	}
	close(scans.opened)
	want(t, <-beingJudged, "accept")
	want(t, f.end(arriving), "accept")
	<-f.stopped
}

func TestStopGivesUpOnAStalledUploadButNotOnAScan(t *testing.T) {
	scans := newGate()
	f := serve(t, settingsWith(scans.judge), func(f *fixture) { f.timing.upload = time.Millisecond })
	f.begin(plainMessage)
	beingJudged := endLater(f.begin(plainMessage))
	<-scans.entered

	f.stop()
	f.awaitLog(`queue_id=4A1B error="the daemon is stopping"`)
	close(scans.opened)
	want(t, <-beingJudged, "accept")
	<-f.stopped
}

func TestSilenceClosesAConnectionButAScanIsNotSilence(t *testing.T) {
	scans := newGate()
	settings := settingsWith(scans.judge)
	f := serve(t, settings)
	silent := f.dial()
	beingJudged := endLater(f.begin(plainMessage))
	<-scans.entered

	settings.Limits.IdleTime = config.Duration(200 * time.Millisecond)
	f.Reconfigure(settings)
	if _, err := silent.Conn.Read(make([]byte, 1)); !errors.Is(err, io.EOF) {
		t.Fatalf("the silent connection got %v", err)
	}
	f.awaitLog("limits.idle_time")
	close(scans.opened)
	want(t, <-beingJudged, "accept")
}

func TestLongScanShowsProgressAndEndsWhenTheMTAGivesUp(t *testing.T) {
	scans := newGate()
	f := serve(t, settingsWith(scans.judge), func(f *fixture) { f.timing.progress = time.Millisecond })
	mta := f.begin(plainMessage)
	mta.Write(gomilter.CodeEOB, nil)
	mta.Flush()
	signs := make([]byte, 2*packetHeadSize)
	_, err := io.ReadFull(mta.Conn, signs)
	if err != nil || string(signs) != strings.Repeat("\x00\x00\x00\x01p", 2) {
		t.Fatalf("got %q, %v", signs, err)
	}
	mta.Conn.Close()
	<-(<-scans.entered).Done()
	f.awaitLog(`reason="the MTA stopped waiting for the verdict"`)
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
	f := serve(t, passing(), func(f *fixture) { f.listener = &exhausted{f.listener, 5} })
	want(t, f.send(f.dial(), plainMessage), "accept")
	f.awaitLog("msg=message")
	if count := strings.Count(f.output.String(), "too many open files"); count != 1 {
		t.Errorf("logged %d times", count)
	}
}
