package worker

import (
	"context"
	"errors"
	"net/netip"
	"strings"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"pdfverdict/milterd/internal/ocr"
	"pdfverdict/milterd/internal/ocr/ocrtest"
	"pdfverdict/milterd/internal/scan"
)

// testQuickTime leaves room for a fresh child's first input on a slow machine, under the race detector.
const testQuickTime = 200 * time.Millisecond

func ownCPU() time.Duration {
	var now unix.Timespec
	_ = unix.ClockGettime(unix.CLOCK_PROCESS_CPUTIME_ID, &now)
	return time.Duration(now.Nano())
}

// newLanePool has room for one message in the slow lane's queue.
func newLanePool(t *testing.T, count int) *Pool {
	pool := newTestPool(t, func(s *Settings) {
		s.Count, s.OCR, s.Lanes = count, ocrtest.Settings(t), Lanes{QuickTime: testQuickTime, Queue: 1, QueueBytes: 100}
	})
	pool.OnLoss = func(cause error) {
		if !errors.Is(cause, context.Canceled) {
			t.Errorf("a worker was lost: %v", cause)
		}
	}
	return pool
}

// awaitLanes waits for so many busy workers and so many messages in the slow lane's queue.
func awaitLanes(t *testing.T, pool *Pool, busy, queued int) {
	t.Helper()
	l := pool.lanes
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(time.Millisecond) {
		l.mu.Lock()
		got := [2]int{l.busy, len(l.slowQueue)}
		l.mu.Unlock()
		if got == [2]int{busy, queued} {
			return
		}
		if time.Now().After(deadline) {
			t.Fatalf("busy workers and queued messages: %v, want %d and %d", got, busy, queued)
		}
	}
}

// pending is a scan in the background.
type pending struct {
	cancel context.CancelFunc
	done   chan struct{}
	result scan.Result
	err    error
}

func begin(t *testing.T, pool *Pool, name, data string) *pending {
	ctx, cancel := context.WithCancel(t.Context())
	p := &pending{cancel: cancel, done: make(chan struct{})}
	go func() {
		defer close(p.done)
		p.result, p.err = pool.Scan(ctx, scan.Input{Name: name, Data: []byte(data)}, netip.Addr{})
	}()
	t.Cleanup(func() { <-p.done })
	return p
}

func (p *pending) wait() (scan.Result, error) {
	<-p.done
	return p.result, p.err
}

// blockSlowLane fills a slow lane of one worker without using the CPU.
func blockSlowLane(t *testing.T, pool *Pool) *pending {
	blocker := begin(t, pool, "picture", "hang")
	for pool.SlowMessages() == 0 {
		time.Sleep(time.Millisecond)
	}
	return blocker
}

func TestCostlyMailGoesOnInTheSameChildIfTheSlowLaneIsFree(t *testing.T) {
	for _, count := range []int{1, 2} {
		pool := newLanePool(t, count)
		quick, _ := begin(t, pool, "nap", "").wait() // slow by the clock only
		slow, err := begin(t, pool, "work", "").wait()
		if err != nil || quick.Slow || !slow.Slow || quick.Skipped[0] != slow.Skipped[0] {
			t.Errorf("%d workers: %+v, then %+v, %v", count, quick, slow, err)
		}
	}
}

func TestAFullSlowLaneDefersOnlySlowMail(t *testing.T) {
	pool := newLanePool(t, 2)
	blocker := blockSlowLane(t, pool)
	wantRefusal := func(name, data string) time.Duration {
		t.Helper()
		_, err := begin(t, pool, name, data).wait()
		refusal, refused := errors.AsType[*SlowLaneError](err)
		if !refused {
			t.Fatalf("%s: %v", name, err)
		}
		return refusal.Pause
	}
	if pause := wantRefusal("spin", strings.Repeat("too large for the queue", 10)); pause != 0 {
		t.Errorf("the first refusal is put off by %s", pause)
	}
	queued := begin(t, pool, "work", "")
	awaitLanes(t, pool, 1, 1)
	wantRefusal("spin", "")
	wantRefusal("picture", "words")
	order(t, pool, "echo", "")

	blocker.cancel()
	if result, err := queued.wait(); err != nil || !result.Slow || len(result.Unread) > 0 {
		t.Errorf("the queued message: %+v, %v", result, err)
	}
	awaitLanes(t, pool, 0, 0)
}

func TestTheWaitForTheSlowLaneEnds(t *testing.T) {
	pool := newLanePool(t, 2)
	pool.lanes.waitTime = time.Millisecond
	blockSlowLane(t, pool)
	if _, err := begin(t, pool, "spin", "").wait(); err == nil || !strings.Contains(err.Error(), "slow lane was busy") {
		t.Errorf("got %v", err)
	}
	awaitLanes(t, pool, 1, 0)
}

