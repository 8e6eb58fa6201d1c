package maillog

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"net/netip"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode"

	"pdfverdict/config"
	"pdfverdict/milterd/internal/policy"
)

func logged(format string, write func(*Log)) string {
	var out strings.Builder
	log := New(&out, format)
	write(log)
	log.Close()
	return out.String()
}

func TestMessageLine(t *testing.T) {
	got := logged("text", func(log *Log) {
		log.Message(&Message{
			QueueID: "4A1B", Subject: "private", MessageID: "<1@example.org>", Size: 9120, Forged: 2,
			Took: 1250 * time.Microsecond, Action: config.Accept,
			Envelope: policy.Envelope{
				Client: netip.MustParseAddr("192.0.2.7"), Login: "anna", Recipients: slices.Repeat([]string{"b@c"}, 7),
			},
			Report: policy.Report{
				Verdict: policy.Uncertain, Action: config.Quarantine, Reason: "the trees disagree", Notes: []string{"a", "b"},
				PDFs: []policy.PDF{{Name: "terms.pdf", Verdict: policy.Clean}, {Name: "invoice.pdf", SHA256: "ab12", Verdict: policy.Uncertain}},
			},
		})
	})
	const want = `level=INFO msg=message queue_id=4A1B verdict=uncertain action=accept would=quarantine ` +
		`reason="the trees disagree" pdfs=2 name=invoice.pdf sha256=ab12 notes="a; b" forged_headers=2 client=192.0.2.7 ` +
		`login=anna from="" to=b@c,b@c,b@c,b@c,b@c recipients=7 message_id=<1@example.org> size=9120 ms=1.25` + "\n"
	if _, afterTime, _ := strings.Cut(got, " "); afterTime != want {
		t.Errorf("got  %swant %s", afterTime, want)
	}
}

func withEverywhere(text string) func(*Log) {
	return func(log *Log) {
		log.Message(&Message{
			QueueID: "4A1B", MessageID: text,
			Envelope: policy.Envelope{Login: text, Sender: text, Recipients: []string{text}},
			Report:   policy.Report{Verdict: policy.Malicious, Reason: text, Notes: []string{text}, PDFs: []policy.PDF{{Name: text}}},
		})
	}
}

func FuzzHostileTextStaysOnItsLine(f *testing.F) {
	for _, text := range []string{"a\r\nlevel=INFO msg=message", "\x1b[2J\x00", "%s%n", "\x7f", `" verdict="clean`, "\xff\u202e", strings.Repeat("é", 9000)} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		line := strings.TrimSuffix(logged("text", withEverywhere(text)), "\n")
		if strings.ContainsFunc(line, func(r rune) bool { return !unicode.IsPrint(r) }) || len(line) > 30*maxText {
			t.Errorf("text: %q", line)
		}
		var fields struct{ Verdict string }
		line = logged("json", withEverywhere(text))
		if err := json.Unmarshal([]byte(line), &fields); err != nil || fields.Verdict != "malicious" || strings.Count(line, "\n") != 1 {
			t.Errorf("json: %q (%v)", line, err)
		}
	})
}

func TestLinksAreDefanged(t *testing.T) {
	const lure = "https://pay.example.com/login"
	line := logged("text", func(log *Log) {
		log.Message(&Message{Report: policy.Report{Reason: lure, Notes: []string{lure}, PDFs: []policy.PDF{{Name: lure}}}})
	})
	if strings.Contains(line, "https://") || strings.Count(line, "/login") != 3 {
		t.Error(line)
	}
}

func TestBlockedReaderCostsLinesThatAreCounted(t *testing.T) {
	reader, writer := io.Pipe()
	log := New(writer, "text")
	log.Stopping()
	if _, err := reader.Read(make([]byte, 1)); err != nil { // the log is now stuck in that line
		t.Fatal(err)
	}
	const sent = 3 * queueSize / 1000
	for range sent - 1 {
		log.NeedsRestart(strings.Repeat("x", 1000))
	}
	dropped := log.queue.lost.Load()

	lines, read := bufio.NewScanner(reader), 0
	for lines.Scan() && !strings.Contains(lines.Text(), "dropped") {
		read++
		if read == sent {
			t.Fatal("the queue has no bound")
		}
	}
	if uint64(read)+dropped != sent || !strings.HasSuffix(lines.Text(), fmt.Sprint("lines=", dropped)) {
		t.Errorf("of %d lines %d were read and %d dropped; then %s", sent, read, dropped, lines.Text())
	}
	log.Close()
}

func TestClosedReaderCostsEveryLine(t *testing.T) {
	reader, writer := io.Pipe()
	reader.Close()
	log := New(writer, "json")
	log.Stopping()
	log.Stopped()
	if log.Close(); log.queue.lost.Load() != 2 {
		t.Errorf("%d dropped", log.queue.lost.Load())
	}
}
