package clamd

import (
	"bufio"
	"context"
	"errors"
	"io"
	"net"
	"strings"
	"syscall"
	"testing"
	"time"

	"pdfverdict/config"
	"pdfverdict/milterd/internal/clamd/clamdtest"
	"pdfverdict/milterd/internal/intake"
	"pdfverdict/milterd/internal/intake/intaketest"
	"pdfverdict/milterd/internal/maillog"
	"pdfverdict/milterd/internal/policy"
	"pdfverdict/milterd/internal/scan"
)

// byContent finds "bad" malicious, and has trouble with "trouble".
func byContent(_ context.Context, input scan.Input, _ policy.Envelope) (policy.Report, error) {
	switch string(input.Data) {
	case "bad":
		report := intaketest.Report(policy.Malicious, config.Quarantine)
		report.Cause = policy.Cause{Verdict: policy.Malicious, ID: "launch"}
		return report, nil
	case "trouble":
		return policy.Report{}, errors.New("a worker was lost")
	}
	return intaketest.Report(policy.Clean, config.Accept), nil
}

var good, bad, trouble = clamdtest.Stream([]byte("good")), clamdtest.Stream([]byte("bad")), clamdtest.Stream([]byte("trouble"))

func start(t *testing.T, settings intake.Settings) *intaketest.Server {
	server := intaketest.New(t, settings)
	server.Hooks.Held = func(context.Context, *maillog.Message) error {
		t.Error("a case was recorded, but nothing is held")
		return nil
	}
	server.Start(Protocol("1.2.3"))
	return server
}

func wantReply(t *testing.T, server *intaketest.Server, request, want string) {
	t.Helper()
	if got, err := clamdtest.Ask(server.Listener.Addr().String(), request); got != want || err != nil {
		t.Errorf("%.80q: got %q and %v, want %q", request, got, err, want)
	}
}

func wantFailure(t *testing.T, server *intaketest.Server, request string) {
	t.Helper()
	if got, err := clamdtest.Ask(server.Listener.Addr().String(), request); got != "" || err == nil {
		t.Errorf("%.80q: got %q and %v, want a broken connection", request, got, err)
	}
}

func dial(t *testing.T, server *intaketest.Server, request string) net.Conn {
	t.Helper()
	conn, err := net.Dial("tcp", server.Listener.Addr().String())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { conn.Close() })
	if _, err := io.WriteString(conn, request); err != nil {
		t.Fatal(err)
	}
	return conn
}

func TestCommands(t *testing.T) {
	server := start(t, intaketest.Settings(byContent))
	for request, want := range map[string]string{
		"":                   "",
		"zPING\x00":          "PONG\x00",
		"nPING\n":            "PONG\n",
		"PING\r\n":           "PONG\n",
		"nVERSION\n":         "pdfverdict 1.2.3\n",
		"SCAN /etc/passwd\n": "UNKNOWN COMMAND\n",
		"zCONTSCAN /\x00":    "UNKNOWN COMMAND\x00",
		"zEND\x00":           "UNKNOWN COMMAND\x00",

		good:                  "stream: OK\x00",
		bad:                   "stream: PDFVerdict.Malicious.launch FOUND\x00",
		clamdtest.Stream(nil): "stream: OK\x00",
		"nINSTREAM\n" + string(clamdtest.Chunks([]byte("bad"), 1)): "stream: PDFVerdict.Malicious.launch FOUND\n",

		"zIDSESSION\x00" + good + "zPING\x00" + bad + "zEND\x00": "1: stream: OK\x002: PONG\x003: stream: PDFVerdict.Malicious.launch FOUND\x00",
		"nIDSESSION\n" + good:      "1: stream: OK\x00",
		"nIDSESSION\nnIDSESSION\n": "1: UNKNOWN COMMAND\n",
	} {
		wantReply(t, server, request, want)
	}
	server.AwaitLog("have it send the content, not a path")
}

func TestOurTroubleIsNeverAnAnswer(t *testing.T) {
	server := start(t, intaketest.Settings(byContent))
	wantFailure(t, server, trouble)
	server.AwaitLog(`action=tempfail reason="a worker was lost"`)
	wantReply(t, server, "zIDSESSION\x00"+trouble+good+"zEND\x00",
		"1: stream: The attachment filter is unavailable. ERROR\x002: stream: OK\x00")
}

