//go:build e2e

package e2e

import (
	"image"
	"image/draw"
	"strings"
	"testing"
	"time"

	"pdfverdict/milterd/e2e/rig"
	"pdfverdict/milterd/internal/ocr"
)

var noticeLines = []string{
	"A protected document was shared with you.", "Sign in with your work account to read it.",
	"Call +1 800 555-0142", "https://files.example/open",
}

// screenshot returns a page with a notice, and below it a dark button with light words.
func screenshot() *image.Gray {
	page := image.NewGray(image.Rect(0, 0, 850, 1100))
	draw.Draw(page, page.Rect, image.White, image.Point{}, draw.Src)
	button := ocr.Picture("View document")
	for i, grey := range button.Pix {
		button.Pix[i] = 255 - grey/3*2
	}
	draw.Draw(page, page.Rect.Add(image.Pt(40, 100)), ocr.Picture(noticeLines...), image.Point{}, draw.Src)
	draw.Draw(page, page.Rect.Add(image.Pt(280, 400)), button, image.Point{}, draw.Src)
	return page
}

func TestTesseractReadsButtonsNumbersAndAddresses(t *testing.T) {
	t.Parallel()
	reader := ocr.Reader{Settings: &ocr.Settings{Program: "/usr/bin/tesseract", Time: time.Minute, Pictures: 1}}
	text, err := reader.Read(t.Context(), ocr.Prepare(screenshot()))
	rig.Check(t, err)
	for _, words := range []string{"shared with you", "555-", "files.example", "View document"} {
		if !strings.Contains(text, words) {
			t.Errorf("%q is missing from %q", words, text)
		}
	}
}

func TestDoctorAndTheLogTellTheStateOfOCR(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ settings, doctor, log string }{
		{"", "ok    OCR: /usr/bin/tesseract reads a sample in its sandbox", ""},
		{"ocr.enabled = false", "ok    OCR: ocr.enabled is off, so the words in pictures are not read", ""},
		{"ocr.program = 'absent'", "ok    OCR: absent was not found, so the words in pictures are not read", "tesseract was not found"},
		{"ocr.program = '/bin/false'", "FAIL  OCR: tesseract failed", "OCR does not work"},
		{"ocr.languages = ['xyz']", "FAIL  OCR: tesseract lacks the language 'xyz'", "OCR does not work"},
	} {
		daemon := rig.StartDaemon(t, c.settings)
		// It fails in any case, because no MTA is set up.
		if out, _ := daemon.Command("doctor").CombinedOutput(); !strings.Contains(string(out), c.doctor) {
			t.Errorf("%s: doctor says\n%s", c.settings, out)
		}
		if c.log != "" {
			daemon.AwaitLog(c.log)
		} else if warnings := daemon.Output.Lines("level=WARN"); len(warnings) > 0 {
			t.Errorf("%s: the log warns %s", c.settings, warnings)
		}
	}
}
