package features

import (
	"maps"
	"testing"

	"pdfverdict/features/link"
	"pdfverdict/features/page"
	"pdfverdict/features/pdftest"
	"pdfverdict/features/raw"
	"pdfverdict/features/reader"
)

func TestLabelsOfLinks(t *testing.T) {
	const view, help = "https://portal.example/view", "https://portal.example/help"
	d := pdftest.New()
	d.Page().Text(72, 600, "Please view the").Text(72, 586, "document today").Text(72, 100, "Help")
	d.Page().Link("111 597 156 611", view).Link("72 583 125 597", view).Link("72 97 100 111", help)
	data, budget := d.Bytes(), &allowance{1 << 20}
	f := reader.Open(data, raw.Pass(data), reader.Options{Budget: budget, MaxObjects: 99, MaxNesting: 9})
	got := findHotspots(f, page.Read(f, page.Options{Budget: budget, HasLinks: true}), []link.Link{{URL: view}, {URL: help}}).labels()
	if want := map[string]string{view: "view the document", help: "Help"}; !maps.Equal(got, want) {
		t.Errorf("labels %q, want %q", got, want)
	}
}

func TestBlankPagesHideNoLure(t *testing.T) {
	for finding, build := range map[string]func(*pdftest.Page){
		"link-covers-page":  func(p *pdftest.Page) { p.Link("0 0 612 792", "https://portal.example/view") },
		"link-qr-recipient": func(p *pdftest.Page) { p.QRSquares("https://portal.example/#" + pdftest.Recipient) },
		"link-payload":      func(p *pdftest.Page) { p.Link("72 600 272 640", "https://files.example/invoice-1042.zip") },
	} {
		d := pdftest.Empty()
		for i := range 41 {
			if p := d.AddPage().Draw("q Q"); i == 20 {
				build(p.Text(72, 720, "Your invoice"))
			}
		}
		if !raisesLink(d.Bytes(), finding) {
			t.Errorf("no %s", finding)
		}
	}
}
