package features

import (
	"image"
	"testing"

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
