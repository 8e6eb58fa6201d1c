package qr

import (
	"image"
	"slices"
	"strings"

	"pdfverdict/features/page"
)

// Decoding every image would cost many times as much as reading the rest of the
// file. These limits keep the ones that a lure is made of.
const (
	// An image that may be just a code is about square.
	squareRatio = 1.35
	// A small one is searched unless it is as dense as a photograph.
	smallPixels, longestImage = 600 * 600, 128 << 10
	// A larger one must compress as only flat colours do. A page scanned at
	// 150 dpi has more pixels than this.
	flatPixels, flatPixelsToByte = 1300 * 1300, 32
	// A code must be easy to scan from a screen. These are its least shares of the
	// page's width, which on A4 are 8, 13 and 21 mm. They rise with the cost of decoding.
	leastWidth, leastJPEGWidth, leastCostlyWidth = 0.04, 0.06, 0.1
	costlyImage                                  = 24 << 10 // bytes
	// On an only page that says little, a flat image is searched unless it is a mere banner.
	noticeWords, bannerHeight = 80, 300
	// If a page of no more words speaks of a QR code, any image is searched until one is found.
	announcingWords = 200
	// No shorter stream holds a code.
	shortestStream = 60
)

func (s *search) worthDecoding(m *page.Image) bool {
	pixels := m.Width * m.Height
	small := pixels <= smallPixels && m.Size <= longestImage
	return min(m.Width, m.Height) >= smallestCode && (small || isFlat(m) || s.announced && len(s.codes) == 0)
}

// announcesCode reports whether a short letter speaks of a QR code.
func announcesCode(doc *page.Document) bool {
	return doc.Short() && !doc.Wordy && slices.ContainsFunc(doc.Pages, func(p *page.Page) bool {
		return p.Words <= announcingWords && slices.ContainsFunc(p.Lines, func(l page.Line) bool { return strings.Contains(l.Text, "QR") })
	})
}

func isFlat(m *page.Image) bool {
	pixels := m.Width * m.Height
	return pixels <= flatPixels && pixels >= flatPixelsToByte*m.Size
}

// mayBeNotice reports whether an image of any shape may hold a code among other things.
func mayBeNotice(m *page.Image, doc *page.Document) bool {
	return doc.Length == 1 && doc.Pages[0].Words <= noticeWords && isFlat(m) && min(m.Width, m.Height) > bannerHeight
}

// shapedLikeCode judges an image by its size and shape on the page.
func shapedLikeCode(m *page.Image, p *page.Page) bool {
	size := m.Box.Size()
	return within(squareRatio, size.X, size.Y) && shareOfWidth(m, p) >= leastShare(m)
}

func shareOfWidth(m *page.Image, p *page.Page) float64 {
	size := m.Box.Size()
	return min(size.X, size.Y) / min(p.Box.Max.X, p.Box.Max.Y)
}

func leastShare(m *page.Image) float64 {
	switch {
	case m.Size > costlyImage:
		return leastCostlyWidth
	case m.IsJPEG():
		return leastJPEGWidth
	}
	return leastWidth
}

// searchImages takes the shortest first, as a code compresses far better than a photograph.
func (s *search) searchImages(doc *page.Document) {
	var images []*page.Image
	for _, p := range doc.Pages {
		for _, m := range p.Images {
			if shapedLikeCode(m, p) || mayBeNotice(m, doc) || s.announced && shareOfWidth(m, p) >= leastCostlyWidth {
				images = append(images, m)
			}
		}
	}
	slices.SortStableFunc(images, func(a, b *page.Image) int { return a.Size - b.Size })
	seen := map[*image.Gray]bool{}
	for _, m := range images {
		b := s.decode(m, seen)
		if b != nil && b.setThreshold() {
			s.add(s.read(b), m.Object)
		} else if b != nil || m.Size < shortestStream {
			// A code on a transparent ground is one flat colour, shaped by its mask.
			if b = s.decode(m.Mask(), seen); b != nil {
				s.add(s.read(b), m.Object)
			}
		}
	}
}

// decode returns nil for an image that is not searched, or has been.
func (s *search) decode(m *page.Image, seen map[*image.Gray]bool) *bitmap {
	if m == nil || !s.worthDecoding(m) || m.Width*m.Height > s.work {
		return nil
	}
	pixels, err := m.Pixels()
	if err != nil || seen[pixels] {
		return nil
	}
	seen[pixels] = true
	s.afford(m.Width * m.Height)
	return bitmapOf(pixels)
}
