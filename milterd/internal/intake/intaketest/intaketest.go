// Package intaketest runs an intake.Server for the tests of a protocol.
package intaketest

import (
	"context"
	"net"
	"strings"
	"sync"
	"testing"
	"time"

	"pdfverdict/config"
	"pdfverdict/milterd/internal/intake"
	"pdfverdict/milterd/internal/maillog"
	"pdfverdict/milterd/internal/policy"
	"pdfverdict/milterd/internal/scan"
)

// Judge is the type of intake.Settings.Judge.
type Judge = func(context.Context, scan.Input, policy.Envelope) (policy.Report, error)

// Report returns a report on one PDF, or on none.
func Report(verdict policy.Verdict, action config.Action) policy.Report {
	report := policy.Report{Verdict: verdict, Action: action, Model: "3fa1c2d9"}
	if verdict != policy.None {
		report.PDFs = []policy.PDF{{Name: "invoice.pdf", SHA256: "ab12", Verdict: verdict, Score: 0.48, Votes: 0.44, Agreement: 0.12}}
	}
	return report
}

// Always returns a judge that gives the same report on everything.
func Always(report policy.Report) Judge {
	return func(context.Context, scan.Input, policy.Envelope) (policy.Report, error) { return report, nil }
}

// Settings returns the default limits with the given judge.
func Settings(judge Judge) intake.Settings {
	return intake.Settings{
		Judge: judge,
		JudgeUnread: func(reason string, _ policy.Envelope) policy.Report {
			return policy.Report{Verdict: policy.Unscanned, Action: config.Quarantine, Reason: reason}
		},
		Limits: config.Default().Limits,
	}
}

// Passing returns settings under which no message holds a PDF.
func Passing() intake.Settings { return Settings(Always(Report(policy.None, config.Accept))) }

// Gate is a judge that holds up each message until it is opened.
type Gate struct {
	Entered chan context.Context
	Opened  chan struct{}
}

// NewGate returns a closed gate.
func NewGate() *Gate { return &Gate{make(chan context.Context, 100), make(chan struct{})} }

// Judge calls the message clean once Opened is closed.
func (g *Gate) Judge(ctx context.Context, _ scan.Input, _ policy.Envelope) (policy.Report, error) {
	g.Entered <- ctx
	select {
	case <-g.Opened:
		return Report(policy.Clean, config.Accept), nil
	case <-ctx.Done():
		return policy.Report{}, ctx.Err()
	}
}

// Server is an intake.Server on a loopback port.
type Server struct {
	*intake.Server
	Listener net.Listener
	Stop     context.CancelFunc
	Stopped  chan struct{}
	Output   lockedBuffer
	t        testing.TB
}

// New returns a server that can be adjusted before it is started.
func New(t testing.TB, settings intake.Settings) *Server {
	t.Helper()
	s := &Server{t: t, Stopped: make(chan struct{})}
	log := maillog.New(&s.Output, "text")
	t.Cleanup(log.Close)
	s.Server = intake.NewServer(settings, log, intake.Hooks{})
	s.Tuning.Round, s.Tuning.Linger, s.Tuning.AcceptPause = 5*time.Millisecond, 10*time.Millisecond, time.Millisecond
	var err error
	if s.Listener, err = intake.Listen(config.Milter{Listen: config.Socket{Network: "tcp", Address: "127.0.0.1:0"}}); err != nil {
		t.Fatal(err)
	}
	return s
}

// Start serves until the test ends, and then checks that nothing is left over.
func (s *Server) Start(protocol intake.Protocol, more ...intake.Listener) {
	var ctx context.Context
	ctx, s.Stop = context.WithCancel(context.Background())
	go func() {
		defer close(s.Stopped)
		s.Serve(ctx, append(more, intake.Listener{Listener: s.Listener, Protocol: protocol})...)
	}()
	s.t.Cleanup(func() {
		s.Stop()
		<-s.Stopped
		if load := s.Load(); load != (intake.Load{}) {
			s.t.Errorf("left over: %+v", load)
		}
	})
}

// AwaitLog waits until the log has the text.
func (s *Server) AwaitLog(text string) {
	s.t.Helper()
	Eventually(s.t, func() bool { return strings.Contains(s.Output.String(), text) })
}

// Eventually waits until done is true.
func Eventually(t testing.TB, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !done(); time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("timed out")
		}
	}
}

type lockedBuffer struct {
	mu   sync.Mutex
	text strings.Builder
}

func (b *lockedBuffer) Write(p []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.Write(p)
}

func (b *lockedBuffer) String() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.String()
}
