//go:build e2e

package e2e

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/klauspost/compress/zlib"

	"pdfverdict/features/pdftest"
	"pdfverdict/milterd/e2e/rig"
	"pdfverdict/mime/mimetest"
)

func deflatedSpaces(megabytes int) []byte {
	var packed bytes.Buffer
	packer, _ := zlib.NewWriterLevel(&packed, zlib.BestSpeed)
	spaces := bytes.Repeat([]byte(" "), 1<<20)
	for range megabytes {
		packer.Write(spaces) //nolint:errcheck // a bytes.Buffer takes everything
	}
	packer.Close()
	return packed.Bytes()
}

// inflating returns a PDF with object streams, which cannot be left unopened.
func inflating(streams, megabytesEach int) []byte {
	document, packed := pdftest.New(), deflatedSpaces(megabytesEach)
	for range streams {
		document.AddStream("/Type /ObjStm /N 1 /First 4 /Filter /FlateDecode", packed)
	}
	return document.Bytes()
}

func nested(levels int, inner []byte, wrap func(level int, inner []byte) []byte) []byte {
	for level := range levels {
		inner = wrap(level, inner)
	}
	return inner
}

func bombs() map[string]rig.Mail {
	attached := func(name string, data []byte) rig.Mail {
		return rig.NewMail(mimetest.Message("Files", "See attached.", mimetest.File{Name: name, Data: data}))
	}
	invoice := mimetest.PDF("invoice.pdf", pdftest.Ordinary())
	chain := pdftest.New()
	chain.Catalog("/OpenAction %v", chain.Next())
	for range 10_000 {
		chain.Add("%v", chain.Next()+1)
	}
	return map[string]rig.Mail{
		"one large stream":   pdfMail(inflating(1, 1024)),
		"many small streams": pdfMail(inflating(500, 4)),
		"zip":                attached("a.zip", mimetest.Zip(mimetest.PDF("a.pdf", append(pdftest.Ordinary(), make([]byte, 300<<20)...)))),
		"zeros in a zip":     attached("a.zip", mimetest.Zip(mimetest.File{Name: "a.log", Data: make([]byte, 1100<<20)})),
		"zeros in a gzip":    attached("a.gz", bytes.Repeat(mimetest.Gzip(make([]byte, 1<<20)), 8000)),
		"false 7z header":    attached("a.7z", mimetest.SevenZipWithHeader([]byte("\x01\x05\xf0\xff\xff\xff\x0f\x00\x00"), true)),
		"nested arrays":      pdfMail(pdftest.New().OnOpen("%s", strings.Repeat("[\n", 200_000)+strings.Repeat("]\n", 200_000)).Bytes()),
		"nested references":  pdfMail(chain.Bytes()),
		"nested archives": attached("a.zip", nested(200, mimetest.Zip(invoice), func(_ int, inner []byte) []byte {
			return mimetest.StoredZip(mimetest.File{Name: "a.zip", Data: inner})
		})),
		// The MTAs would refuse this nest themselves if they could see it.
		"nested parts": attached("a.eml", mimetest.Envelop("Deep", nested(2000, mimetest.Attachment(invoice), func(level int, inner []byte) []byte {
			return fmt.Appendf(nil, "Content-Type: multipart/mixed; boundary=b%[1]dx\r\n\r\n--b%[1]dx\r\n%[2]s\r\n--b%[1]dx--\r\n", level, inner)
		}))),
	}
}

// The bound is on CPU time, which a busy machine does not stretch.
func TestBombsAreHeldQuicklyInLittleMemory(t *testing.T) {
	bombs := sync.OnceValue(bombs)
	forEachMTA(t, "", func(t *testing.T, daemon *rig.Daemon, mta *rig.MTA) {
		daemon.AwaitIdle() // it tries tesseract after its start
		for name, bomb := range bombs() {
			var id string
			before := daemon.CPU()
			memory := rig.Peak(daemon.Memory, func() { id = mta.Accept(bomb) })
			spent := daemon.CPU() - before
			if !mta.IsHeld(id) || spent > rig.OnThisMachine(2*time.Second) || memory > 512e6 {
				t.Errorf("%s took %s and %d MB: %s", name, spent, memory/1e6, daemon.AwaitLog("queue_id="+id))
			}
			wantVerdict(t, mta.Deliver(cleanMail()), "clean")
		}
	})
}

