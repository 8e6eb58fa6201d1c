package qr

import (
	"slices"

	"pdfverdict/features/page"
)

// Code is a decoded QR code.
type Code struct {
	Text   string
	Object int // the image or content stream that holds it
}

// The work for one document is counted in pixels. Other steps count for as many pixels as take the same time.
const (
	allowance  = 8 << 20
	decodeCost = 32 // of a module
)

// search is the state of one Find.
type search struct {
	work      int // what is left of the allowance
	codes     []Code
	announced bool // the text says that there is a code
}

// Find returns the distinct codes on the pages. A document that is one picture
// is searched as a whole, unless that is larger than a screenshot.
func Find(doc *page.Document) []Code {
	s := search{work: allowance, announced: announcesCode(doc)}
	if p := doc.Picture(); p != nil && p.ImagePixels() <= page.ScreenshotPixels {
		s.codes, _ = InPicture(p) // the page keeps the error for whoever needs its pixels
	}
	for _, p := range doc.Pages {
		s.searchDrawing(p)
	}
	s.searchImages(doc)
	return s.codes
}

// InPicture returns the codes in the pixels of a page of any size, and the
// error of Page.Pixels.
func InPicture(p *page.Page) ([]Code, error) {
	s := search{work: allowance}
	pixels, err := p.Pixels()
	if pixels != nil {
		s.add(s.readInAnyShade(bitmapOf(pixels)), p.Object)
	}
	return s.codes, err
}

func (s *search) add(texts []string, object int) {
	for _, text := range texts {
		if !slices.ContainsFunc(s.codes, func(c Code) bool { return c.Text == text }) {
			s.codes = append(s.codes, Code{text, object})
		}
	}
}

// afford takes work from the allowance. The first refusal ends the search.
func (s *search) afford(work int) bool {
	if work > s.work {
		s.work = 0
		return false
	}
	s.work -= work
	return true
}

// within reports whether a and b differ by no more than that factor.
func within(factor, a, b float64) bool { return a <= b*factor && b <= a*factor }
