package intake

import (
	"context"
	"errors"
	"maps"
	"runtime"
	"slices"
	"sync/atomic"
	"time"
)

// Tuning holds the figures that are not settings.
type Tuning struct {
	Turns       int           // messages over SmallSize that are read or judged at once
	Round       time.Duration // between looks at all connections
	Progress    time.Duration // between signs of life during a scan
	Turn        time.Duration // a large message's wait for its turn
	BriefTurn   time.Duration // an ordinary message's, and the time after which a scan loses its turn
	AcceptPause time.Duration // after an error of Accept
	Linger      time.Duration // on a stop, the silence that shows a connection to be idle
	Upload      time.Duration // on a stop, the wait for messages that are still arriving
}

// DefaultTuning never keeps Sendmail waiting for its default of ten seconds.
func DefaultTuning() Tuning {
	return Tuning{
		Turns:       2 + 2*runtime.GOMAXPROCS(0),
		Round:       time.Second,
		Progress:    3 * time.Second,
		Turn:        4 * time.Second,
		BriefTurn:   250 * time.Millisecond,
		AcceptPause: 50 * time.Millisecond,
		Linger:      250 * time.Millisecond,
		Upload:      30 * time.Second,
	}
}

var (
	errIdle     = errors.New("the MTA was silent for limits.idle_time")
	errStopping = errors.New("the daemon is stopping")
)

// watch looks after the connections until ctx ends. One round over all of them
// is much cheaper than timers of their own, each of which wakes a thread.
func (s *Server) watch(ctx context.Context) {
	rounds := time.NewTicker(s.Tuning.Round)
	defer rounds.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-rounds.C:
		}
		conns, idleTime := s.snapshot()
		for _, c := range conns {
			c.keepAlive(s.Tuning.Progress)
			if c.working.elapsed() > s.Tuning.BriefTurn {
				c.turn.end() // slow mail must not keep other mail from being read
			}
			if c.waiting.elapsed() > idleTime {
				c.interrupt(errIdle)
			}
		}
		s.buffers.trim(maxSpareTime)
	}
}

// drain returns when every connection is closed. A scan is never cut short:
// it has a deadline of its own.
func (s *Server) drain() {
	for began := time.Now(); ; time.Sleep(s.Tuning.Linger / 10) {
		conns, _ := s.snapshot()
		if len(conns) == 0 {
			return
		}
		late := time.Since(began) > s.Tuning.Upload
		for _, c := range conns {
			c.keepAlive(s.Tuning.Progress)
			silence := c.waiting.elapsed()
			idle := min(silence, time.Since(began)) > s.Tuning.Linger && !c.inMessage.Load()
			// A verdict that is being written is cut off only if the client does not take it.
			if idle || late && (c.reading.Load() || silence > s.Tuning.Linger) {
				c.interrupt(errStopping)
			}
		}
	}
}

func (s *Server) snapshot() (conns []*Conn, idleTime time.Duration) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Collect(maps.Keys(s.conns)), s.current.Limits.IdleTime.Std()
}

// stopwatch is run by a connection and read by the watch.
type stopwatch struct {
	origin  time.Time
	started atomic.Int64 // since origin, plus one; zero while stopped
}

func (w *stopwatch) start() { w.started.Store(int64(time.Since(w.origin)) + 1) }
func (w *stopwatch) stop()  { w.started.Store(0) }

// elapsed is zero while the stopwatch is stopped.
func (w *stopwatch) elapsed() time.Duration {
	started := time.Duration(w.started.Load())
	if started == 0 {
		return 0
	}
	return time.Since(w.origin) - started
}
