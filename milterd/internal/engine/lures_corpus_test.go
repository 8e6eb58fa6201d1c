//go:build corpus

package engine_test

import (
	"image"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pdfverdict/config"
	"pdfverdict/features/pdftest"
	"pdfverdict/milterd/internal/engine"
	"pdfverdict/milterd/internal/engine/enginetest"
	"pdfverdict/milterd/internal/policy"
	"pdfverdict/milterd/internal/scan"
)

func ordinaryFiles(t *testing.T) []string {
	t.Helper()
	return slices.Concat(inData(t, "pdf/*/*"), inData(t, "documents/*/*"))
}

func TestFewOrdinaryFilesReachOCR(t *testing.T) {
	paths := ordinaryFiles(t)
	for from, most := range map[string]float64{"office@firm.example": 5, "someone@gmail.com": 10} {
		scanner, reached, undecoded := scan.New(engine.WorkerSettings(config.Default()).Scan), 0, 0
		scanner.OCR = func(*image.Gray) (string, error) {
			reached++
			return "", nil
		}
		for _, path := range paths {
			input := scan.Input{Data: enginetest.MailFrom(from, contents(t, path)), Message: true, Recipients: []string{pdftest.Recipient}}
			for _, pdf := range scanner.Scan(input).PDFs {
				if strings.Contains(pdf.Unread, "JPXDecode") {
					undecoded++
				} else if pdf.Unread != "" {
					t.Errorf("%s from %s: %s", path, from, pdf.Unread)
				}
			}
		}
		share := 100 * float64(reached) / float64(len(paths))
		t.Logf("from %s with no text, %d of %d files reach OCR (%.1f%%), and %d are unscanned for JPEG 2000", from, reached, len(paths), share, undecoded)
		if share > most || undecoded > 2 {
			t.Errorf("that is more than %v%%, or more than 2", most)
		}
	}
}

// No model learns from these letters. The test needs tesseract.
func TestLettersThatOthersWrote(t *testing.T) {
	e := enginetest.New(t, "")
	held, all := map[string]float64{}, map[string]float64{}
	for _, path := range inData(t, "mail/letters/*/*.eml") {
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		report, err := e.Judge(t.Context(), scan.Input{Data: data, Message: true}, policy.Envelope{})
		if err != nil {
			t.Fatal(err)
		}
		class := filepath.Base(filepath.Dir(path))
		if name := filepath.Base(path); class == "lure" && (strings.HasPrefix(name, "picture.") || strings.Contains(name, ".flattened.")) {
			class = "picture"
		}
		if all[class]++; report.Action != config.Accept {
			held[class]++
		}
	}
	for class, bounds := range map[string][2]float64{"lure": {90, 100}, "picture": {80, 100}, "honest": {0, 5}} {
		t.Logf("%s: %v of %v held", class, held[class], all[class])
		if got := 100 * held[class] / all[class]; !(bounds[0] <= got && got <= bounds[1]) {
			t.Errorf("that is not %v%% to %v%%", bounds[0], bounds[1])
		}
	}
}
