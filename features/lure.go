package features

import (
	"pdfverdict/features/link"
	"pdfverdict/features/qr"
	"pdfverdict/features/reader"
)

// A lure must be seen at once, so only the first pages are looked at, and
// codes are searched only in short documents.
const (
	lurePages     = 2
	shortDocument = 5
)

// lureLinks adds what only the pages can tell: the links that cover them, and
// the links in their QR codes.
func lureLinks(f *reader.File, links []link.Link, budget Budget) []link.Link {
	short := f.PageCount() <= shortDocument
	if !short && len(links) == 0 {
		return nil
	}
	var pages []reader.Page
	for page := range f.Pages() {
		if pages = append(pages, page); len(pages) == lurePages {
			break
		}
	}
	if len(links) > 0 {
		measureCover(f, pages, links)
	}
	if short {
		for _, code := range qr.Find(f, pages, budget) {
			for _, url := range link.InText(code.Text) {
				links = append(links, link.Link{URL: url, Object: code.Object, QR: true})
			}
		}
	}
	return links
}
