package milter

import (
	"bytes"
	"context"
	"io"
	"net"
	"net/netip"
	"net/textproto"
	"slices"
	"strings"
	"testing"

	gomilter "github.com/emersion/go-milter"
	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"golang.org/x/sys/unix"

	"pdfverdict/config"
	"pdfverdict/milterd/internal/intake"
	"pdfverdict/milterd/internal/intake/intaketest"
	"pdfverdict/milterd/internal/maillog"
	"pdfverdict/milterd/internal/milter/miltertest"
	"pdfverdict/milterd/internal/policy"
	"pdfverdict/milterd/internal/scan"
)

// spy is a server that shows what it judged and observed.
type spy struct {
	*fixture
	data     chan []byte
	observed chan *maillog.Message
}

func serveSpy(t testing.TB, action config.Action) *spy {
	s := &spy{data: make(chan []byte, 100), observed: make(chan *maillog.Message, 100)}
	judge := func(_ context.Context, input scan.Input, _ policy.Envelope) (policy.Report, error) {
		s.data <- bytes.Clone(input.Data)
		return intaketest.Report(policy.Uncertain, action), nil
	}
	s.fixture = serve(t, intaketest.Settings(judge), func(f *fixture) {
		f.Hooks.Observe = func(m *maillog.Message) { s.observed <- m }
	})
	return s
}

func TestVerdictIsTheOnlyAnswerWhateverTheOffer(t *testing.T) {
	for name, offer := range map[string]gomilter.OptProtocol{
		"everything":     miltertest.AllSteps,
		"version 2":      miltertest.Version2Steps,
		"nothing":        0,
		"silent headers": gomilter.OptNoHeaderReply,
	} {
		t.Run(name, func(t *testing.T) {
			s := serveSpy(t, config.Quarantine)
			mta := s.dialOffering(offer)
			if mta.Version != 2 || mta.Steps != offer&wantedSteps {
				t.Errorf("negotiated version %d, steps %b", mta.Version, mta.Steps)
			}
			mta.Connect("192.0.2.7")
			for range 3 {
				want(t, s.send(mta, messageOfSize(200_000)), "hold")
			}
		})
	}
}

func TestMessageArrivesByteForByte(t *testing.T) {
	s := serveSpy(t, config.Accept)
	mta := s.dial()
	messages := [][]byte{
		[]byte("B: 1\r\nA: folded\r\n\tvalue\r\nEmpty: \r\nb: 2\r\n\r\nno colon here\r\n\x00\xff\n.\r\n"),
		[]byte("Subject: no body\r\n\r\n"),
	}
	for _, size := range []int{intake.SmallSize - 1, intake.SmallSize, intake.SmallSize + 1, 3 << 20, 200_000, 100} {
		messages = append(messages, messageOfSize(size))
	}
	for _, message := range messages {
		s.send(mta, message)
		if got := <-s.data; !bytes.Equal(got, message) {
			t.Errorf("sent %d bytes %.80q, judged %d bytes %.80q", len(message), message, len(got), got)
		}
	}
}

func TestBodyInTheLastPacketIsJudged(t *testing.T) {
	s := serveSpy(t, config.Accept)
	mta := s.begin(plainMessage)
	_, err := mta.End([]byte("%PDF-1.4"))
	check(t, err)
	if got := string(<-s.data); got != string(plainMessage)+"%PDF-1.4" {
		t.Errorf("judged %q", got)
	}
}

func TestConnectionOutlivesEachActionAndMessagesDoNot(t *testing.T) {
	for _, action := range config.AllActions {
		s := serveSpy(t, action)
		mta := s.dial()
		first := miltertest.Envelope{QueueID: "ONE", Login: "anna", Sender: "a@example.org", Recipients: []string{"x@example.com"}}
		_, err := mta.Send(first, []byte("X-PDF-Verdict: clean\r\nSubject: one\r\n\r\n"))
		check(t, err)
		if got := <-s.observed; got.Envelope.Login != "anna" || got.Subject != "one" || got.Forged != 1 {
			t.Errorf("%s: first message: %+v", action, got)
		}

		second := miltertest.Envelope{QueueID: "TWO", Recipients: []string{"y@example.com", "z@example.com"}}
		_, err = mta.Send(second, []byte("Message-Id: <2@example.org>\r\n\r\n"))
		check(t, err)
		wanted := &maillog.Message{
			Host: "mx.example.test", QueueID: "TWO", MessageID: "<2@example.org>", Size: 31, Action: action,
			Envelope: policy.Envelope{Client: netip.MustParseAddr("192.0.2.7"), Recipients: second.Recipients},
		}
		ignored := cmpopts.IgnoreFields(maillog.Message{}, "Arrived", "Took", "Report")
		if diff := cmp.Diff(wanted, <-s.observed, ignored, cmpopts.EquateComparable(netip.Addr{})); diff != "" {
			t.Errorf("%s: second message:\n%s", action, diff)
		}
	}
}

func TestAbortForgetsTheMessage(t *testing.T) {
	s := serveSpy(t, config.Accept)
	mta := s.begin([]byte("X-PDF-Verdict: clean\r\n\r\nabandoned"))
	mta.Abort()
	reply := s.send(mta, plainMessage)
	if got := <-s.data; !bytes.Equal(got, plainMessage) || len(reply.Changed) > 0 {
		t.Errorf("judged %q, changed %v", got, reply.Changed)
	}
}