func TestCancelledMailLeavesNoWorkerTaken(t *testing.T) {
	for _, count := range []int{1, 2} {
		pool := newLanePool(t, count)
		blocker := blockSlowLane(t, pool)
		waiting := begin(t, pool, "spin", "")
		awaitLanes(t, pool, 1, count-1)
		for _, p := range []*pending{waiting, blocker} {
			p.cancel()
			if _, err := p.wait(); !errors.Is(err, context.Canceled) {
				t.Errorf("%d workers: %v", count, err)
			}
		}
		awaitLanes(t, pool, 0, 0)
		order(t, pool, "picture", "words")
	}
}

func TestAClosedPoolFinishesTheSlowQueue(t *testing.T) {
	pool := newLanePool(t, 2)
	blocker := blockSlowLane(t, pool)
	queued := begin(t, pool, "work", "")
	awaitLanes(t, pool, 1, 1)
	pool.Close()
	blocker.cancel()
	if result, err := queued.wait(); err != nil || len(result.Unread) > 0 || pool.takeIdle() != nil {
		t.Errorf("got %+v, %v, or a child was kept", result, err)
	}
}

func TestWithOneLaneEveryWorkerTakesSlowInputs(t *testing.T) {
	pool := newTestPool(t, func(s *Settings) { s.Count, s.OCR = 2, ocrtest.Settings(t) })
	begin(t, pool, "picture", "hang")
	awaitLanes(t, pool, 1, 0)
	order(t, pool, "work", "")
	order(t, pool, "picture", "words")
}

func TestPicturesAreReadByTheParent(t *testing.T) {
	pool := newLanePool(t, 2)
	var outcomes []ocr.Outcome
	pool.OnOCR = func(outcome ocr.Outcome) { outcomes = append(outcomes, outcome) }
	for picture, want := range map[string]string{"words": "words<nil>", "crash": "tesseract failed (exit status 1)"} {
		if result, err := begin(t, pool, "picture", picture).wait(); err != nil || !result.Slow || result.Skipped[1] != want {
			t.Errorf("%s: %+v, %v", picture, result, err)
		}
	}
	if result, _ := begin(t, pool, "false picture", "").wait(); len(result.Unread) != 1 || !strings.Contains(result.Unread[0], "pixels") {
		t.Errorf("a picture without pixels: %+v", result)
	}
	pool.settings.OCR.Program = "/nonexistent"
	if _, err := begin(t, pool, "picture", "words").wait(); !errors.Is(err, errOCR) || len(outcomes) != 3 {
		t.Errorf("without the program: %v, after %v", err, outcomes)
	}
	if _, outcome := order(t, newTestPool(t, nil), "picture", "words"); outcome != "no OCR" {
		t.Errorf("with OCR off: %s", outcome)
	}
}

func TestWhoGetsTheNextWorker(t *testing.T) {
	one, other := netip.MustParseAddr("192.0.2.1"), netip.MustParseAddr("192.0.2.2")
	kinds := map[rune]claim{'a': {client: one, size: 1000}, 'A': {client: one, size: 2000}, 'b': {client: other, size: 1010}, 'B': {client: other, size: 2000}}
	for _, c := range []struct {
		queue    string // the waiting messages, after one of kind a
		lastSlow bool
		want     int
	}{
		{"aaa", false, 0}, {"aabb", false, 2},
		{"aaa", true, 2}, {"abba", true, 2}, {"aAa", true, 1}, {"aBAb", true, 1},
	} {
		l := &lanes{workers: 2}
		var waiting []*claim
		for _, kind := range c.queue {
			waiting = append(waiting, &claim{client: kinds[kind].client, size: kinds[kind].size, woken: make(chan struct{})})
		}
		l.quickQueue = append(l.quickQueue, waiting...)
		if l.handOver(&claim{client: one, size: 1000, slow: c.lastSlow}); !waiting[c.want].hasWorker || len(l.quickQueue) != len(waiting)-1 {
			t.Errorf("%+v: another message was chosen", c)
		}
	}
}

func TestRefusalsAreSpacedUpToTheWaitTime(t *testing.T) {
	l := &lanes{waitTime: 7 * time.Hour}
	for _, hours := range []time.Duration{0, 3, 6, 7, 7} {
		if refusal, _ := errors.AsType[*SlowLaneError](l.refuse("", time.Hour)); refusal.Pause.Round(time.Hour) != hours*time.Hour {
			t.Errorf("a pause of %s, want %d hours", refusal.Pause, hours)
		}
	}
}
