//go:build corpus

package scan

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// BenchmarkOrdinaryMail is a worker's share of the daemon's work.
func BenchmarkOrdinaryMail(b *testing.B) {
	paths, _ := filepath.Glob(filepath.Join(os.Getenv("PDFVERDICT_DATA"), "pdf", "*", "*"))
	if len(paths) == 0 {
		b.Fatal("no PDFs: set PDFVERDICT_DATA to the data folder")
	}
	text := strings.Repeat("Please find the document for your order of last week attached, and call our office about any question.\n", 3)
	var messages []Input
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			b.Fatal(err)
		}
		messages = append(messages, mail(text, named("document.pdf", data)))
	}
	s := New(defaults)
	for b.Loop() {
		for _, message := range messages {
			s.Scan(message)
		}
	}
	b.ReportMetric(float64(b.Elapsed().Microseconds())/float64(b.N*len(messages)), "µs/message")
}
