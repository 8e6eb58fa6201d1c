package worker

import (
	"errors"
	"os"
	"time"

	"golang.org/x/sys/unix"
)

// cpuWatch reads a child's replies for as long as the child has CPU time left. With
// a limit on elapsed time, a busy host would make honest mail unscanned.
type cpuWatch struct {
	pid     int
	replies *os.File

	claim      *claim // nil while the child starts
	allowed    time.Duration
	cpuAtStart time.Duration
	used       time.Duration // when we last looked
	giveUpAt   time.Time
	nextLook   time.Time // the deadline that is set on replies
}

// start gives the child CPU time for one task.
func (w *cpuWatch) start(allowed time.Duration, c *claim) {
	w.claim, w.allowed, w.cpuAtStart, w.used = c, allowed, w.cpuTime(), 0
	w.giveUpAt = time.Now().Add(2*allowed + stallTime)
}

// extend moves the deadline by a time in which the child waited for us.
func (w *cpuWatch) extend(waited time.Duration) {
	w.giveUpAt, w.used = w.giveUpAt.Add(waited), w.cpuTime()-w.cpuAtStart
}

// arm ends the next read at the earliest moment at which the child can reach a limit.
func (w *cpuWatch) arm() error {
	if w.used >= w.allowed {
		return errOverran
	}
	limit := w.allowed
	if w.claim != nil && w.claim.isQuick() {
		if quickTime := w.claim.lanes.QuickTime; w.used < quickTime {
			limit = min(limit, quickTime)
		} else if !w.claim.trySlowLane() {
			return errNeedsSlowLane
		}
	}
	now := time.Now()
	earliest := now.Add(limit - w.used + time.Millisecond)
	// Looking too early does no harm, so the deadline of an earlier message serves
	// as well. A new one would wake a thread of the runtime for every message.
	if w.nextLook.After(now) && w.nextLook.Before(earliest) {
		return nil
	}
	w.nextLook = earliest
	return w.replies.SetDeadline(earliest)
}

func (w *cpuWatch) Read(into []byte) (int, error) {
	for {
		n, err := w.replies.Read(into)
		if !errors.Is(err, os.ErrDeadlineExceeded) {
			return n, err
		}
		w.used = w.cpuTime() - w.cpuAtStart
		if err := w.arm(); err != nil {
			return 0, err
		}
		if time.Now().After(w.giveUpAt) {
			return 0, errStalled
		}
	}
}

// cpuTime reads the clock that clock_getcpuclockid(3) would name. It is zero
// for a child that has gone, whose pipe will tell the rest.
func (w *cpuWatch) cpuTime() time.Duration {
	const schedulerClock = 2
	var now unix.Timespec
	_ = unix.ClockGettime(int32(^w.pid<<3|schedulerClock), &now)
	return time.Duration(now.Nano())
}