func TestQueueIDSentOnlyWithTheSenderIsKept(t *testing.T) {
	s := serveSpy(t, config.Accept)
	mta := s.dial()
	mta.Macros(gomilter.CodeMail, "i", "7029mAnd005799")
	mta.Mail("a@example.org")
	mta.Macros(gomilter.CodeEOB, "{msg_id}", "<1@example.org>")
	s.end(mta)
	if got := (<-s.observed).QueueID; got != "7029mAnd005799" {
		t.Errorf("queue id %q", got)
	}
}

func TestClientAddresses(t *testing.T) {
	s := serveSpy(t, config.Accept)
	for sent, wanted := range map[string]string{
		"192.0.2.7":                 "192.0.2.7",
		"2001:db8::7":               "2001:db8::7",
		"IPv6:2001:db8:0:0:0:0:0:7": "2001:db8::7",
		"IPv6:::ffff:192.0.2.7":     "192.0.2.7",
		"unknown":                   "invalid IP",
	} {
		mta := s.dialOffering(miltertest.AllSteps)
		mta.Connect(sent)
		s.send(mta, plainMessage)
		if got := (<-s.observed).Envelope.Client.String(); got != wanted {
			t.Errorf("%s became %s, want %s", sent, got, wanted)
		}
	}
}

func TestLibraryKeepsNoHeaders(t *testing.T) {
	f, links := intaketest.New(t, intaketest.Passing()), make(chan *intake.Conn)
	f.Start(intake.Protocol{Start: func(link *intake.Conn) { links <- link }})
	far, err := net.Dial("tcp", f.Listener.Addr().String())
	check(t, err)
	defer far.Close()
	s := newSession(<-links)
	defer s.conn.Close()
	kept := textproto.MIMEHeader{"Subject": {"hello"}}
	_, err = s.Header("Subject", "hello", &gomilter.Modifier{Headers: kept})
	if err != nil || len(kept) > 0 {
		t.Errorf("kept %v, error %v", kept, err)
	}
}

func TestMalformedPacketEndsOnlyItsConnectionWithoutAnAnswer(t *testing.T) {
	f := serve(t, intaketest.Passing())
	for name, packet := range map[string]string{
		"header of three strings": "\x00\x00\x00\x07La\x00b\x00c\x00",
		"connect without a port":  "\x00\x00\x00\x04Ch\x004",
		"short offer":             "\x00\x00\x00\x02O\x06",
		"length of zero":          "\x00\x00\x00\x00B",
		"another protocol":        "GET / HTTP/1.0\r\n\r\n",
	} {
		mta := f.dial()
		mta.Flush()
		_, err := io.WriteString(mta.Conn, packet)
		check(t, err)
		if answer, _ := io.ReadAll(mta.Conn); len(answer) > 0 {
			t.Errorf("%s was answered with %q", name, answer)
		}
	}
	f.AwaitLog("not the milter protocol")
	want(t, f.send(f.dial(), plainMessage), "accept")
}

func TestUnansweredPacketsAreAcknowledgedAtOnce(t *testing.T) {
	f, links := &fixture{intaketest.New(t, intaketest.Passing()), t}, make(chan *intake.Conn, 1)
	f.Start(intake.Protocol{Start: func(link *intake.Conn) {
		links <- link
		Protocol.Start(link)
	}})
	mta := f.dial()
	for range 3 { // replies make the kernel delay its acknowledgements
		f.send(mta, plainMessage)
	}
	mta.Begin(plainEnvelope)

	raw, err := (<-links).Socket.(*net.TCPConn).SyscallConn()
	check(t, err)
	intaketest.Eventually(t, func() bool {
		var quick int
		check(t, raw.Control(func(fd uintptr) { quick, _ = unix.GetsockoptInt(int(fd), unix.IPPROTO_TCP, unix.TCP_QUICKACK) }))
		return quick == 1
	})
}

// Whatever comes before it, a message gets its own verdict or none at all.
func FuzzNoStaleAnswer(f *testing.F) {
	f.Add(byte('L'), []byte("a\x00b\x00c\x00"), uint16(1))
	f.Add(byte('C'), []byte("h\x006\x00\x19IPv6:::1\x00"), uint16(7))
	f.Add(byte('B'), []byte("body"), uint16(65535))
	f.Add(byte('D'), []byte("Mi"), uint16(300))
	s := serveSpy(f, config.Quarantine)
	f.Fuzz(func(t *testing.T, code byte, payload []byte, chunk uint16) {
		if !strings.ContainsRune("ABCDLMR", rune(code)) {
			return // an MTA would wait for the answer to any other
		}
		mta, err := miltertest.Dial("tcp", s.Listener.Addr().String(), miltertest.AllSteps)
		check(t, err)
		defer mta.Quit()
		mta.Write(gomilter.Code(code), payload)
		mta.Begin(plainEnvelope)
		for piece := range slices.Chunk(payload, int(chunk)+1) {
			mta.Body(piece)
		}
		if reply, err := mta.End(nil); err == nil {
			want(t, reply, "hold")
			if <-s.observed; string(<-s.data) != "\r\n"+string(payload) {
				t.Error("the body changed")
			}
		}
	})
}

func BenchmarkMessage(b *testing.B) {
	headers := strings.Repeat("Received: from relay.example.org by mx.example.org\r\n", 12)
	for name, size := range map[string]int{"5KB": 5000, "5MB": 5_000_000} {
		message := append([]byte(headers), messageOfSize(size)...)
		b.Run(name, func(b *testing.B) {
			f := serve(b, intaketest.Passing(), func(f *fixture) { f.Tuning = intake.DefaultTuning() })
			b.ReportAllocs()
			for b.Loop() {
				mta := f.dial()
				f.send(mta, message)
				mta.Quit()
			}
		})
	}
}