func TestOverrunRetriedFiveTimesLeavesTheCPUIdle(t *testing.T) {
	const settings = "limits.scan_time = '100ms'\nlimits.decoded_bytes = '64 GiB'\nactions.unscanned = 'tempfail'"
	var files []mimetest.File
	pdf := inflating(2, 16)
	for i := range 100 { // 3 GB to inflate, which takes seconds
		files = append(files, mimetest.PDF("a.pdf", fmt.Appendf(slices.Clone(pdf), "%%%d\n", i)))
	}
	slow := rig.NewMail(mimetest.Message("Slow", "", files...))

	forEachMTA(t, settings, func(t *testing.T, daemon *rig.Daemon, mta *rig.MTA) {
		const tries = 6
		daemon.AwaitIdle() // it tries tesseract after its start
		before := daemon.CPU()
		for range tries {
			wantRefused(t, mta.Send(slow), 451, "could not be checked")
		}
		daemon.AwaitIdle()
		if spent := daemon.CPU() - before; spent > tries*400*time.Millisecond {
			t.Errorf("the work went on for %s", spent)
		}
		daemon.Await("the log", func() bool { return len(daemon.Output.Lines("action=tempfail")) == tries })
		if overruns := daemon.Output.Lines(`reason="reading took more than limits.scan_time`); len(overruns) != tries {
			t.Errorf("%d overruns", len(overruns))
		}
	})
}

// The script comes last, so only a reading of the whole finds it.
func TestLargeMailIsJudgedInFull(t *testing.T) {
	forEachMTA(t, "", func(t *testing.T, daemon *rig.Daemon, mta *rig.MTA) {
		book := pdftest.New()
		for range 5000 {
			book.AddPage().Draw("BT /F1 12 Tf (Page) Tj ET")
		}
		mta.Sink.DropBodies.Store(true)
		for _, document := range []*pdftest.Document{book, withScan(pdftest.New(), 38e6)} { // 52 MB in base64
			pdf := mimetest.PDF("large.pdf", document.Bytes())
			wantVerdict(t, mta.Deliver(rig.NewMail(mimetest.Message("Large", "", pdf))), "clean")
			id := mta.Hold(rig.NewMail(mimetest.Message("Large", "", pdf, mimetest.PDF("last.pdf", pdftest.PackedScript()))))
			wantLogged(t, daemon, id, "verdict=malicious")
		}
	})
}

func TestMailPastTheSizeLimitIsHeld(t *testing.T) {
	forEachMTA(t, "limits.message_size = '100 KiB'", func(t *testing.T, daemon *rig.Daemon, mta *rig.MTA) {
		mail := pdfMail(withScan(pdftest.New(), 200_000).Bytes(), forgeries...)
		id := mta.Hold(mail)
		wantLogged(t, daemon, id, "limits.message_size")
		mta.Release(id)
		wantVerdict(t, mta.Sink.Await(mail.ID), "unscanned")
	})
}

// A delayed acknowledgement stalls every message, and a busy machine only some,
// so one quick message is proof enough.
func TestNoStallOnDelayedAcknowledgements(t *testing.T) {
	forEachMTA(t, "", func(t *testing.T, _ *rig.Daemon, mta *rig.MTA) {
		rig.Eventually(t, "a message that takes less than 40 ms", func() bool {
			began := time.Now()
			mta.Accept(textMail())
			return time.Since(began) < 40*time.Millisecond
		})
	})
}
