package qr

// A shape is what one operator paints, in the space of its content stream.
type shape struct {
	points  []point
	starts  []int // where each outline starts in points
	grey    uint8
	evenOdd bool
	offset  int // in the content
}

func (s *shape) outline(i int) []point {
	if i+1 < len(s.starts) {
		return s.points[s.starts[i]:s.starts[i+1]]
	}
	return s.points[s.starts[i]:]
}

func (s *shape) begin(points ...point) {
	s.starts = append(s.starts, len(s.points))
	s.points = append(s.points, points...)
}

func (s *shape) clear() { s.points, s.starts = s.points[:0], s.starts[:0] }

type ink struct {
	grey uint8
	tint bool // its colour space counts ink, so 1 is dark
}

type graphicsState struct {
	place        matrix
	fill, stroke ink
	lineWidth    float64
	capped       bool // lines reach beyond their ends
}

// A painter follows the operators that draw paths. It ignores text, clipping
// and transparency.
type painter struct {
	lexer
	graphicsState
	saved         []graphicsState
	path, strokes shape

	// rough is set when only small squares matter, and spares the rest.
	rough  bool
	isTint func(colourSpace []byte) bool
	paint  func(*shape)
	inline func(entries, data []byte)
}

const (
	maxSaved  = 1 << 10
	maxPoints = 1 << 17 // of one path; the largest code has half as many
)

func (p *painter) run(content []byte) {
	p.lexer = lexer{content: content}
	p.graphicsState = graphicsState{place: identity, lineWidth: 1}
	p.saved = p.saved[:0]
	p.path.clear()
	for operator := p.next(); operator != nil; operator = p.next() {
		if operator[0] != 'T' && !p.build(operator) && !p.finish(operator) {
			p.changeState(operator)
		}
	}
}

// build carries out an operator that adds to the path.
func (p *painter) build(operator []byte) bool {
	if len(p.path.points) > maxPoints {
		return false
	}
	switch string(operator) {
	case "m":
		p.path.begin(p.point(2))
	case "l":
		p.lineTo(p.point(2))
	case "c": // a curve's control points outline it well enough
		if !p.rough {
			p.lineTo(p.point(6), p.point(4))
		}
		p.lineTo(p.point(2))
	case "v", "y":
		p.lineTo(p.point(4), p.point(2))
	case "re":
		from, size := p.point(4), p.point(2)
		to := from.plus(size)
		p.path.begin(from, point{to.x, from.y}, to, point{from.x, to.y}, from)
	case "h":
		p.close()
	default:
		return false
	}
	return true
}

func (p *painter) lineTo(points ...point) {
	if len(p.path.starts) > 0 {
		p.path.points = append(p.path.points, points...)
	}
}

func (p *painter) close() {
	if n := len(p.path.starts); n > 0 {
		p.lineTo(p.path.outline(n - 1)[0])
	}
}

// finish carries out an operator that paints the path and ends it.
func (p *painter) finish(operator []byte) bool {
	switch string(operator) {
	case "b", "b*", "s":
		p.close()
	case "f", "F", "f*", "B", "B*", "S", "n":
	default:
		return false
	}
	p.strokes.clear()
	switch operator[0] {
	case 'S', 's':
		p.outlineStrokes()
	case 'B', 'b':
		p.outlineStrokes()
		fallthrough
	case 'f', 'F':
		p.path.evenOdd = len(operator) == 2
		p.emit(&p.path, p.fill)
	}
	p.emit(&p.strokes, p.stroke)
	p.path.clear()
	return true
}

// outlineStrokes makes a rectangle of each segment. Some generators draw each
// run of modules as one thick line.
func (p *painter) outlineStrokes() {
	for i := range p.path.starts {
		line := p.path.outline(i)
		for j, to := range line[1:] {
			from := line[j]
			if run := to.minus(from); p.rough && run.dot(run) > 2*p.lineWidth*p.lineWidth {
				continue
			}
			along := point{p.lineWidth / 2, 0}
			if length := to.minus(from).length(); length > 0 {
				along = to.minus(from).times(p.lineWidth / 2 / length)
			}
			if joined := len(line) > 2; joined || p.capped {
				from, to = from.minus(along), to.plus(along)
			}
			aside := point{-along.y, along.x}
			p.strokes.begin(from.plus(aside), to.plus(aside), to.minus(aside), from.minus(aside))
		}
	}
}

func (p *painter) emit(s *shape, with ink) {
	if len(s.points) == 0 {
		return
	}
	for i, at := range s.points {
		s.points[i] = p.place.apply(at)
	}
	s.grey, s.offset = with.grey, p.at
	p.paint(s)
}

func (p *painter) changeState(operator []byte) {
	switch string(operator) {
	case "q":
		if len(p.saved) < maxSaved {
			p.saved = append(p.saved, p.graphicsState)
		}
	case "Q":
		if last := len(p.saved) - 1; last >= 0 {
			p.graphicsState, p.saved = p.saved[last], p.saved[:last]
		}
	case "cm":
		p.place = p.place.after(matrix{p.point(6), p.point(4), p.point(2)})
	case "w":
		p.lineWidth = p.number(1)
	case "J":
		p.capped = p.number(1) != 0
	case "BI":
		p.inline(p.inlineImage())
	default:
		if !p.rough {
			p.changeColour(operator)
		}
	}
}

func (p *painter) changeColour(operator []byte) {
	switch string(operator) {
	case "g", "rg", "k":
		p.fill = p.colour(false)
	case "G", "RG", "K":
		p.stroke = p.colour(false)
	case "sc", "scn":
		p.fill = p.colour(p.fill.tint)
	case "SC", "SCN":
		p.stroke = p.colour(p.stroke.tint)
	case "cs":
		p.fill = ink{tint: p.isTint(p.operand(1))}
	case "CS":
		p.stroke = ink{tint: p.isTint(p.operand(1))}
	}
}

// colour tells grey, RGB and CMYK by the number of operands. A pattern counts
// as black.
func (p *painter) colour(tint bool) ink {
	var light float64
	switch {
	case p.count == 0 || p.operand(1)[0] == '/':
	case tint:
		light = 1 - p.number(1)
	case p.count == 1:
		light = p.number(1)
	case p.count == 3:
		light = (p.number(3) + p.number(2) + p.number(1)) / 3
	case p.count == 4:
		light = 1 - (p.number(4)+p.number(3)+p.number(2))/3 - p.number(1)
	}
	return ink{uint8(255 * min(max(light, 0), 1)), tint}
}
