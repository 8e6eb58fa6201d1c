package qr

import "math"

type point struct{ x, y float64 }

func (p point) plus(q point) point    { return point{p.x + q.x, p.y + q.y} }
func (p point) minus(q point) point   { return point{p.x - q.x, p.y - q.y} }
func (p point) times(k float64) point { return point{p.x * k, p.y * k} }
func (p point) dot(q point) float64   { return p.x*q.x + p.y*q.y }
func (p point) length() float64       { return math.Sqrt(p.dot(p)) }

// A box is an upright rectangle.
type box struct{ low, high point }

func boxAround(points []point) box {
	b := box{points[0], points[0]}
	for _, p := range points[1:] {
		b = b.with(p)
	}
	return b
}

// with avoids min and max, which are slow on floats.
func (b box) with(p point) box {
	if p.x < b.low.x {
		b.low.x = p.x
	} else if p.x > b.high.x {
		b.high.x = p.x
	}
	if p.y < b.low.y {
		b.low.y = p.y
	} else if p.y > b.high.y {
		b.high.y = p.y
	}
	return b
}

func (b box) grown(by float64) box {
	return box{b.low.minus(point{by, by}), b.high.plus(point{by, by})}
}

func (b box) size() point { return b.high.minus(b.low) }

func (b box) holds(p point) bool {
	return b.low.x <= p.x && p.x <= b.high.x && b.low.y <= p.y && p.y <= b.high.y
}

func (b box) meets(c box) bool {
	return b.low.x <= c.high.x && c.low.x <= b.high.x && b.low.y <= c.high.y && c.low.y <= b.high.y
}

// A matrix is a PDF transformation: the images of the two unit vectors and of
// the origin.
type matrix struct{ x, y, origin point }

var identity = matrix{x: point{1, 0}, y: point{0, 1}}

func (m matrix) turn(p point) point  { return m.x.times(p.x).plus(m.y.times(p.y)) }
func (m matrix) apply(p point) point { return m.turn(p).plus(m.origin) }

// after returns the transformation that applies inner, then m.
func (m matrix) after(inner matrix) matrix {
	return matrix{m.turn(inner.x), m.turn(inner.y), m.apply(inner.origin)}
}

// within reports whether a and b differ by no more than that factor.
func within(factor, a, b float64) bool { return a <= b*factor && b <= a*factor }
