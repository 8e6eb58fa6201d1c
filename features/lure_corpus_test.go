//go:build corpus

package features

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"pdfverdict/features/finding"
	"pdfverdict/features/letter"
	"pdfverdict/features/link"
	"pdfverdict/features/page"
	"pdfverdict/features/qr"
	"pdfverdict/features/raw"
	"pdfverdict/features/reader"
)

func eachOrdinaryPDF(t testing.TB, source string, visit func(path string, data []byte)) {
	t.Helper()
	paths, _ := filepath.Glob(filepath.Join(os.Getenv("PDFVERDICT_DATA"), "pdf", source, "*"))
	if len(paths) == 0 {
		t.Fatal("no PDFs: set PDFVERDICT_DATA to the data folder")
	}
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		visit(path, data)
	}
}

func openForLures(data []byte) *reader.File {
	return reader.Open(data, raw.Pass(data), reader.Options{Budget: &allowance{1 << 28}, MaxObjects: 1 << 20, MaxNesting: 64})
}

func TestOrdinaryLinksAreNotSuspicious(t *testing.T) {
	files, linking, noted := 0, 0, 0
	eachOrdinaryPDF(t, "*", func(path string, data []byte) {
		document := readForRecipient(data)
		found := linkFindings(document)
		for _, f := range found {
			if t.Logf("%s: %+v", path, f); f.Severity != finding.Note {
				t.Errorf("%s raises %s", path, f.ID)
			}
		}
		files, linking, noted = files+1, linking+min(len(document.Links), 1), noted+min(len(found), 1)
	})
	t.Logf("of %d files, %d have links and %d a link note", files, linking, noted)
}

func TestSwissBillsAreDecoded(t *testing.T) {
	decoded := 0
	eachOrdinaryPDF(t, "sprain+php-swiss-qr-bill", func(path string, data []byte) {
		doc := page.Read(openForLures(data), page.Options{Budget: &allowance{1 << 28}})
		if !doc.Short() {
			return // the standard that the bills follow
		}
		codes := qr.Find(doc)
		if len(codes) == 0 || !strings.HasPrefix(codes[0].Text, "SPC") || link.InText(codes[0].Text) != nil {
			t.Errorf("%s: found %+v", path, codes)
		}
		decoded += len(codes)
	})
	t.Logf("%d codes", decoded)
}

// BenchmarkLures reports what links and QR codes add to Read. Each file counts
// with its fastest run, so give it several: -benchtime 5x.
func BenchmarkLures(b *testing.B) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	var files [][]byte
	eachOrdinaryPDF(b, "*", func(_ string, data []byte) { files = append(files, data) })
	whole := slices.Repeat([]time.Duration{time.Hour}, len(files))
	lures := slices.Clone(whole)
	for b.Loop() {
		for i, data := range files {
			start := threadTime()
			readForRecipient(data).Close()
			whole[i] = min(whole[i], threadTime()-start)
			lures[i] = min(lures[i], timeLures(data))
		}
	}
	var rest []time.Duration
	var added time.Duration
	for i := range files {
		rest, added = append(rest, whole[i]-lures[i]), added+lures[i]
	}
	median := func(times []time.Duration) float64 {
		return slices.Sorted(slices.Values(times))[len(times)/2].Seconds() * 1e6
	}
	b.ReportMetric(median(rest), "µs-median-without")
	b.ReportMetric(median(whole), "µs-median-with")
	b.ReportMetric(added.Seconds()*1e6/float64(len(files)), "µs-mean-added")
}

// threadTime is CPU time, which a busy machine disturbs less than the clock.
func threadTime() time.Duration {
	var used unix.Timespec
	_ = unix.ClockGettime(unix.CLOCK_THREAD_CPUTIME_ID, &used) // Linux always has this clock
	return time.Duration(used.Nano())
}

func timeLures(data []byte) time.Duration {
	options := Options{Budget: &allowance{1 << 28}, Recipients: []string{"ann@example.com"}, Letters: letter.Default()}
	first := newInspection(openForLures(data), options)
	first.run()
	first.file.Close()
	// A fresh reader has none of the streams that the first search decoded.
	second := newInspection(openForLures(data), options)
	defer second.file.Close()
	second.file.Active()
	second.links = slices.DeleteFunc(first.links, func(l link.Link) bool { return l.QR || l.Printed })
	start := threadTime()
	second.judgeLinks()
	return threadTime() - start
}
