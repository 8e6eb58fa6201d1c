//go:build bench

package bench

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"pdfverdict/milterd/e2e/rig"
	"pdfverdict/mime/mimetest"
)

// kind is one row of the results.
type kind struct {
	name     string
	messages [][]byte
}

// loadMail returns text, then PDFs by size. No two messages are the same.
func loadMail(t *testing.T) []kind {
	if *pdfFolder == "" {
		t.Fatal("name a folder of PDFs with -pdfs")
	}
	text := kind{name: "5 KB of text"}
	for range 2 * *perKind {
		text.messages = append(text.messages, dressed(mimetest.Envelop("Minutes", mimetest.Part("Content-Type: text/plain", prose(4200)))))
	}
	return []kind{
		text,
		pdfKind(t, "PDF under 500 KB", *pdfFolder, 1, 500e3),
		pdfKind(t, "PDF of 500 KB or more", *pdfFolder, 500e3, math.MaxInt64),
		pdfKind(t, "PDF of 2 to 7 MB", cmp.Or(*manualFolder, *pdfFolder), 2e6, 7e6),
	}
}

// pdfKind takes files evenly from the whole folder.
func pdfKind(t *testing.T, name, folder string, from, below int64) kind {
	var paths []string
	for _, path := range rig.PDFsIn(t, folder) {
		info, err := os.Stat(path)
		if rig.Check(t, err); from <= info.Size() && info.Size() < below {
			paths = append(paths, path)
		}
	}
	k, count := kind{name: name}, min(len(paths), *perKind)
	for i := range count {
		pdf, err := os.ReadFile(paths[i*len(paths)/count])
		rig.Check(t, err)
		k.messages = append(k.messages, withPDF(pdf))
	}
	return k
}

func withPDF(pdf []byte) []byte {
	return dressed(mimetest.Message("Document", string(prose(300)), mimetest.PDF("document.pdf", pdf)))
}

// dressed adds the headers that mail has after a hop or two.
func dressed(message []byte) []byte {
	const received = "Received: from relay%d.example.org (relay.example.org [192.0.2.7])\r\n" +
		"\tby mail.example.org (Postfix) with ESMTPS id %X;\r\n\tMon, 5 Jan 2026 09:00:00 +0000"
	return rig.NewMail(message,
		fmt.Sprintf(received, 1, rand.Uint32()), fmt.Sprintf(received, 2, rand.Uint32()),
		"User-Agent: Bench/1.0", "Content-Language: en-GB").Data
}

func prose(size int) (text []byte) {
	words := strings.Fields("the of and a to in we meeting order please thanks report next week team will send " +
		"your our schedule budget review delivery question about before after project update call office")
	for line := 0; len(text) < size; {
		text = append(text, words[rand.N(len(words))]...)
		if len(text)-line > 64 {
			text = append(text, "\r\n"...)
			line = len(text)
		} else {
			text = append(text, ' ')
		}
	}
	return text
}
