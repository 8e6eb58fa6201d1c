package features

import (
	"errors"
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
func readAs(d *pdftest.Document, from, words string, err error) Document {
	return readPDF(d.Bytes(), Options{
		Mail:        func() letter.Mail { return letter.Mail{From: from} },
		OCR:         func(*image.Gray) (string, error) { return words, err },
		OCRJPEG2000: func([]byte) (string, error) { return words, err },
	})
}

const printedLure = "Microsoft 365\nYour password expires today. Sign in to keep it:\nhttps://tolvira.example/keep"

func TestJPEG2000IsReadByOCR(t *testing.T) {
	for name, c := range map[string]struct {
		width          int
		words          string
		err            error
		judged, unread bool
	}{
		"a letter":              {1200, "Scanned for you: the committee has agreed to your shed.", nil, false, false},
		"a lure":                {1200, printedLure, nil, true, false},
		"a large lure":          {2400, printedLure, nil, true, false},
		"a lure with a code":    {1200, "Your authentication expires today. Scan the QR code to keep your account.", nil, false, true},
		"a failure":             {1200, "", errors.New("no"), false, true},
		"a failure with a scan": {2400, "", errors.New("no"), false, false},
	} {
		got := readAs(undecoded(c.width, "/Filter /JPXDecode"), "kim@gmail.com", c.words, c.err)
		if judged := got.Reading.Columns != nil; judged != c.judged || (got.Unread != "") != c.unread {
			t.Errorf("%s: judged is %t, and unread is %q", name, judged, got.Unread)
		}
	}
}

func TestAFaxThatCannotBeDecodedIsLeftAloneUnlessItLinks(t *testing.T) {
	for _, entries := range []string{
		"/BitsPerComponent 1 /Filter /JBIG2Decode",
		"/BitsPerComponent 1 /Filter /CCITTFaxDecode /DecodeParms << /K 4 >>",
		"/Filter /JPXDecode /Mask /ImageMask true /Filter /JBIG2Decode",
	} {
		d := undecoded(1200, entries)
		if got := readAs(d, "kim@gmail.com", "", nil); got.Unread != "" {
			t.Errorf("%s: %s", entries, got.Unread)
		}
		d.Page().Link("72 400 200 430", "https://portal.example/view")
		if readAs(d, "kim@gmail.com", "", nil).Unread == "" {
			t.Errorf("%s under a link counts as read", entries)
		}
	}
}

func TestOutlinedWordsAreReadAsAScreenshotIs(t *testing.T) {
	d := pdftest.Empty()
	d.AddPage().Draw("1 0 0 1 72 700 cm " + strings.Repeat("0 0 m 9 0 9 9 0 9 c f 1 0 0 1 10 0 cm ", 40))
	for from, want := range map[string]bool{"info@dental-studio.example": true, "billing@microsoft.com": false} {
		if judged := readAs(d, from, printedLure, nil).Reading.Columns != nil; judged != want {
			t.Errorf("from %s: judged is %t", from, judged)
		}
	}
}
