package features

import (
	"fmt"
	"image"
	"strings"
	"testing"

	"pdfverdict/features/letter"
	"pdfverdict/features/page"
	"pdfverdict/features/pdftest"
)

func TestWhichLinksGiveAReasonToReadAPicture(t *testing.T) {
	for _, c := range []struct {
		linkOn, pages int
		read          bool
	}{{1, 1, true}, {2, page.ShortDocument, true}, {1, 20, true}, {2, 20, false}} {
		d := pdftest.Empty()
		pages := []*pdftest.Page{d.AddPage().Picture(image.NewGray(image.Rect(0, 0, 600, 400)), "0 300 600 700")}
		for len(pages) < c.pages {
			pages = append(pages, d.AddPage().Text(72, 720, "More"))
		}
		pages[c.linkOn-1].Link("72 400 200 430", "https://portal.example/view")

		read := false
		got := readPDF(d.Bytes(), Options{OCR: func(*image.Gray) (string, error) {
			read = true
			return "", nil
		}})
		if judged := got.Reading.Columns != nil; read != c.read || judged != c.read {
			t.Errorf("a link on page %d of %d: read is %t, and judged is %t", c.linkOn, c.pages, read, judged)
		}
	}
}

// undecoded returns a page that is one image of so many pixels across, and junk for its data.
func undecoded(width int, entries string) *pdftest.Document {
	d := pdftest.Empty()
	add := func(entries string) pdftest.Ref {
		return d.AddStream(fmt.Sprintf("/Subtype /Image /Width %d /Height %d %s", width, width*4/3, entries), []byte("junk"))
	}
	if before, mask, masked := strings.Cut(entries, "/Mask "); masked {
		entries = fmt.Sprintf("%s /Mask %v", before, add(mask))
	}
	d.AddPage().Resource("/XObject << /I %v >>", add(entries)).Draw("594 0 0 792 0 0 cm /I Do")
	return d
}

// readAs mails a document without a word, and has OCR give the same answer for each picture.
func readAs(d *pdftest.Document, from, words string) Document {
	return readPDF(d.Bytes(), Options{
		Mail: func() letter.Mail { return letter.Mail{From: from} },
		OCR:  func(*image.Gray) (string, error) { return words, nil },
	})
}

const printedLure = "Microsoft 365\nYour password expires today. Sign in to keep it:\nhttps://tolvira.example/keep"

func TestAScreenshotThatCannotBeDecodedIsNotRead(t *testing.T) {
	if got := readAs(undecoded(1200, "/Filter /JPXDecode"), "kim@gmail.com", ""); !strings.Contains(got.Unread, "JPXDecode") {
		t.Errorf("unread is %q", got.Unread)
	}
}

func TestAFaxThatCannotBeDecodedIsLeftAloneUnlessItLinks(t *testing.T) {
	for _, entries := range []string{
		"/BitsPerComponent 1 /Filter /JBIG2Decode",
		"/BitsPerComponent 1 /Filter /CCITTFaxDecode /DecodeParms << /K 4 >>",
		"/Filter /JPXDecode /Mask /ImageMask true /Filter /JBIG2Decode",
	} {
		d := undecoded(1200, entries)
		if got := readAs(d, "kim@gmail.com", ""); got.Unread != "" {
			t.Errorf("%s: %s", entries, got.Unread)
		}
		d.Page().Link("72 400 200 430", "https://portal.example/view")
		if readAs(d, "kim@gmail.com", "").Unread == "" {
			t.Errorf("%s under a link counts as read", entries)
		}
	}
}

func TestOutlinedWordsAreReadAsAScreenshotIs(t *testing.T) {
	d := pdftest.Empty()
	d.AddPage().Draw("1 0 0 1 72 700 cm " + strings.Repeat("0 0 m 9 0 9 9 0 9 c f 1 0 0 1 10 0 cm ", 40))
	for from, want := range map[string]bool{"info@dental-studio.example": true, "billing@microsoft.com": false} {
		if judged := readAs(d, from, printedLure).Reading.Columns != nil; judged != want {
			t.Errorf("from %s: judged is %t", from, judged)
		}
	}
}
