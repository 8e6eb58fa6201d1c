package page

import "math"

// Shape is what one operator paints.
type Shape struct {
	Box   Box
	Order int // among the shapes of its page

	points  []Point
	starts  []int // where each outline starts in points
	curves  int   // outlines that have a curve
	curved  bool  // the last one has
	grey    uint8
	evenOdd bool
	clip    Box
}

// Outlines returns the number of separate outlines.
func (s *Shape) Outlines() int { return len(s.starts) }

func (s *Shape) outline(i int) []Point {
	if i+1 < len(s.starts) {
		return s.points[s.starts[i]:s.starts[i+1]]
	}
	return s.points[s.starts[i]:]
}

func (s *Shape) begin(points ...Point) {
	s.starts, s.curved = append(s.starts, len(s.points)), false
	s.points = append(s.points, points...)
}

func (s *Shape) lineTo(p Point) {
	if len(s.starts) > 0 {
		s.points = append(s.points, p)
	}
}

func (s *Shape) close() {
	if n := len(s.starts); n > 0 {
		s.lineTo(s.outline(n - 1)[0])
	}
}

func (s *Shape) clear() { s.points, s.starts, s.curves = s.points[:0], s.starts[:0], 0 }

func (s *Shape) transform(m *matrix) {
	for i, at := range s.points {
		s.points[i] = m.apply(at)
	}
	s.Box = boxAround(s.points...)
}

// fillsBox reports whether the shape is a rectangle, perhaps a rounded one.
func (s *Shape) fillsBox() bool {
	const mostPoints, nearly = 32, 0.95
	if len(s.points) > mostPoints {
		return false
	}
	share, areas := 0.0, 0
	for i := range s.starts {
		if outline := s.outline(i); len(outline) > 2 {
			share, areas = convexArea(outline)/s.Box.area(), areas+1
		}
	}
	return areas == 1 && share >= nearly && share < 2-nearly // an outline that goes round twice may be hollow
}

// convexArea returns the area inside an outline, or 0 if it has a dent or a hole.
func convexArea(outline []Point) float64 {
	signed, unsigned := 0.0, 0.0
	for i := 2; i < len(outline); i++ {
		twice := outline[i-1].Minus(outline[0]).Cross(outline[i].Minus(outline[0]))
		signed, unsigned = signed+twice, unsigned+math.Abs(twice)
	}
	const rounding = 1 + 1e-6
	if unsigned > math.Abs(signed)*rounding {
		return 0
	}
	return unsigned / 2
}

// maxPoints bounds one path. The largest QR code has half as many.
const maxPoints = 1 << 17

// buildPath carries out an operator that adds to the path.
func (in *interpreter) buildPath(operator []byte) bool {
	if len(in.path.points) > maxPoints {
		return false
	}
	switch string(operator) {
	case "m":
		in.path.begin(in.point(2))
	case "l":
		in.path.lineTo(in.point(2))
	case "c":
		in.curveTo(6)
	case "v", "y":
		in.curveTo(4)
	case "re":
		from, size := in.point(4), in.point(2)
		to := from.Plus(size)
		in.path.begin(from, Point{to.X, from.Y}, to, Point{from.X, to.Y}, from)
	case "h":
		in.path.close()
	default:
		return false
	}
	return true
}

// curveTo adds a curve whose first control point is so many operands back.
// Unless the page is painted, a straight line serves.
func (in *interpreter) curveTo(first int) {
	s, to := &in.path, in.point(2)
	if !s.curved {
		s.curves, s.curved = s.curves+1, true
	}
	if in.paintShape != nil && len(s.points) > 0 {
		from, one, other := s.points[len(s.points)-1], in.point(first), in.point(4)
		for _, t := range [...]float64{0.25, 0.5, 0.75} {
			u := 1 - t
			s.lineTo(from.Times(u * u * u).Plus(one.Times(3 * u * u * t)).Plus(other.Times(3 * u * t * t)).Plus(to.Times(t * t * t)))
		}
	}
	s.lineTo(to)
}

// endPath carries out an operator that paints the path or clips to it.
func (in *interpreter) endPath(operator []byte) bool {
	switch string(operator) {
	case "W", "W*":
		in.clipping = true
		return true
	case "b", "b*", "s":
		in.path.close()
	case "f", "F", "f*", "B", "B*", "S", "n":
	default:
		return false
	}
	if len(in.path.points) > 0 {
		kind := operator[0] | ' ' // in lower case
		in.path.evenOdd = len(operator) == 2
		in.paintPath(kind == 'f' || kind == 'b', kind == 's' || kind == 'b')
	}
	in.path.clear()
	in.clipping = false
	return true
}

func (in *interpreter) paintPath(filled, stroked bool) {
	filled, stroked = filled && in.shows(in.fill), stroked && in.shows(in.stroke)
	if in.strokes.clear(); stroked {
		in.outlineStrokes()
	}
	path := &in.path
	path.transform(&in.ctm)
	area, clipping := path.Box, in.clipping
	solid := (filled || clipping) && path.fillsBox()
	if area.Meets(in.clip) && (stroked && !in.stroke.like(paper) || filled && !area.empty()) {
		in.points += len(path.points)
	}
	if filled {
		in.emit(path, in.fill)
		in.addPatch(area, in.fill, solid)
		in.countCurves()
	}
	if stroked {
		in.addStroke(area)
	}
	if len(in.strokes.points) > 0 {
		in.strokes.transform(&in.ctm)
		in.emit(&in.strokes, in.stroke)
	}
	if in.clipping = false; filled && in.fill.pattern != nil {
		in.drawPattern(in.fill.pattern, area)
	}
	if clipping {
		in.clip, in.oddClip = in.clip.clippedTo(area), in.oddClip || !solid
	}
}

// outlineStrokes makes a rectangle of each segment. Some generators draw each
// run of a QR code's modules as one thick line.
func (in *interpreter) outlineStrokes() {
	for i := range in.path.starts {
		line := in.path.outline(i)
		if in.paintShape == nil && len(line) > 2 {
			continue // it is no square
		}
		for j, to := range line[1:] {
			from := line[j]
			if run := to.Minus(from); in.paintShape == nil && run.Dot(run) > 2*in.lineWidth*in.lineWidth {
				continue
			}
			along := Point{in.lineWidth / 2, 0}
			if length := to.Minus(from).Length(); length > 0 {
				along = to.Minus(from).Times(in.lineWidth / 2 / length)
			}
			if joined := len(line) > 2; joined || in.capped {
				from, to = from.Minus(along), to.Plus(along)
			}
			aside := Point{-along.Y, along.X}
			in.strokes.begin(from.Plus(aside), to.Plus(aside), to.Minus(aside), from.Minus(aside))
		}
	}
}
