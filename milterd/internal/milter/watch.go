package milter

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync/atomic"
	"time"
)

// timing holds the times that are not settings.
type timing struct {
	round       time.Duration // between looks at all connections
	progress    time.Duration // between signs of life during a scan
	turn        time.Duration // a large message's wait for its turn
	briefTurn   time.Duration // an ordinary message's, and the time after which a scan loses its turn
	acceptPause time.Duration // after an error of Accept
	linger      time.Duration // on a stop, the silence that shows a connection to be idle
	upload      time.Duration // on a stop, the wait for messages that are still arriving
}

// defaultTiming never keeps Sendmail waiting for its default of ten seconds.
func defaultTiming() timing {
	return timing{
		round:       time.Second,
		progress:    3 * time.Second,
		turn:        4 * time.Second,
		briefTurn:   250 * time.Millisecond,
		acceptPause: 50 * time.Millisecond,
		linger:      250 * time.Millisecond,
		upload:      30 * time.Second,
	}
}

var (
	errIdle     = errors.New("the MTA was silent for limits.idle_time")
	errStopping = errors.New("the daemon is stopping")
)

// watch looks after the connections until ctx ends. One round over all of them
// is much cheaper than timers of their own, each of which wakes a thread.
func (s *Server) watch(ctx context.Context) {
	rounds := time.NewTicker(s.timing.round)
	defer rounds.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-rounds.C:
		}
		sessions, idleTime := s.snapshot()
		for _, session := range sessions {
			session.conn.keepAlive(s.timing.progress)
			if session.conn.working.elapsed() > s.timing.briefTurn {
				session.turn.end() // slow mail must not keep other mail from being read
			}
			if session.conn.waiting.elapsed() > idleTime {
				session.conn.interrupt(errIdle)
			}
		}
		s.pool.trim(spareTime)
	}
}

// drain returns when every connection is closed. A scan is never cut short:
// it has a deadline of its own.
func (s *Server) drain() {
	for began := time.Now(); ; time.Sleep(s.timing.linger / 10) {
		sessions, _ := s.snapshot()
		if len(sessions) == 0 {
			return
		}
		late := time.Since(began) > s.timing.upload
		for _, session := range sessions {
			session.conn.keepAlive(s.timing.progress)
			silence := session.conn.waiting.elapsed()
			idle := min(silence, time.Since(began)) > s.timing.linger && !session.inMessage.Load()
			if idle || late && silence > 0 {
				session.conn.interrupt(errStopping)
			}
		}
	}
}

func (s *Server) snapshot() (sessions []*session, idleTime time.Duration) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Collect(maps.Keys(s.sessions)), s.current.Limits.IdleTime.Std()
}

// stopwatch is run by a session and read by the watch.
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
