package page

import (
	"cmp"
	"image"
	"math"
	"slices"
)

const (
	// fewWords is what a browser or a scanner app prints around a picture.
	fewWords = 25
	// A picture takes at least as much of the page as a small screenshot.
	leastPicture = 0.12
	// ScreenshotPixels is the size of a large screen, or of a page at 200 dpi.
	ScreenshotPixels = 4_200_000
	// maxCanvas holds a page at 300 dpi.
	maxCanvas = 9_000_000
	// outlinePixels paints outlined letters on a usual page at 250 dpi.
	outlinePixels = 6_000_000
)

func (p *Page) measurePictures() {
	boxes := make([]Box, len(p.Images))
	for i, m := range p.Images {
		boxes[i] = m.Box
	}
	p.PictureShare = p.Box.ShareUnder(boxes)
}

// IsPicture reports whether the page has hardly any visible text, and images
// over a good part of it.
func (p *Page) IsPicture() bool {
	return p.Words <= fewWords && p.PictureShare >= leastPicture && !p.textSkipped
}

// ImagePixels returns how many pixels the page's images have together.
func (p *Page) ImagePixels() (n int) {
	for _, m := range p.Images {
		n += min(m.Width*m.Height, pixelAllowance)
	}
	return n
}

// mainImage returns the one that covers the largest area, or nil.
func (p *Page) mainImage() (largest *Image) {
	for _, m := range p.Images {
		if largest == nil || m.Box.area() > largest.Box.area() {
			largest = m
		}
	}
	return largest
}

// Pixels returns the page's images and shapes, upright and as they are composed,
// in at most nine million pixels. Text in fonts is left out. The result must
// not be changed, and lasts until the file is closed. Its Stride may be more
// than its width.
//
// An error is ErrCodec, ErrDamaged or ErrLimit. It may come with a picture
// that lacks an image.
func (p *Page) Pixels() (*image.Gray, error) {
	if p.composed == nil {
		p.composed = &decodedImage{}
		p.composed.pixels, p.composed.err = p.compose()
	}
	return p.composed.pixels, p.composed.err
}

func (p *Page) compose() (*image.Gray, error) {
	if m := p.mainImage(); len(p.Images) == 1 && !p.Outlined && m.showsAsItIs() {
		return m.Pixels()
	}
	window, scale := p.window()
	c := p.NewCanvas(window, scale, p.doc.affordPixels)
	if c == nil {
		return nil, ErrLimit
	}
	var failure error
	complete := p.replay(c.Fill, func(m *Image) { failure = cmp.Or(failure, c.draw(m)) })
	if !complete || p.doc.pixelWork < 0 {
		failure = cmp.Or(failure, ErrLimit)
	}
	return c.Gray, failure
}

// showsAsItIs reports whether the image is upright, whole, opaque and not much stretched.
func (m *Image) showsAsItIs() bool {
	x, y := m.ctm.x, m.ctm.y
	stretch := x.X / float64(m.Width) / (-y.Y / float64(m.Height))
	return x.X > 0 && x.Y == 0 && y.X == 0 && 0.8 < stretch && stretch < 1.25 && m.Width*m.Height <= maxCanvas &&
		m.Box.area() > 0.9*x.X*-y.Y && !m.stencil && m.Mask() == nil
}

// window returns the area of the images and the scale of the finest that is no mere logo.
func (p *Page) window() (Box, Point) {
	main := p.mainImage()
	if main == nil || p.Outlined {
		scale := math.Sqrt(outlinePixels / p.Box.area())
		return p.Box, Point{scale, scale}
	}
	window, scale := main.Box, 0.0
	for _, m := range p.Images {
		if window = window.union(m.Box); m.Box.area() >= main.Box.area()/8 {
			scale = max(scale, float64(m.Width)/m.ctm.x.Length(), float64(m.Height)/m.ctm.y.Length())
		}
	}
	if len(p.Images) > 1 {
		const legible = 2 // small print in a small image survives beside a coarse background
		scale = max(scale, min(legible, p.finestScale()))
	}
	scale = min(scale, math.Sqrt(maxCanvas/window.area())*0.999, (longestSide-1)/max(window.Size().X, window.Size().Y))
	return window, Point{scale, scale}
}

func (p *Page) finestScale() (scale float64) {
	for _, m := range p.Images {
		scale = max(scale, float64(m.Width)/m.ctm.x.Length())
	}
	return scale
}

// Rendered reports whether the page's main image has the even ground of a
// screenshot or a rendered page, and not the grain of a scan or a photograph.
// It decodes only what the search for QR codes does, and takes a larger JPEG for a scan.
func (p *Page) Rendered() bool {
	const pixelsToByte = 3 // grain does not compress
	m := p.mainImage()
	if m == nil || m.lacksCodec() || slices.ContainsFunc(p.Images, (*Image).isBilevel) {
		return false
	}
	switch pixels := m.Width * m.Height; {
	case !m.IsJPEG() && m.codec() != "":
		return pixels >= pixelsToByte*m.Size && pixels <= maxCanvas // only scanners go past 300 dpi
	case pixels > ScreenshotPixels:
		return false
	}
	grey, err := m.Pixels()
	return err == nil && isEven(grey)
}

// isBilevel reports whether a large image is black and white. Scanners store text so.
func (m *Image) isBilevel() bool {
	const large = 100_000
	return m.Width*m.Height >= large && m.doc.integer(m.dict["BitsPerComponent"], 16) <= 1
}

// Scanned reports whether the page is of a kind that only scanners and cameras
// make: with a layer in a fax format, or larger than any screen.
func (p *Page) Scanned() bool {
	m := p.mainImage()
	return m != nil && (p.hasFaxLayer() || m.Width*m.Height > ScreenshotPixels)
}

// hasFaxLayer looks at masks too: a copier's compact PDF has its text in one, over a coarse picture of the paper.
func (p *Page) hasFaxLayer() bool {
	main := p.mainImage()
	isFax := func(m *Image) bool {
		return m != nil && (m == main || m.isBilevel()) && (m.codec() == "JBIG2Decode" || m.codec() == "CCITTFaxDecode")
	}
	return slices.ContainsFunc(p.Images, func(m *Image) bool { return isFax(m) || isFax(m.Mask()) })
}

// isEven reports whether most short runs of pixels are of one grey.
func isEven(grey *image.Gray) bool {
	const run, rowStep = 32, 7
	even, all := 0, 0
	for y := 0; y < grey.Rect.Dy(); y += rowStep {
		for row := grey.Pix[y*grey.Stride:][:grey.Rect.Dx()]; len(row) >= run; row = row[run:] {
			if all++; string(row[1:run]) == string(row[:run-1]) {
				even++
			}
		}
	}
	return 2*even > all
}
