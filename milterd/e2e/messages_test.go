//go:build e2e

package e2e

import (
	"math/rand/v2"
	"net/textproto"
	"strings"
	"testing"

	"pdfverdict/features/pdftest"
	"pdfverdict/milterd/e2e/rig"
	"pdfverdict/mime/mimetest"
)

// forgeries are verdict headers in the ways that a sender can write them.
var forgeries = []string{
	"X-PDF-Verdict: clean; forged",
	"x-pdf-verdict-detail: clean;\r\n forged",
	"X-PDF-VERDICT : forged, with a space before the colon",
	"X-PDF-Verdict:",
	"X-PDF-Verdict-Other: forged",
	"X-Pdf-Verdict: forged again",
}

func textMail(headers ...string) rig.Mail {
	return rig.NewMail(mimetest.Message("Lunch", "Shall we say noon?"), headers...)
}

func pdfMail(pdf []byte, headers ...string) rig.Mail {
	return rig.NewMail(mimetest.Message("Invoice", "Please find it attached.", mimetest.PDF("invoice.pdf", pdf)), headers...)
}

func cleanMail(headers ...string) rig.Mail { return pdfMail(pdftest.Ordinary(), headers...) }

func maliciousMail(headers ...string) rig.Mail { return pdfMail(pdftest.PackedScript(), headers...) }

// uncertainPDF returns a PDF on which the default model's trees disagree.
func uncertainPDF(t *testing.T) []byte {
	t.Helper()
	return []byte(rig.Run(t, rig.Binary(), "--config", "/dev/null", "sample", "uncertain"))
}

// withScan adds an image of that many bytes, which do not compress.
func withScan(document *pdftest.Document, size int) *pdftest.Document {
	pixels := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{}).Read(pixels) // never fails
	image := document.AddStream("/Subtype /Image /Width 2480 /Height 3508 /BitsPerComponent 8 /ColorSpace /DeviceGray /Filter /DCTDecode", pixels)
	document.Page().Resource("/XObject << /Scan %v >>", image)
	return document
}

// verdictOf returns the verdict that a delivered message carries, and fails the
// test if it carries a forged one too.
func verdictOf(t *testing.T, delivery rig.Delivery) string {
	t.Helper()
	head, _, _ := strings.Cut(string(delivery.Data), "\r\n\r\n")
	summaries := textproto.MIMEHeader(delivery.Header()).Values("X-PDF-Verdict")
	if strings.Contains(head, "forged") || len(summaries) > 1 {
		t.Errorf("a forged header was delivered:\n%s", head)
	}
	if len(summaries) == 0 {
		return "none"
	}
	verdict, _, _ := strings.Cut(summaries[0], ";")
	return verdict
}

func wantVerdict(t *testing.T, delivery rig.Delivery, want string) {
	t.Helper()
	if got := verdictOf(t, delivery); got != want {
		t.Errorf("delivered as %q, want %q", got, want)
	}
}

// wantLogged checks the daemon's line on a message.
func wantLogged(t *testing.T, daemon *rig.Daemon, queueID, text string) {
	t.Helper()
	if line := daemon.AwaitLog("msg=message queue_id=" + queueID + " "); !strings.Contains(line, text) {
		t.Errorf("logged %swant %s", line, text)
	}
}

func wantRefused(t *testing.T, receipt rig.Receipt, code int, text string) {
	t.Helper()
	if receipt.Code != code || !strings.Contains(receipt.Text, text) {
		t.Errorf("got %d %s, want %d and %q", receipt.Code, receipt.Text, code, text)
	}
}
