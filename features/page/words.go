package page

import (
	"math"
	"strings"
)

// A word is a run of glyphs without a gap.
type word struct {
	start, end      int   // in Page.text
	from, to        Point // on the baseline
	along           Point // a unit vector
	box             Box
	size            float64
	glyphs, unknown int
	colour          colour
	hidden          bool
	clips           bool // it is legible, and has become the clip
	afterSpace      bool
}

const (
	maxWords = 1 << 16
	// Distances in units of the font's size: the narrowest space, and how far
	// kerning or an accent moves a glyph back or off the baseline.
	wordGap, overlap, drift = 0.11, 0.6, 0.3
	ascent, descent         = 0.8, 0.2
)

// weight counts a word. Loose letters count for nothing, so that spacing them
// cannot make a page wordy. Scripts without spaces have about four letters to a word.
func (w *word) weight() int {
	if w.end-w.start >= 3*w.glyphs && w.unknown == 0 {
		return w.glyphs / 4
	}
	return min(w.glyphs/2, 1)
}

// positionGlyph starts a word, unless the next glyph continues the last.
func (in *interpreter) positionGlyph() {
	p, w := &in.pen, &in.word
	at := p.at(in.advance)
	if w.glyphs > 0 && w.hidden == p.hidden && w.colour == p.colour && w.along.Dot(p.along) > sameDirection {
		move := at.Minus(w.to)
		if ahead := move.Dot(w.along); ahead < wordGap*w.size && ahead > -overlap*w.size && math.Abs(move.Cross(w.along)) < drift*w.size {
			return
		}
	}
	in.endWord()
	w.start, w.from, w.along, w.size, w.unknown = len(in.page.text), at, p.along, p.size, 0
	w.colour, w.hidden, w.clips, w.afterSpace = p.colour, p.hidden, p.clips, in.spaced
	in.wordClip, in.spaced = in.clip, false
}

func (in *interpreter) addGlyph(g *glyph) {
	p := in.page
	if in.word.glyphs++; len(g.text) == 1 {
		p.text = append(p.text, g.text[0]) // far cheaper than a copy
	} else if p.text = append(p.text, g.text...); g.text == unknownText {
		in.word.unknown++
	}
}

// endWord adds the word in the making to the page.
func (in *interpreter) endWord() {
	w, p := &in.word, in.page
	if w.glyphs == 0 {
		return
	}
	clip, up := &in.wordClip, Point{w.along.Y, -w.along.X}.Times(w.size)
	w.end = len(p.text)
	left, right := ordered(w.from.X, w.to.X)
	top, bottom := ordered(w.from.Y, w.to.Y)
	before, after := ordered(up.X*ascent, -up.X*descent)
	above, below := ordered(up.Y*ascent, -up.Y*descent)
	w.box.Min, w.box.Max = Point{left + before, top + above}, Point{right + after, bottom + below}
	if !clip.Holds(w.box.Min) || !clip.Holds(w.box.Max) {
		const enough = 0.25
		w.hidden = w.hidden || !(w.box.clippedTo(*clip).area() > enough*w.box.area())
	}
	if !w.hidden && (!w.colour.like(paper) || len(in.patches) > 0) {
		in.likelyWords += w.weight()
		p.painted = p.painted || !w.colour.like(paper)
	}
	if len(p.words) < maxWords {
		p.words = append(p.words, *w)
	} else {
		p.fail(tooMuchText)
	}
	w.glyphs = 0
}

// showIn sets a text string in an area, line by line, in a font of usual proportions.
func (in *interpreter) showIn(area Box, text []byte) {
	const size, letterWidth = 10, 5
	if in.likelyWords >= in.enoughWords || !in.affordText(text) {
		return
	}
	at := area.Min.Plus(Point{0, size * ascent})
	for field := range strings.FieldsSeq(textString(text)) {
		width := float64(letterWidth * len(field))
		if at.X > area.Min.X && at.X+width > area.Max.X {
			at = Point{area.Min.X, at.Y + size}
		}
		in.endWord()
		in.wordClip = area.Grown(size).clippedTo(in.clip)
		in.word = word{
			start: len(in.page.text), from: at, to: at.Plus(Point{width, 0}), along: Point{1, 0},
			size: size, glyphs: len(field), afterSpace: true, hidden: area.empty(),
		}
		in.page.text = append(in.page.text, field...)
		at.X += width + letterWidth
	}
}
