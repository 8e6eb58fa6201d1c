package scan

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"pdfverdict/features/pdftest"
	"pdfverdict/mime/mimetest"
)

func TestManyHonestPDFsAreNotABombButManySmallBombsAre(t *testing.T) {
	const logoSide = 500
	settings := defaults
	settings.DecodedBytes = 10 * logoSide * logoSide
	batch := func(padding int) string {
		d := pdftest.New()
		logo := d.AddStream("/Subtype /Image /Width 500 /Height 500 /BitsPerComponent 8 /ColorSpace /DeviceGray /Filter /FlateDecode",
			pdftest.Deflate(make([]byte, logoSide*logoSide)))
		d.Page().Resource("/XObject << /Logo %v >>", logo).Draw("q 120 0 0 120 72 500 cm /Logo Do Q")
		d.AddStream("", bytes.Repeat([]byte("font "), padding))
		files := slices.Repeat([]mimetest.File{named("invoice.pdf", d.Bytes())}, 15)
		return losses(New(settings).Scan(mail("", files...)))
	}
	if lost := batch(2000); lost != "" {
		t.Errorf("invoices: %s", lost)
	}
	if lost := batch(0); !strings.Contains(lost, "limits.decoded_bytes") {
		t.Errorf("bombs: %q", lost)
	}
}

func TestBombThatWouldJustFitIsUnread(t *testing.T) {
	settings := defaults
	settings.DecodedBytes = 8 << 20
	d := pdftest.New()
	d.AddStream("/Type /EmbeddedFile /Filter /FlateDecode", pdftest.Deflate(make([]byte, 7<<20)))
	if lost := losses(New(settings).Scan(mail("", named("a.pdf", d.Bytes())))); !strings.Contains(lost, "limits.decoded_bytes") {
		t.Errorf("lost %q", lost)
	}
}
