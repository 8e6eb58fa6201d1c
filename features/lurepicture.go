package features

import (
	"cmp"
	"errors"
	"slices"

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
	if err := in.recognise(p, linked); err != nil {
		in.notRead("the words in its picture could not be read: " + err.Error())
	}
}

var errCodeUnseen = errors.New("it asks to scan a code, and none can be found in JPEG 2000")

// recognise puts the words in a page's pictures before the letter's text.
func (in *inspection) recognise(p *page.Page, linked bool) (failure error) {
	l := &in.document.Letter
	add := func(words string, err error) error {
		l.Text = words + "\n" + l.Text
		return err
	}
	pixels, undecoded := p.Pixels()
	if pixels != nil {
		failure = add(in.options.OCR(pixels))
	}
	codestreams, err := p.JPEG2000()
	for _, codestream := range slices.Backward(codestreams) {
		if err == nil {
			err = add(in.options.OCRJPEG2000(codestream))
		}
	}
	if len(codestreams) > 0 && in.options.Letters.UrgesToScan(l.Text) {
		return errCodeUnseen
	}
	if !linked && p.Scanned() {
		return failure // a scan that cannot be decoded is left alone, as most scans are
	}
	return cmp.Or(failure, undecoded, err)
}

// typeset reports whether a page without text is full of words all the same:
// some printer drivers draw letters as outlines, or make a picture of each line.
func typeset(p *page.Page) bool {
	const fewImages = 8
	return p.Outlined || len(p.Images) > fewImages
}
