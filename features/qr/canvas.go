package qr

import (
	"bytes"
	"slices"
)

// A canvas is a picture of a cluster and its surroundings.
type canvas struct {
	*bitmap
	cluster
	window    box
	scale     point
	crossings []crossing
}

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

// modulePixels leaves a rotated module nearly three pixels wide.
const modulePixels = 4

// newCanvas returns a white canvas, or nil for a cluster that is too large.
func (s *search) newCanvas(c cluster) *canvas {
	window := c.bounds.grown(reach * c.module.x)
	scale := point{modulePixels / c.module.x, modulePixels / c.module.y}
	width, height := window.size().x*scale.x, window.size().y*scale.y
	const most = 2 * largestCode * modulePixels // codes side by side share a cluster
	if !(width >= 1 && width <= most && height >= 1 && height <= most) || !s.afford(int(width*height)) {
		return nil
	}
	picture := s.newBitmap(int(width), int(height))
	white := bytes.Repeat([]byte{0xff}, picture.width)
	for y := range picture.height {
		copy(picture.row(y), white)
	}
	return &canvas{bitmap: picture, cluster: c, window: window, scale: scale}
}

// fill paints a shape, as far as it can afford the work.
func (c *canvas) fill(s *shape, afford func(work int) bool) {
	c.crossings = c.crossings[:0]
	for i := range s.starts {
		outline := s.outline(i)
		from := c.pixel(outline[len(outline)-1])
		for _, to := range outline {
			to = c.pixel(to)
			if !afford(crossingCost * c.addEdge(from, to)) {
				return
			}
			from = to
		}
	}
	slices.Sort(c.crossings)
	winding := 0
	for i := 1; i < len(c.crossings); i++ {
		from, to := c.crossings[i-1], c.crossings[i]
		winding += from.winding()
		if winding == 0 || s.evenOdd && winding%2 == 0 || from.y() != to.y() {
			continue
		}
		span := c.row(from.y())[from.x():to.x()]
		if !afford(len(span) / 4) {
			return
		}
		for x := range span {
			span[x] = s.grey
		}
	}
}

// pixel shifts by an odd fraction, so that the seam between two modules never
// falls on the middle of a pixel.
func (c *canvas) pixel(p point) point {
	const shift = 0.013
	return point{(p.x-c.window.low.x)*c.scale.x + shift, (p.y-c.window.low.y)*c.scale.y + shift}
}

// addEdge returns the number of rows that the edge crosses.
func (c *canvas) addEdge(from, to point) int {
	up := from.y > to.y
	if up {
		from, to = to, from
	}
	slope := (to.x - from.x) / (to.y - from.y)
	start, end := nearest(from.y, c.height), nearest(to.y, c.height)
	for y := start; y < end; y++ {
		x := from.x + (float64(y)+0.5-from.y)*slope
		c.crossings = append(c.crossings, newCrossing(y, nearest(x, c.width), up))
	}
	return max(end-start, 0)
}

// nearest rounds to the nearest of 0 to most, whatever the number.
func nearest(v float64, most int) int {
	switch {
	case v >= float64(most):
		return most
	case v > 0:
		return int(v + 0.5)
	}
	return 0
}
