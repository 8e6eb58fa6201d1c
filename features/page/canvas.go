package page

import (
	"image"
	"slices"
)

// Canvas is a grey picture of a part of a page.
type Canvas struct {
	*image.Gray
	Window Box

	scale     Point // pixels to a point
	afford    func(work int) bool
	crossings []crossing
}

// The work of painting is counted in pixels. Other steps count for as many pixels as take the same time.
const (
	crossingCost = 8 // of an edge with a row of pixels
	maxCrossings = 1 << 21
)

// A crossing is where an edge passes the middle of a row of pixels. Its row,
// column and direction are packed in that order, to sort as a plain number.
type crossing uint32

func newCrossing(y, x int, up bool) crossing {
	c := crossing(y<<16 | x<<1)
	if up {
		c |= 1
	}
	return c
}

func (c crossing) y() int       { return int(c >> 16) }
func (c crossing) x() int       { return int(c & 0xffff >> 1) }
func (c crossing) winding() int { return int(c&1)*2 - 1 }

// NewCanvas returns a white canvas with scale pixels to a point, or nil if it
// is too large. The canvas asks afford before each piece of work.
func (p *Page) NewCanvas(window Box, scale Point, afford func(work int) bool) *Canvas {
	width, height := nearest(window.Size().X*scale.X, longestSide), nearest(window.Size().Y*scale.Y, longestSide)
	if min(width, height) < 1 || max(width, height) == longestSide || !afford(width*height) {
		return nil
	}
	c := &Canvas{Gray: p.doc.newGray(width, height), Window: window, scale: scale, afford: afford}
	setAll(c.Pix, 0xff)
	return c
}

func setAll(pixels []uint8, grey uint8) {
	if len(pixels) > 0 {
		pixels[0] = grey
	}
	for done := 1; done < len(pixels); done *= 2 {
		copy(pixels[done:], pixels[:done])
	}
}

// Fill paints a shape, as far as it can afford the work.
func (c *Canvas) Fill(s *Shape) {
	if !s.Box.Meets(c.Window) || !c.findCrossings(s) {
		return
	}
	clip, winding := c.pixels(s.clip), 0
	for i := 1; i < len(c.crossings); i++ {
		from, to := c.crossings[i-1], c.crossings[i]
		winding += from.winding()
		if winding == 0 || s.evenOdd && winding%2 == 0 || from.y() != to.y() {
			continue
		}
		span := image.Rect(from.x(), from.y(), to.x(), from.y()+1).Intersect(clip)
		if !c.afford(span.Dx() / 4) {
			return
		}
		setAll(c.Pix[c.PixOffset(span.Min.X, span.Min.Y):][:span.Dx()], s.grey)
	}
}

func (c *Canvas) findCrossings(s *Shape) bool {
	c.crossings = c.crossings[:0]
	for i := range s.starts {
		outline := s.outline(i)
		from := c.pixel(outline[len(outline)-1])
		for _, to := range outline {
			to = c.pixel(to)
			if !c.afford(crossingCost*c.addEdge(from, to)) || len(c.crossings) > maxCrossings {
				return false
			}
			from = to
		}
	}
	slices.Sort(c.crossings)
	return true
}

// pixel shifts by an odd fraction, so that the seam between two modules of a
// QR code never falls on the middle of a pixel.
func (c *Canvas) pixel(p Point) Point {
	const shift = 0.013
	return Point{(p.X-c.Window.Min.X)*c.scale.X + shift, (p.Y-c.Window.Min.Y)*c.scale.Y + shift}
}

// pixels returns the part of the canvas whose pixels have their middle in the box.
func (c *Canvas) pixels(b Box) image.Rectangle {
	round := func(p Point) image.Point { return image.Pt(nearest(p.X, c.Rect.Max.X), nearest(p.Y, c.Rect.Max.Y)) }
	return image.Rectangle{round(c.pixel(b.Min)), round(c.pixel(b.Max))}
}

// addEdge returns the number of rows that the edge crosses.
func (c *Canvas) addEdge(from, to Point) int {
	up := from.Y > to.Y
	if up {
		from, to = to, from
	}
	slope := (to.X - from.X) / (to.Y - from.Y)
	start, end := nearest(from.Y, c.Rect.Max.Y), nearest(to.Y, c.Rect.Max.Y)
	for y := start; y < end; y++ {
		x := from.X + (float64(y)+0.5-from.Y)*slope
		c.crossings = append(c.crossings, newCrossing(y, nearest(x, c.Rect.Max.X), up))
	}
	return max(end-start, 0)
}
