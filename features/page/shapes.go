package page

import "slices"

const (
	// maxSquares is enough for four of the largest QR codes.
	maxSquares = 1 << 16
	// squareCorners is the most points that a square has if it is rounded.
	squareCorners = 18
	// outlinedCurves is the number of round letters in a short sentence.
	outlinedCurves = 24
)

// Paint calls paint for each shape of the page, in order. The shape is valid
// only during the call.
func (p *Page) Paint(paint func(*Shape)) { p.replay(paint, func(*Image) {}) }

// replay runs the page again, and reports whether it came to the end.
func (p *Page) replay(shape func(*Shape), image func(*Image)) bool {
	// A replay has its own allowance. Otherwise a page could use up the
	// document's in the first reading, and its code would never be painted.
	defer func(left int) { p.doc.work = left }(p.doc.work)
	p.doc.work = allowance
	again := *p
	in := again.newInterpreter(0)
	in.paintShape, in.paintImage = shape, image
	in.runPage()
	return p.doc.work >= 0 && !in.cut
}

func (in *interpreter) emit(s *Shape, with ink) {
	if s == &in.path {
		in.shapes++
	}
	if in.paintShape == nil {
		in.keepSquares(s)
		return
	}
	s.Order, s.grey, s.clip = in.shapes, with.grey(), in.clip
	if with.pattern == nil || s.Outlines() > 1 { // else the pattern's own content shows
		in.paintShape(s)
	}
}

func (in *interpreter) keepSquares(s *Shape) {
	for i := range s.starts {
		outline := s.outline(i)
		if len(outline) < 4 || len(outline) > squareCorners || len(in.page.Squares) == maxSquares {
			continue
		}
		b, stretch := boxAround(outline...), 1.4
		if s.curves > 0 {
			stretch = 1.02 // many a letter is nearly as wide as high
		}
		if size := b.Size(); size.X > 0 && size.X <= stretch*size.Y && size.Y <= stretch*size.X && isSymmetric(outline, b) {
			in.page.Squares = append(in.page.Squares, Square{b, in.shapes})
		}
	}
}

// isSymmetric reports whether the first corners have their opposites, as they do in a square or a dot.
func isSymmetric(outline []Point, b Box) bool {
	slack := b.Size().X / 16
	for _, corner := range outline[:2] {
		opposite := b.Min.Plus(b.Max).Minus(corner)
		if !slices.ContainsFunc(outline, Box{opposite, opposite}.Grown(slack).Holds) {
			return false
		}
	}
	return true
}

// countCurves counts the outlines of the path that may be letters: it is no
// higher than a headline, or it has as many of them as a paragraph.
func (in *interpreter) countCurves() {
	const headline = 0.08
	s := &in.path
	if s.curves > 0 && s.Box.Meets(in.clip) && (s.Box.Size().Y < headline*in.page.Box.Max.Y || s.curves >= outlinedCurves) {
		in.curves += s.curves
	}
}
