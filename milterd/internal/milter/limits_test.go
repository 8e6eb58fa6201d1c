package milter

import (
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"pdfverdict/milterd/internal/milter/miltertest"
)

func TestMessagePastTheSizeLimitIsUnscannedAndNotKept(t *testing.T) {
	settings := passing()
	settings.Limits.MessageSize = 1 << 20
	f := serve(t, settings)
	mta := f.begin(messageOfSize(1 << 20))
	mta.Body([]byte("x"))
	mta.Flush()
	eventually(t, func() bool { return f.memory.inUse() == 0 })
	want(t, f.end(mta), "hold")
	f.awaitLog("larger than limits.message_size (1 MiB)")
	want(t, f.send(mta, messageOfSize(1<<20)), "accept")
}

func TestConnectionPastTheLimitIsGreetedAndDeferred(t *testing.T) {
	settings := passing()
	settings.Limits.Connections = 2
	f := serve(t, settings)
	first, second, third := f.dial(), f.dial(), f.dial()
	want(t, f.send(third, plainMessage), overloaded)
	f.awaitLog("limits.connections")
	want(t, f.send(second, plainMessage), "accept")

	first.Quit()
	eventually(t, func() bool { return f.connections() == 2 })
	want(t, f.send(third, plainMessage), "accept")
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

func oneLane(patience time.Duration) func(*fixture) {
	return func(f *fixture) { f.memory.lanes, f.timing.lane = make(chan struct{}, 1), patience }
}

func TestLargeMessagesTakeTurnsAndSmallOnesPass(t *testing.T) {
	f := serve(t, passing(), oneLane(time.Hour))
	first := f.begin(messageOfSize(2 * smallSize))
	second := f.begin(messageOfSize(smallSize))
	second.Body([]byte("x"))
	waiting := endLater(second)

	want(t, f.send(f.dial(), plainMessage), "accept")
	if used := f.memory.inUse(); used != 3*smallSize || len(waiting) > 0 {
		t.Errorf("the second did not wait: %d bytes in use", used)
	}
	want(t, f.end(first), "accept")
	want(t, <-waiting, "accept")
}

func TestStuckConnectionDoesNotBlockLargeMessages(t *testing.T) {
	f := serve(t, passing(), oneLane(time.Millisecond))
	f.begin(messageOfSize(2 * smallSize))
	want(t, f.send(f.dial(), messageOfSize(2*smallSize)), "accept")
}

func TestSpareRegionsAreBoundedAndExpire(t *testing.T) {
	m := newMemory()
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
	m := newMemory()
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
