package page

import (
	"math"
	"math/bits"
)

// Point is a position on a page, in points from its top left corner as it is
// displayed.
type Point struct{ X, Y float64 }

// Plus returns p + q.
func (p Point) Plus(q Point) Point { return Point{p.X + q.X, p.Y + q.Y} }

// Minus returns p - q.
func (p Point) Minus(q Point) Point { return Point{p.X - q.X, p.Y - q.Y} }

// Times returns p scaled by k.
func (p Point) Times(k float64) Point { return Point{p.X * k, p.Y * k} }

// Dot returns the dot product.
func (p Point) Dot(q Point) float64 { return p.X*q.X + p.Y*q.Y }

// Cross returns the signed area of the parallelogram between p and q.
func (p Point) Cross(q Point) float64 { return p.X*q.Y - p.Y*q.X }

// Length returns the distance from the origin.
func (p Point) Length() float64 { return math.Sqrt(p.Dot(p)) }

// Box is an upright rectangle.
type Box struct{ Min, Max Point }

func boxAround(points ...Point) Box {
	b := Box{points[0], points[0]}
	for _, p := range points[1:] {
		b = b.With(p)
	}
	return b
}

// With returns the box grown to hold p. It avoids min and max, which are slow on floats.
func (b Box) With(p Point) Box {
	if p.X < b.Min.X {
		b.Min.X = p.X
	} else if p.X > b.Max.X {
		b.Max.X = p.X
	}
	if p.Y < b.Min.Y {
		b.Min.Y = p.Y
	} else if p.Y > b.Max.Y {
		b.Max.Y = p.Y
	}
	return b
}

// ordered is cheaper than min and max.
func ordered(a, b float64) (low, high float64) {
	if b < a {
		return b, a
	}
	return a, b
}

// Grown returns the box with a margin.
func (b Box) Grown(by float64) Box {
	return Box{b.Min.Minus(Point{by, by}), b.Max.Plus(Point{by, by})}
}

// Size returns the width and the height.
func (b Box) Size() Point { return b.Max.Minus(b.Min) }

// Centre returns the middle.
func (b Box) Centre() Point { return b.Min.Plus(b.Max).Times(0.5) }

// Holds reports whether p is inside or on the edge.
func (b Box) Holds(p Point) bool {
	return b.Min.X <= p.X && p.X <= b.Max.X && b.Min.Y <= p.Y && p.Y <= b.Max.Y
}

// Meets reports whether the boxes touch or overlap.
func (b Box) Meets(c Box) bool {
	return b.Min.X <= c.Max.X && c.Min.X <= b.Max.X && b.Min.Y <= c.Max.Y && c.Min.Y <= b.Max.Y
}

func (b Box) empty() bool { return !(b.Min.X < b.Max.X && b.Min.Y < b.Max.Y) }

func (b Box) area() float64 {
	if b.empty() {
		return 0
	}
	return b.Size().X * b.Size().Y
}

func (b Box) union(c Box) Box { return b.With(c.Min).With(c.Max) }

func (b Box) clippedTo(c Box) Box {
	return Box{Point{max(b.Min.X, c.Min.X), max(b.Min.Y, c.Min.Y)}, Point{min(b.Max.X, c.Max.X), min(b.Max.Y, c.Max.Y)}}
}

// ShareUnder returns how much of the box the tiles cover, overlaps counted
// once, on a grid of 64 by 64.
func (b Box) ShareUnder(tiles []Box) float64 {
	const cells = 64
	cell := func(at, from, to float64) int { return nearest((at-from)/(to-from)*cells, cells) }
	var rows [cells]uint64
	for _, tile := range tiles {
		if tile = tile.clippedTo(b); tile.empty() {
			continue
		}
		columns := uint64(1)<<cell(tile.Max.X, b.Min.X, b.Max.X) - uint64(1)<<cell(tile.Min.X, b.Min.X, b.Max.X)
		for y, end := cell(tile.Min.Y, b.Min.Y, b.Max.Y), cell(tile.Max.Y, b.Min.Y, b.Max.Y); y < end; y++ {
			rows[y] |= columns
		}
	}
	covered := 0
	for _, row := range rows {
		covered += bits.OnesCount64(row)
	}
	return float64(covered) / (cells * cells)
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

// A matrix is a PDF transformation: the images of the two unit vectors and of
// the origin.
type matrix struct{ x, y, origin Point }

var (
	identity   = matrix{x: Point{1, 0}, y: Point{0, 1}}
	unitSquare = Box{Max: Point{1, 1}}
)

func (m *matrix) applyLinear(p Point) Point {
	return Point{m.x.X*p.X + m.y.X*p.Y, m.x.Y*p.X + m.y.Y*p.Y}
}

func (m *matrix) apply(p Point) Point { return m.applyLinear(p).Plus(m.origin) }

// after returns the transformation that applies inner, then m.
func (m *matrix) after(inner matrix) matrix {
	return matrix{m.applyLinear(inner.x), m.applyLinear(inner.y), m.apply(inner.origin)}
}

func (m *matrix) inverse() matrix {
	k := 1 / m.x.Cross(m.y)
	back := matrix{x: Point{m.y.Y, -m.x.Y}.Times(k), y: Point{-m.y.X, m.x.X}.Times(k)}
	back.origin = back.applyLinear(m.origin).Times(-1)
	return back
}

// around returns the box around the image of b.
func (m *matrix) around(b Box) Box {
	return boxAround(m.apply(b.Min), m.apply(b.Max), m.apply(Point{b.Min.X, b.Max.Y}), m.apply(Point{b.Max.X, b.Min.Y}))
}

// keepsBoxes reports whether upright rectangles stay so, give or take a degree.
func (m *matrix) keepsBoxes() bool {
	const slack = 1.04
	return m.around(unitSquare).area() <= slack*math.Abs(m.x.Cross(m.y))
}
