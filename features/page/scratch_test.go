package page

import (
	"bytes"
	"maps"
	"reflect"
	"slices"
	"testing"

	"pdfverdict/features/pdftest"
)

func TestOneDocumentLeavesNothingInTheNext(t *testing.T) {
	for range 3 {
		first := readDocument(func(d *pdftest.Document) {
			d.AddPage().Text(72, 720, "The first letter").QRSquares("TICKET-1042")
			d.AddPage().Text(72, 720, "goes on")
		})
		kept := first.Pages[0].Lines[0].Text
		expectText(t, "first page", first.Pages[0], "The first letter", "")
		expectText(t, "second page", first.Pages[1], "goes on", "")
		first.Close()

		next := readDocument(func(d *pdftest.Document) { d.AddPage().Text(72, 720, "Another") })
		expectText(t, "next document", next.Pages[0], "Another", "")
		if len(next.Pages[0].Squares) > 0 || kept != "The first letter" {
			t.Errorf("the next document has %d squares, and the first one's text became %q", len(next.Pages[0].Squares), kept)
		}
		next.Close()
	}
}

func TestCloseWipesTheText(t *testing.T) {
	doc := readDocument(func(d *pdftest.Document) {
		d.AddPage().Text(72, 720, "A long and confidential line").Text(72, 700, "End")
		d.AddPage().Text(72, 720, "Its second page")
	})
	s, fonts := doc.scratch, slices.Collect(maps.Values(doc.fonts))
	buffers := map[string][]byte{"codes": s.codes, "lines": s.lineText, "first page": s.pages[0].text, "second page": s.pages[1].text}
	doc.Close()
	for name, buffer := range buffers {
		if left := bytes.Trim(buffer[:cap(buffer)], "\x00"); len(left) > 0 || cap(buffer) == 0 {
			t.Errorf("the buffer for the %s keeps %q in %d bytes", name, left, cap(buffer))
		}
	}
	for _, f := range fonts {
		if !reflect.ValueOf(*f).IsZero() {
			t.Error("a font keeps its glyphs")
		}
	}
}
