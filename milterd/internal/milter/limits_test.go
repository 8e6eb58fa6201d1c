package milter

import (
	"context"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"pdfverdict/config"
	"pdfverdict/milterd/internal/intake"
	"pdfverdict/milterd/internal/intake/intaketest"
	"pdfverdict/milterd/internal/milter/miltertest"
	"pdfverdict/milterd/internal/policy"
	"pdfverdict/milterd/internal/scan"
	"pdfverdict/milterd/internal/worker"
)

func TestMessagePastTheSizeLimitIsUnscannedAndNotKept(t *testing.T) {
	settings := intaketest.Passing()
	settings.Limits.MessageSize = 1 << 20
	f := serve(t, settings)
	mta := f.begin(messageOfSize(1 << 20))
	mta.Body([]byte("x"))
	mta.Flush()
	intaketest.Eventually(t, func() bool { return f.Load().Bytes == 0 })
	want(t, f.end(mta), "hold")
	f.AwaitLog("larger than limits.message_size (1 MiB)")
	want(t, f.send(mta, messageOfSize(1<<20)), "accept")
}

func TestConnectionPastTheLimitIsGreetedAndDeferred(t *testing.T) {
	settings := intaketest.Passing()
	settings.Limits.Connections = 2
	f := serve(t, settings)
	idle := f.dial()
	want(t, f.send(idle, plainMessage), "accept")
	first, second, third := f.begin(plainMessage), f.begin(plainMessage), f.dial()
	want(t, f.send(third, plainMessage), overloaded)
	f.AwaitLog("limits.connections")

	want(t, f.end(first), "accept")
	want(t, f.send(third, plainMessage), "accept")
	want(t, f.end(second), "accept")
}

func TestLargeMailLeavesMemoryForOrdinaryMail(t *testing.T) {
	settings := intaketest.Passing()
	settings.Limits.BufferedBytes, settings.Limits.MessageSize = 24<<20, 20<<20
	f := serve(t, settings)
	first := f.begin(messageOfSize(20 << 20))
	want(t, f.send(f.dial(), messageOfSize(intake.OrdinarySize+1)), overloaded)
	want(t, f.send(f.dial(), messageOfSize(intake.OrdinarySize)), "accept")
	want(t, f.end(first), "accept")

	settings.Limits.MessageSize = settings.Limits.BufferedBytes
	f.Reconfigure(settings)
	want(t, f.send(first, messageOfSize(24<<20)), "accept")
}

func TestAPausedRefusalHoldsNothingAndEndsOnAStop(t *testing.T) {
	settings := intaketest.Settings(func(_ context.Context, input scan.Input, _ policy.Envelope) (policy.Report, error) {
		if len(input.Data) > intake.SmallSize {
			return policy.Report{}, &worker.SlowLaneError{Reason: "the lane is full", Pause: time.Hour}
		}
		return intaketest.Report(policy.None, config.Accept), nil
	})
	settings.Limits.Connections = 1
	f := serve(t, settings)
	refused := endLater(f.begin(messageOfSize(2 * intake.SmallSize)))
	f.AwaitLog("lane=slow")
	want(t, f.send(f.dial(), plainMessage), "accept")
	if used := f.Load().Bytes; used != 0 || len(refused) > 0 {
		t.Errorf("%d bytes in use, %d early replies", used, len(refused))
	}
	f.Stop()
	want(t, <-refused, overloaded)
}

func TestFullMemoryDefersTheNewcomer(t *testing.T) {
	settings := intaketest.Passing()
	settings.Limits.BufferedBytes = 1 << 20
	f := serve(t, settings)
	first, second := f.begin(messageOfSize(700_000)), f.dial()
	want(t, f.send(second, messageOfSize(700_000)), overloaded)
	f.AwaitLog("limits.buffered_bytes")
	want(t, f.send(second, plainMessage), "accept")
	want(t, f.end(first), "accept")
	want(t, f.send(second, messageOfSize(700_000)), "accept")
}

func TestOfLargeMessagesThatCompeteOneAlwaysGetsThrough(t *testing.T) {
	settings := intaketest.Passing()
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
		f.Tuning.Turns, f.Tuning.Turn, f.Tuning.BriefTurn = 1, patience, patience
	}
}

func TestLargeMessagesTakeTurnsAndSmallOnesPass(t *testing.T) {
	f := serve(t, intaketest.Passing(), oneTurn(time.Hour))
	first := f.begin(messageOfSize(2 * intake.SmallSize))
	second := f.begin(messageOfSize(intake.SmallSize))
	second.Body([]byte("x"))
	waiting := endLater(second)

	want(t, f.send(f.dial(), plainMessage), "accept")
	if used := f.Load().Bytes; used != 3*intake.SmallSize || len(waiting) > 0 {
		t.Errorf("the second did not wait: %d bytes in use", used)
	}
	want(t, f.end(first), "accept")
	want(t, <-waiting, "accept")
}

func TestStuckConnectionDoesNotBlockLargeMessages(t *testing.T) {
	f := serve(t, intaketest.Passing(), oneTurn(time.Millisecond))
	f.begin(messageOfSize(2 * intake.SmallSize))
	want(t, f.send(f.dial(), messageOfSize(2*intake.SmallSize)), "accept")
}

func TestOrdinaryMailWaitsOnlyBrieflyAndALongScanLosesItsTurn(t *testing.T) {
	gate := intaketest.NewGate()
	f := serve(t, intaketest.Settings(gate.Judge), oneTurn(time.Hour), func(f *fixture) { f.Tuning.BriefTurn = time.Millisecond })
	first := f.begin(messageOfSize(2 * intake.OrdinarySize))
	ordinary := f.begin(messageOfSize(intake.OrdinarySize))
	slow := endLater(first)
	<-gate.Entered
	second := f.begin(messageOfSize(2 * intake.OrdinarySize))

	close(gate.Opened)
	for _, reply := range []miltertest.Reply{<-slow, f.end(ordinary), f.end(second)} {
		want(t, reply, "accept")
	}
}
