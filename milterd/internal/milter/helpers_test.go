package milter

import (
	"bytes"
	"testing"

	gomilter "github.com/emersion/go-milter"

	"pdfverdict/milterd/internal/intake"
	"pdfverdict/milterd/internal/intake/intaketest"
	"pdfverdict/milterd/internal/milter/miltertest"
)

var (
	plainEnvelope = miltertest.Envelope{QueueID: "4A1B", Sender: "a@example.org", Recipients: []string{"b@example.com"}}
	plainMessage  = []byte("Subject: hello\r\n\r\ntext\r\n")
)

func messageOfSize(size int) []byte {
	head := []byte("Subject: large\r\n\r\n")
	return append(head, bytes.Repeat([]byte("0123456"), size/7+1)[:size-len(head)]...)
}

// fixture is a server that speaks milter.
type fixture struct {
	*intaketest.Server
	t testing.TB
}

func serve(t testing.TB, settings intake.Settings, adjust ...func(*fixture)) *fixture {
	t.Helper()
	f := &fixture{intaketest.New(t, settings), t}
	for _, change := range adjust {
		change(f)
	}
	f.Start(Protocol)
	return f
}

func (f *fixture) dialOffering(offer gomilter.OptProtocol) *miltertest.MTA {
	f.t.Helper()
	mta, err := miltertest.Dial(f.Listener.Addr().Network(), f.Listener.Addr().String(), offer)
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
	before := f.Load().Bytes
	mta := f.dial()
	mta.Begin(plainEnvelope)
	mta.Content(plainEnvelope.QueueID, message)
	mta.Flush()
	intaketest.Eventually(f.t, func() bool { return f.Load().Bytes == before+int64(len(message)) })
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

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
