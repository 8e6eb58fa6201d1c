package features

import (
	"cmp"

	"pdfverdict/features/page"
	"pdfverdict/features/qr"
)

// readPicture spends the cost of OCR, and of a search for codes in a large
// picture, only where the mail gives a reason. A scanner's mail and a scanner
// app's link give none.
func (in *inspection) readPicture(p *page.Page) {
	l, letters := &in.document.Letter, in.options.Letters
	l.Picture, l.Mail = true, in.mail()
	linked := letters.LinksToStranger(*l)
	rendered := func() bool { return p.Outlined || p.Rendered() }
	if !linked && (l.Pages > 1 || !letters.OddlySent(l.Mail, rendered)) {
		return
	}
	if p.ImagePixels() > page.ScreenshotPixels || l.Pages > 1 {
		codes, _ := qr.InPicture(p) // Pixels fails in the same way below
		in.addCodes(codes)
	}
	if l.NoOCR = in.options.OCR == nil; l.NoOCR {
		return
	}
	pixels, err := p.Pixels()
	if err != nil && !linked && p.Scanned() {
		err = nil // a scan that we cannot decode is left alone, as most scans are
	}
	if pixels != nil {
		words, failure := in.options.OCR(pixels)
		l.Text, err = words+"\n"+l.Text, cmp.Or(failure, err)
	}
	if err != nil {
		in.notRead("the words in its picture could not be read: " + err.Error())
	}
}

// typeset reports whether a page without text is full of words all the same:
// some printer drivers draw letters as outlines, or make a picture of each line.
func typeset(p *page.Page) bool {
	const fewImages = 8
	return p.Outlined || len(p.Images) > fewImages
}
