// Package intake is what the ways into the daemon, milter and clamd, have in
// common: listeners, limits, buffers, deadlines, the verdict with its log line,
// reload and a graceful stop. All connections count against the same limits.
//
// Start with Server. It hands each Conn to a Protocol, which fills a Message
// and answers with what Conn.Finish returns.
package intake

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

// Protocol is one way of talking to clients.
type Protocol struct {
	// Start takes over a connection and returns at once. The conversation ends with Conn.Close.
	Start func(*Conn)
	// SignOfLife, if the protocol has one, keeps a client waiting during a long scan.
	SignOfLife []byte
}

// Listener is a socket and the protocol that is spoken on it.
type Listener struct {
	net.Listener
	Protocol Protocol
}

// Server takes in the mail from all listeners.
type Server struct {
	// These may be changed until Serve is called.
	Hooks  Hooks
	Tuning Tuning

	log     *maillog.Log
	quota   quota
	buffers bufferPool

	mu       sync.Mutex
	current  *generation
	conns    map[*Conn]struct{}
	admitted atomic.Int64 // connections with a message; it rises only under mu
}

// generation is one set of Settings and the messages being judged with it.
type generation struct {
	Settings
	users sync.WaitGroup
}

// NewServer returns a Server that is ready to Serve.
func NewServer(settings Settings, log *maillog.Log, hooks Hooks) *Server {
	return &Server{
		Hooks:   hooks,
		Tuning:  DefaultTuning(),
		log:     log,
		current: &generation{Settings: settings},
		conns:   map[*Conn]struct{}{},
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
func (s *Server) Serve(ctx context.Context, listeners ...Listener) {
	s.quota.mu.Lock()
	s.quota.turns = make(chan struct{}, s.Tuning.Turns)
	s.quota.mu.Unlock()
	var accepting sync.WaitGroup
	for _, listener := range listeners {
		accepting.Go(func() { s.accept(ctx, listener) })
		context.AfterFunc(ctx, func() { listener.Close() })
	}
	s.watch(ctx)
	accepting.Wait()
	s.drain()
	s.buffers.trim(0)
}

// accept goes on after errors such as a lack of descriptors, any one of which would
// end go-milter's own loop.
func (s *Server) accept(ctx context.Context, listener Listener) {
	var complained time.Time
	for {
		conn, err := listener.Accept()
		switch {
		case err == nil:
			listener.Protocol.Start(s.open(ctx, conn, listener.Protocol))
		case errors.Is(err, net.ErrClosed):
			return
		default:
			if time.Since(complained) > time.Minute {
				s.log.AcceptFailed(err)
				complained = time.Now()
			}
			time.Sleep(s.Tuning.AcceptPause)
		}
	}
}

func (s *Server) open(serving context.Context, socket net.Conn, protocol Protocol) *Conn {
	c := newConn(s, socket, protocol.SignOfLife, serving.Done())
	s.mu.Lock()
	s.conns[c] = struct{}{}
	s.mu.Unlock()
	return c
}

// admit counts a connection that begins a message against limits.connections, if
// there is room, and returns the limits in force. An idle one does not count.
func (s *Server) admit(c *Conn) config.Limits {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.admitted.Load() < int64(s.current.Limits.Connections) {
		c.admitted = true
		s.admitted.Add(1)
	}
	return s.current.Limits
}

func (s *Server) forget(c *Conn) {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.conns, c)
}

// Load is how much of the limits is in use.
type Load struct {
	Connections, Turns int
	Bytes              int64
}

// Load is all zero once Serve has returned.
func (s *Server) Load() Load {
	conns, _ := s.snapshot()
	s.quota.mu.Lock()
	defer s.quota.mu.Unlock()
	return Load{Connections: len(conns), Turns: len(s.quota.turns), Bytes: s.quota.used}
}

// use returns the settings in force. The caller ends with users.Done.
func (s *Server) use() *generation {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.current.users.Add(1)
	return s.current
}
