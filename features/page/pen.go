package page

import "math"

// A pen says where and how the glyphs of one operator go.
type pen struct {
	origin        Point // of the line
	colour        colour
	hidden, clips bool

	// The rest follows from the slant, which seldom changes between operators.
	slant     slant
	step      Point // one unit of advance along the line
	along     Point // a unit vector
	size, gap float64
	legible   bool
}

// A slant is all that decides the size and the direction of glyphs.
type slant struct {
	x, y          Point // the unit vectors of the text, on the page
	size, stretch float64
	font          *font
}

// at returns the point that is so far from the start of the line.
func (p *pen) at(advance float64) Point { return p.origin.Plus(p.step.Times(advance)) }

func (in *interpreter) placePen() {
	p, s := &in.pen, &in.pen.slant
	x, y := in.ctm.applyLinear(in.line.x), in.ctm.applyLinear(in.line.y)
	p.origin = y.Times(in.rise).Plus(in.ctm.apply(in.line.origin))
	if x == s.x && y == s.y && in.fontSize == s.size && in.stretch == s.stretch && in.font.font == s.font {
		return
	}
	*s = slant{x, y, in.fontSize, in.stretch, in.font.font}
	if p.step = x.Times(in.stretch); in.font.vertical {
		p.step = y.Times(-1)
	}
	unit, em := p.step.Length(), math.Abs(in.fontSize)*in.font.height
	p.along = p.step.Times(math.Copysign(1/unit, in.fontSize))
	p.size, p.gap = math.Abs(x.Cross(y))/x.Length()*em, wordGap*em
	p.legible = p.size >= in.page.tiny() && unit*em >= in.page.tiny()/2
}

func (in *interpreter) inkPen() {
	const stroked, unpainted = 1, 3
	p, with, mode := &in.pen, &in.fill, in.mode&3
	if mode == stroked || mode != 0 && (!in.shows(*with) || with.like(paper)) {
		with = &in.stroke
	}
	p.colour = with.colour
	p.clips = in.mode >= firstClipMode && p.legible
	p.hidden = mode == unpainted || !in.shows(*with) || !p.legible
}
