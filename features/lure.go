package features

import (
	"pdfverdict/features/link"
	"pdfverdict/features/page"
	"pdfverdict/features/qr"
)

// readPages adds what only the pages can tell: the links that cover them, and
// the links in their QR codes. It returns the number of pages that are not blank.
func (in *inspection) readPages() int {
	if in.file.Locked {
		return in.file.PageCount()
	}
	doc := page.Read(in.file, page.Options{Budget: in.options.Budget, HasLinks: len(in.links) > 0})
	spots := findHotspots(in.file, doc, in.links)
	spots.setCover(in.links)
	in.addCodes(qr.Find(doc))
	return doc.Length
}

func (in *inspection) addCodes(codes []qr.Code) {
	for _, code := range codes {
		for _, url := range link.InText(code.Text) {
			in.links = append(in.links, link.Link{URL: url, Object: code.Object, QR: true})
		}
	}
}
