// Package milter holds the conversation with the MTA: it collects each message,
// asks a Judge for a report, and turns that into headers and an action.
//
// Start with Server. The protocol is go-milter's work. What that library lacks
// (limits, deadlines, buffering, a graceful stop) is added around it: a packetConn
// wraps each connection, and a session receives the callbacks.
package milter

import (
	"context"
	"errors"
	"net"
	"sync"
	"sync/atomic"
	"time"

	"pdfverdict/config"
	"pdfverdict/milterd/internal/maillog"
	"pdfverdict/milterd/internal/policy"
	"pdfverdict/milterd/internal/scan"
)

// Settings are all that a reload can change.
type Settings struct {
	// Judge gives the report on a message, whose bytes it must not keep. An
	// error is our own trouble, and the sender is asked to retry.
	Judge func(context.Context, scan.Input, policy.Envelope) (policy.Report, error)
	// JudgeUnread gives the report on a message that could not be read.
	JudgeUnread func(reason string, envelope policy.Envelope) policy.Report

	Limits      config.Limits
	MonitorOnly bool
	// RejectContact is whom the sender of a rejected message can ask.
	RejectContact string
}

// Hooks tell the rest of the daemon about messages. Either may be nil.
type Hooks struct {
	// Held records a message before the MTA is told to hold it. It must
	// return within seconds. The message is held even if it fails.
	Held func(context.Context, *maillog.Message) error
	// Observe sees every message. It must not block.
	Observe func(*maillog.Message)
}

// Server answers an MTA's connections.
type Server struct {
	log    *maillog.Log
	hooks  Hooks
	timing timing
	pool   *bufferPool

	mu       sync.Mutex
	current  *generation
	sessions map[*session]struct{}
	admitted atomic.Int64 // sessions with a message; it rises only under mu
}

// generation is one set of Settings and the messages being judged with it.
type generation struct {
	Settings
	users sync.WaitGroup
}

// NewServer returns a Server that is ready to Serve.
func NewServer(settings Settings, log *maillog.Log, hooks Hooks) *Server {
	return &Server{
		log:      log,
		hooks:    hooks,
		timing:   defaultTiming(),
		pool:     newBufferPool(),
		current:  &generation{Settings: settings},
		sessions: map[*session]struct{}{},
	}
}

// Reconfigure puts new settings in force, also on open connections. The
// function that it returns waits until the old Judge is no longer in use.
func (s *Server) Reconfigure(settings Settings) (waitForOld func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	old := s.current
	s.current = &generation{Settings: settings}
	return old.users.Wait
}

// Serve answers connections until ctx ends. It then closes the listeners,
// finishes the messages in flight and returns.
func (s *Server) Serve(ctx context.Context, listeners ...net.Listener) {
	var accepting sync.WaitGroup
	for _, listener := range listeners {
		accepting.Go(func() { s.accept(ctx, listener) })
		context.AfterFunc(ctx, func() { listener.Close() })
	}
	s.watch(ctx)
	accepting.Wait()
	s.drain()
	s.pool.trim(0)
}

// accept outlasts errors such as a lack of descriptors, any one of which would
// end go-milter's own loop.
func (s *Server) accept(ctx context.Context, listener net.Listener) {
	var complained time.Time
	for {
		conn, err := listener.Accept()
		switch {
		case err == nil:
			s.open(ctx, conn).start()
		case errors.Is(err, net.ErrClosed):
			return
		default:
			if time.Since(complained) > time.Minute {
				s.log.AcceptFailed(err)
				complained = time.Now()
			}
			time.Sleep(s.timing.acceptPause)
		}
	}
}

func (s *Server) open(serving context.Context, conn net.Conn) *session {
	session := newSession(s, conn, serving.Done())
	s.mu.Lock()
	s.sessions[session] = struct{}{}
	s.mu.Unlock()
	return session
}

// admit counts a session that begins a message against limits.connections, if
// there is room, and returns the limits in force. An idle session does not count.
func (s *Server) admit(session *session) config.Limits {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.admitted.Load() < int64(s.current.Limits.Connections) {
		session.admitted = true
		s.admitted.Add(1)
	}
	return s.current.Limits
}

func (s *Server) forget(session *session) {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.sessions, session)
}

// use returns the settings in force. The caller ends with users.Done.
func (s *Server) use() *generation {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.current.users.Add(1)
	return s.current
}
