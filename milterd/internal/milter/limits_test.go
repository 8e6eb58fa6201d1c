package milter

import (
	"context"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"pdfverdict/config"
	"pdfverdict/milterd/internal/milter/miltertest"
	"pdfverdict/milterd/internal/policy"
	"pdfverdict/milterd/internal/scan"
	"pdfverdict/milterd/internal/worker"
)

func TestMessagePastTheSizeLimitIsUnscannedAndNotKept(t *testing.T) {
	settings := passing()
	settings.Limits.MessageSize = 1 << 20
	f := serve(t, settings)
	mta := f.begin(messageOfSize(1 << 20))
	mta.Body([]byte("x"))
	mta.Flush()
	eventually(t, func() bool { return f.pool.inUse() == 0 })
	want(t, f.end(mta), "hold")
	f.awaitLog("larger than limits.message_size (1 MiB)")
	want(t, f.send(mta, messageOfSize(1<<20)), "accept")
}

func TestConnectionPastTheLimitIsGreetedAndDeferred(t *testing.T) {
	settings := passing()
	settings.Limits.Connections = 2
	f := serve(t, settings)
	idle := f.dial()
	want(t, f.send(idle, plainMessage), "accept")
	first, second, third := f.begin(plainMessage), f.begin(plainMessage), f.dial()
	want(t, f.send(third, plainMessage), overloaded)
	f.awaitLog("limits.connections")

	want(t, f.end(first), "accept")
	want(t, f.send(third, plainMessage), "accept")
	want(t, f.end(second), "accept")
}

func TestLargeMailLeavesMemoryForOrdinaryMail(t *testing.T) {
	settings := passing()
	settings.Limits.BufferedBytes, settings.Limits.MessageSize = 24<<20, 20<<20
	f := serve(t, settings)
	first := f.begin(messageOfSize(20 << 20))
	want(t, f.send(f.dial(), messageOfSize(ordinarySize+1)), overloaded)
	want(t, f.send(f.dial(), messageOfSize(ordinarySize)), "accept")
	want(t, f.end(first), "accept")

	settings.Limits.MessageSize = settings.Limits.BufferedBytes
	f.Reconfigure(settings)
	want(t, f.send(first, messageOfSize(24<<20)), "accept")
}

func TestAPausedRefusalHoldsNothingAndEndsOnAStop(t *testing.T) {
	settings := settingsWith(func(_ context.Context, input scan.Input, _ policy.Envelope) (policy.Report, error) {
		if len(input.Data) > heapSize {
			return policy.Report{}, &worker.SlowLaneError{Reason: "the lane is full", Pause: time.Hour}
		}
		return reportOf(policy.None, config.Accept), nil
	})
	settings.Limits.Connections = 1
	f := serve(t, settings)
	refused := endLater(f.begin(messageOfSize(2 * heapSize)))
	f.awaitLog("lane=slow")
	want(t, f.send(f.dial(), plainMessage), "accept")
	if used := f.pool.inUse(); used != 0 || len(refused) > 0 {
		t.Errorf("%d bytes in use, %d early replies", used, len(refused))
	}
	f.stop()
	want(t, <-refused, overloaded)
}

func TestFullMemoryDefersTheNewcomer(t *testing.T) {
	settings := passing()
	settings.Limits.BufferedBytes = 1 << 20
	f := serve(t, settings)
	first, second := f.begin(messageOfSize(700_000)), f.dial()
	want(t, f.send(second, messageOfSize(700_000)), overloaded)
	f.awaitLog("limits.buffered_bytes")
	want(t, f.send(second, plainMessage), "accept")
	want(t, f.end(first), "accept")
	want(t, f.send(second, messageOfSize(700_000)), "accept")
}

func TestOfLargeMessagesThatCompeteOneAlwaysGetsThrough(t *testing.T) {
	settings := passing()
	settings.Limits.BufferedBytes = 1 << 20
	f := serve(t, settings)
	mtas := []*miltertest.MTA{f.dial(), f.dial(), f.dial(), f.dial()}
	for round := range 20 {
		var accepted atomic.Int32
		var senders sync.WaitGroup
		for _, mta := range mtas {
			senders.Go(func() {
				switch reply, err := mta.Send(plainEnvelope, messageOfSize(1_000_000)); outcome(reply) {
				case "accept":
					accepted.Add(1)
				case overloaded:
				default:
					t.Errorf("got %+v, %v", reply, err)
				}
			})
		}
		if senders.Wait(); accepted.Load() == 0 {
			t.Fatalf("round %d: all were deferred", round)
		}
	}
}

func oneTurn(patience time.Duration) func(*fixture) {
	return func(f *fixture) {
		f.pool.turns, f.timing.turn, f.timing.briefTurn = make(chan struct{}, 1), patience, patience
	}
}

func TestLargeMessagesTakeTurnsAndSmallOnesPass(t *testing.T) {
	f := serve(t, passing(), oneTurn(time.Hour))
	first := f.begin(messageOfSize(2 * heapSize))
	second := f.begin(messageOfSize(heapSize))
	second.Body([]byte("x"))
	waiting := endLater(second)

	want(t, f.send(f.dial(), plainMessage), "accept")
	if used := f.pool.inUse(); used != 3*heapSize || len(waiting) > 0 {
		t.Errorf("the second did not wait: %d bytes in use", used)
	}
	want(t, f.end(first), "accept")
	want(t, <-waiting, "accept")
}

func TestStuckConnectionDoesNotBlockLargeMessages(t *testing.T) {
	f := serve(t, passing(), oneTurn(time.Millisecond))
	f.begin(messageOfSize(2 * heapSize))
	want(t, f.send(f.dial(), messageOfSize(2*heapSize)), "accept")
}

func TestOrdinaryMailWaitsOnlyBrieflyAndALongScanLosesItsTurn(t *testing.T) {
	gate := newGate()
	f := serve(t, settingsWith(gate.judge), oneTurn(time.Hour), func(f *fixture) { f.timing.briefTurn = time.Millisecond })
	first := f.begin(messageOfSize(2 * ordinarySize))
	ordinary := f.begin(messageOfSize(ordinarySize))
	slow := endLater(first)
	<-gate.entered
	second := f.begin(messageOfSize(2 * ordinarySize))

	close(gate.opened)
	for _, reply := range []miltertest.Reply{<-slow, f.end(ordinary), f.end(second)} {
		want(t, reply, "accept")
	}
}

func TestSpareRegionsAreBoundedAndExpire(t *testing.T) {
	m := newBufferPool()
	for _, size := range []int{spareBytes / 2, spareBytes / 2, 1} {
		r := new(region)
		_, err := r.grow(size)
		check(t, err)
		m.returnRegion(r)
	}
	if m.trim(time.Hour); len(m.spares) != 2 {
		t.Errorf("%d regions kept", len(m.spares))
	}
	if m.trim(0); len(m.spares) != 0 {
		t.Errorf("%d regions kept after their time", len(m.spares))
	}
}

func TestAReusedRegionStillCountsAsSpare(t *testing.T) {
	m := newBufferPool()
	defer m.trim(0)
	filled := func(size int) *region {
		r := m.takeRegion()
		_, err := r.grow(size)
		check(t, err)
		return r
	}
	m.returnRegion(filled(spareBytes))
	reused := filled(1)
	if m.returnRegion(filled(1)); len(m.spares) != 0 {
		t.Error("a region was kept while a full share was lent out")
	}
	if m.returnRegion(reused); len(m.spares) != 1 || m.kept != spareBytes {
		t.Errorf("%d regions with %d bytes are kept", len(m.spares), m.kept)
	}
}
