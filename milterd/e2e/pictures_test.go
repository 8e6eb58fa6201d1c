//go:build e2e

package e2e

import (
	"bytes"
	"fmt"
	"os"
	"strings"
	"testing"

	"pdfverdict/features/pdftest"
	"pdfverdict/milterd/e2e/rig"
	"pdfverdict/mime/mimetest"
)

// pictureMail gives a reason for OCR: its PDF is one picture under a link to a stranger.
func pictureMail(pictures int) rig.Mail {
	var files []mimetest.File
	for i := range pictures {
		document, picture := pdftest.New(), screenshot()
		copy(picture.Pix, bytes.Repeat([]byte{0}, 20*i)) // a line along the top makes each one different
		document.Page().Picture(picture, "0 0 612 792").Link("200 420 400 500", "https://bakery.example/open")
		files = append(files, mimetest.PDF("shared.pdf", document.Bytes()))
	}
	return rig.NewMail(mimetest.Message("Shared with you", "", files...))
}

func TestInvoicesPassAFloodOfPictures(t *testing.T) {
	wantInvoicesToPassAFlood(t, pictureMail(3))
}

func TestPicturesPastTheLimitAreNotClean(t *testing.T) {
	t.Parallel()
	metrics := rig.Address(t)
	daemon := rig.StartDaemon(t, fmt.Sprintf("ocr.pictures = 1\nmetrics.listen = '%s'", metrics))
	rig.StartPostfix(t, daemon.Socket).Hold(pictureMail(2))
	page := rig.Metrics(t, metrics)
	for _, outcome := range []string{"read", "refused"} {
		if line := fmt.Sprintf("pdfverdict_ocr_runs_total{outcome=%q} 1", outcome); !strings.Contains(page, line) {
			t.Errorf("the metrics lack %s", line)
		}
	}
}

func TestOnlyMailThatNeedsOCRIsDeferredWhenTesseractVanishes(t *testing.T) {
	t.Parallel()
	program := rig.Dir(t) + "/tesseract"
	rig.Check(t, os.Symlink("/usr/bin/tesseract", program))
	daemon := rig.StartDaemon(t, fmt.Sprintf("ocr.program = '%s'", program))
	postfix := rig.StartPostfix(t, daemon.Socket)
	wantLogged(t, daemon, postfix.Accept(pictureMail(1)), "lane=slow")

	rig.Check(t, os.Remove(program))
	wantRefused(t, postfix.Send(pictureMail(1)), 451, "4.3.2")
	wantVerdict(t, postfix.Deliver(cleanMail()), "clean")

	daemon.Hangup()
	daemon.AwaitLog("tesseract was not found")
	postfix.Accept(pictureMail(1))
}
