package milter

import (
	"bytes"
	"context"
	"net"
	"strings"
	"sync"
	"testing"
	"time"

	gomilter "github.com/emersion/go-milter"

	"pdfverdict/config"
	"pdfverdict/milterd/internal/maillog"
	"pdfverdict/milterd/internal/milter/miltertest"
	"pdfverdict/milterd/internal/policy"
	"pdfverdict/milterd/internal/scan"
)

type judgeFunc = func(context.Context, scan.Input, policy.Envelope) (policy.Report, error)

var (
	plainEnvelope = miltertest.Envelope{QueueID: "4A1B", Sender: "a@example.org", Recipients: []string{"b@example.com"}}
	plainMessage  = []byte("Subject: hello\r\n\r\ntext\r\n")
)

func messageOfSize(size int) []byte {
	head := []byte("Subject: large\r\n\r\n")
	return append(head, bytes.Repeat([]byte("0123456"), size/7+1)[:size-len(head)]...)
}

func reportOf(verdict policy.Verdict, action config.Action) policy.Report {
	report := policy.Report{Verdict: verdict, Action: action, Model: "3fa1c2d9"}
	if verdict != policy.None {
		report.PDFs = []policy.PDF{{Name: "invoice.pdf", SHA256: "ab12", Verdict: verdict, Score: 0.48, Votes: 0.44, Agreement: 0.12}}
	}
	return report
}

func always(report policy.Report) judgeFunc {
	return func(context.Context, scan.Input, policy.Envelope) (policy.Report, error) { return report, nil }
}

func settingsWith(judge judgeFunc) Settings {
	return Settings{
		Judge: judge,
		JudgeUnread: func(reason string, _ policy.Envelope) policy.Report {
			return policy.Report{Verdict: policy.Unscanned, Action: config.Quarantine, Reason: reason}
		},
		Limits: config.Default().Limits,
	}
}

func passing() Settings { return settingsWith(always(reportOf(policy.None, config.Accept))) }

// gate is a judge that holds up each message until it is opened.
type gate struct {
	entered chan context.Context
	opened  chan struct{}
}

func newGate() *gate { return &gate{make(chan context.Context, 100), make(chan struct{})} }

func (g *gate) judge(ctx context.Context, _ scan.Input, _ policy.Envelope) (policy.Report, error) {
	g.entered <- ctx
	select {
	case <-g.opened:
		return reportOf(policy.Clean, config.Accept), nil
	case <-ctx.Done():
		return policy.Report{}, ctx.Err()
	}
}

// fixture is a Server on a loopback port.
type fixture struct {
	*Server
	t        testing.TB
	listener net.Listener
	stop     context.CancelFunc
	stopped  chan struct{}
	output   lockedBuffer
}

func serve(t testing.TB, settings Settings, adjust ...func(*fixture)) *fixture {
	t.Helper()
	f := &fixture{t: t, stopped: make(chan struct{})}
	log := maillog.New(&f.output, "text")
	f.Server = NewServer(settings, log, Hooks{})
	f.timing.round, f.timing.linger, f.timing.acceptPause = 5*time.Millisecond, 10*time.Millisecond, time.Millisecond
	var err error
	f.listener, err = Listen(config.Milter{Listen: config.Socket{Network: "tcp", Address: "127.0.0.1:0"}})
	check(t, err)
	for _, change := range adjust {
		change(f)
	}

	var ctx context.Context
	ctx, f.stop = context.WithCancel(context.Background())
	go func() {
		defer close(f.stopped)
		f.Serve(ctx, f.listener)
	}()
	t.Cleanup(func() {
		f.stop()
		<-f.stopped
		log.Close()
		if connections, buffered := f.connections(), f.pool.inUse(); connections != 0 || buffered != 0 || len(f.pool.turns) != 0 {
			t.Errorf("left over: %d connections, %d bytes, %d turns", connections, buffered, len(f.pool.turns))
		}
	})
	return f
}

func (m *bufferPool) inUse() int64 {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.used
}

func (f *fixture) connections() int {
	sessions, _ := f.snapshot()
	return len(sessions)
}

func (f *fixture) dialOffering(offer gomilter.OptProtocol) *miltertest.MTA {
	f.t.Helper()
	mta, err := miltertest.Dial(f.listener.Addr().Network(), f.listener.Addr().String(), offer)
	check(f.t, err)
	f.t.Cleanup(func() { mta.Conn.Close() })
	return mta
}

func (f *fixture) dial() *miltertest.MTA {
	f.t.Helper()
	mta := f.dialOffering(miltertest.AllSteps)
	mta.Connect("192.0.2.7")
	return mta
}

// begin sends all of a message but its end, and waits until the server has it.
func (f *fixture) begin(message []byte) *miltertest.MTA {
	f.t.Helper()
	before := f.pool.inUse()
	mta := f.dial()
	mta.Begin(plainEnvelope)
	mta.Content(plainEnvelope.QueueID, message)
	mta.Flush()
	eventually(f.t, func() bool { return f.pool.inUse() == before+int64(len(message)) })
	return mta
}

func (f *fixture) send(mta *miltertest.MTA, message []byte) miltertest.Reply {
	f.t.Helper()
	reply, err := mta.Send(plainEnvelope, message)
	check(f.t, err)
	return reply
}

func (f *fixture) end(mta *miltertest.MTA) miltertest.Reply {
	f.t.Helper()
	reply, err := mta.End(nil)
	check(f.t, err)
	return reply
}

// endLater delivers the zero Reply if the connection fails.
func endLater(mta *miltertest.MTA) <-chan miltertest.Reply {
	result := make(chan miltertest.Reply, 1)
	go func() {
		reply, _ := mta.End(nil)
		result <- reply
	}()
	return result
}

func (f *fixture) awaitLog(text string) {
	f.t.Helper()
	eventually(f.t, func() bool { return strings.Contains(f.output.String(), text) })
}

// outcome sums a reply up as accept, hold, discard or the SMTP code.
func outcome(reply miltertest.Reply) string {
	switch {
	case reply.Action == gomilter.ActAccept && reply.Quarantine != "":
		return "hold"
	case reply.Action == gomilter.ActAccept:
		return "accept"
	case reply.Action == gomilter.ActDiscard:
		return "discard"
	case reply.Action == gomilter.ActReplyCode:
		return reply.Text[:len("550 5.7.1")]
	}
	return "no verdict"
}

const overloaded = "451 4.3.2"

func want(t testing.TB, reply miltertest.Reply, wanted string) {
	t.Helper()
	if got := outcome(reply); got != wanted {
		t.Fatalf("got %s, want %s: %+v", got, wanted, reply)
	}
}

func eventually(t testing.TB, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !done(); time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("timed out")
		}
	}
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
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