func TestACutOffStreamGetsNoVerdict(t *testing.T) {
	server := start(t, intaketest.Settings(byContent))
	for size := len("zINSTREAM\x00"); size < len(good); size++ {
		wantFailure(t, server, good[:size])
	}
	wantFailure(t, server, "zINSTREAM\x00\xff\xff\xff\xffless than 4 GiB")
	server.AwaitLog(errCutOff.Error())
	if log := server.Output.String(); strings.Contains(log, "msg=message") {
		t.Errorf("a piece was judged:\n%s", log)
	}
}

func TestAStalledStreamEndsInAnError(t *testing.T) {
	settings := intaketest.Settings(byContent)
	server := start(t, settings)
	stalled := dial(t, server, good[:len(good)-1])
	intaketest.Eventually(t, func() bool { return server.Load().Bytes > 0 })
	settings.Limits.IdleTime = config.Duration(time.Millisecond)
	server.Reconfigure(settings)
	if reply, err := io.ReadAll(stalled); !errors.Is(err, syscall.ECONNRESET) {
		t.Errorf("got %q and %v", reply, err)
	}
}

func TestOverloadIsAFailure(t *testing.T) {
	settings := intaketest.Settings(byContent)
	settings.Limits.Connections = 1
	server := start(t, settings)
	uploading := dial(t, server, good[:len(good)-1])
	intaketest.Eventually(t, func() bool { return server.Load().Bytes > 0 })
	wantFailure(t, server, good)
	server.AwaitLog("limits.connections")

	uploading.Close()
	intaketest.Eventually(t, func() bool { return server.Load().Connections == 0 })
	wantReply(t, server, good, "stream: OK\x00")

	settings.Limits.BufferedBytes = 3
	server.Reconfigure(settings)
	wantFailure(t, server, good)
	server.AwaitLog("limits.buffered_bytes")
}

func TestMonitorOnlyAcceptsEverything(t *testing.T) {
	settings := intaketest.Settings(byContent)
	settings.MonitorOnly = true
	server := start(t, settings)
	wantReply(t, server, bad, "stream: OK\x00")
	wantReply(t, server, trouble, "stream: OK\x00")
	server.AwaitLog("verdict=malicious action=accept would=quarantine")
}

func TestAStopFinishesTheScanAndBreaksAnIdleSession(t *testing.T) {
	gate := intaketest.NewGate()
	server := start(t, intaketest.Settings(gate.Judge))
	idle := bufio.NewReader(dial(t, server, "zIDSESSION\x00zPING\x00"))
	if _, err := idle.ReadString(0); err != nil {
		t.Fatal(err)
	}
	scanning := dial(t, server, good)
	<-gate.Entered
	server.Stop()
	if _, err := idle.ReadByte(); !errors.Is(err, syscall.ECONNRESET) {
		t.Errorf("the session ended with %v", err)
	}
	close(gate.Opened)
	if reply, err := io.ReadAll(scanning); string(reply) != "stream: OK\x00" {
		t.Errorf("got %q and %v", reply, err)
	}
}

func TestASignatureHoldsOnlyAPlainID(t *testing.T) {
	for _, id := range []string{"", "x FOUND\x002: stream: OK", "launch\n", strings.Repeat("a", 100)} {
		if got := signature(policy.Cause{Verdict: policy.Uncertain, ID: id}); got != "PDFVerdict.Uncertain.other" {
			t.Errorf("%q gives %q", id, got)
		}
	}
}

// FuzzRequests checks that a request which parses is exactly the bytes that were read.
func FuzzRequests(f *testing.F) {
	for _, seed := range []string{good, "nPING\n", "PING\r\n", "zIDSESSION\x00" + bad + "zEND\x00", strings.Repeat("z", maxCommand+1)} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, request string) {
		in := bufio.NewReader(strings.NewReader(request))
		command, err := readCommand(in)
		if err != nil {
			return
		}
		line, rest, _ := strings.Cut(request, string(command.end))
		if len(line) >= maxCommand || !strings.Contains(line, command.name) || len(line) > len(command.name)+len("n\r") {
			t.Fatalf("%q gives %+v", line, command)
		}
		taken := 0
		err = readChunks(in, func(size int) error {
			if taken += size; size < 1 || size > maxPiece {
				t.Fatalf("a piece of %d bytes", size)
			}
			_, err := in.Discard(size)
			return err
		})
		left, _ := io.ReadAll(in)
		if stream := rest[:len(rest)-len(left)]; err == nil && (!strings.HasSuffix(stream, "\x00\x00\x00\x00") || (len(stream)-taken)%4 != 0) {
			t.Fatalf("%q passed for a whole stream", stream)
		}
	})
}
