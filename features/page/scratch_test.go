package page

import (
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
