//go:build bench

package bench

import (
	"bytes"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"regexp"
	"slices"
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

// loadMail returns text, PDFs by size, and then pictures. No two messages are the same.
func loadMail(t *testing.T) []kind {
	if *pdfFolder == "" {
		t.Fatal("name a folder of PDFs with -pdfs")
	}
	text := kind{name: "5 KB of text"}
	for range 2 * *perKind {
		text.messages = append(text.messages, dressed(mimetest.Envelop("Minutes", mimetest.Part("Content-Type: text/plain", prose(4200)))))
	}
	pdfs := readPDFs(t, *pdfFolder)
	manuals := pdfs
	if *manualFolder != "" {
		manuals = readPDFs(t, *manualFolder)
	}
	return []kind{
		text,
		kindOf("PDF under 500 KB", pdfs, sized(1, 500e3)),
		kindOf("PDF of 500 KB or more", pdfs, sized(500e3, math.MaxInt)),
		kindOf("PDF of 2 to 7 MB", manuals, sized(2e6, 7e6)),
		kindOf("one-page picture", pdfs, func(p pdf) bool { return p.isPicture }),
	}
}

type pdf struct {
	data      []byte
	isPicture bool
}

func sized(from, below int) func(pdf) bool {
	return func(p pdf) bool { return !p.isPicture && from <= len(p.data) && len(p.data) < below }
}

func kindOf(name string, pdfs []pdf, belongs func(pdf) bool) kind {
	k := kind{name: name}
	chosen := slices.DeleteFunc(slices.Clone(pdfs), func(p pdf) bool { return !belongs(p) })
	for _, p := range evenly(chosen, *perKind) {
		k.messages = append(k.messages, withPDF(p.data))
	}
	return k
}

// evenly takes up to most items, spread over the whole list.
func evenly[T any](all []T, most int) []T {
	some := make([]T, min(len(all), most))
	for i := range some {
		some[i] = all[i*len(all)/len(some)]
	}
	return some
}

func readPDFs(t *testing.T, folder string) (pdfs []pdf) {
	_, err := exec.LookPath("pdftotext")
	rig.Check(t, err)
	for _, path := range rig.PDFsIn(t, folder) {
		data, err := os.ReadFile(path)
		rig.Check(t, err)
		pdfs = append(pdfs, pdf{data, isPicture(path, data)})
	}
	return pdfs
}

var imageObject = regexp.MustCompile(`/Subtype\s*/Image\b`)

// isPicture reports whether a file has an image, and poppler finds one page with
// at most 25 words in it, as page.IsPicture does. Such a file can only be read by OCR.
func isPicture(path string, data []byte) bool {
	if !imageObject.Match(data) {
		return false
	}
	text, err := exec.Command("pdftotext", "-q", "-l", "2", path, "-").Output()
	return err == nil && bytes.Count(text, []byte("\f")) == 1 && len(bytes.Fields(text)) <= 25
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
