package page

import (
	"math"
	"slices"
)

// A patch is a painted area that is large enough to be under or over a word.
type patch struct {
	box    Box
	colour colour
	solid  bool // nothing shows through anywhere in the box
	words  int  // how many were shown before it
}

const (
	maxPatches = 1 << 16
	// bands cut the page into rows, so that a word is compared only with the patches near it.
	bands = 32
)

// tiny returns the size of a font that no one can read. It depends on the page,
// because viewers fit the page to the window.
func (p *Page) tiny() float64 { return min(p.Box.Max.X, p.Box.Max.Y) / 250 }

// addPatch notes that an area was painted, all of it if solid is set.
func (in *interpreter) addPatch(area Box, with ink, solid bool) {
	if !in.shows(with) || !area.Meets(in.clip) || in.clip.empty() {
		return
	}
	in.paintGlyphClip()
	in.page.painted = in.page.painted || !with.like(paper) && with.pattern == nil
	area = area.clippedTo(in.clip)
	if size, least := area.Size(), in.page.tiny(); size.X < least || size.Y < least || in.paintShape != nil {
		return
	}
	if len(in.patches) == maxPatches {
		in.patches = append(in.patches[:0], in.patches[maxPatches/2:]...)
	}
	in.endWord()
	in.patches = append(in.patches, patch{area, with.colour, solid && in.covers(with) && with.pattern == nil, len(in.page.words)})
}

// paintGlyphClip makes words visible that were only a clip, as for a headline with a gradient.
func (in *interpreter) paintGlyphClip() {
	if in.glyphClip == 0 {
		return
	}
	in.endWord()
	words := in.page.words[in.glyphClip-1:]
	in.doc.work -= len(words)
	for i := range words {
		if w := &words[i]; w.clips && w.box.Meets(in.page.Box) {
			w.hidden, w.colour = false, colour{}
		}
	}
	in.glyphClip = 0
}

// addStroke notes a line along the edge of an area. A thick one can be a button.
func (in *interpreter) addStroke(area Box) {
	width := math.Abs(in.lineWidth) * in.ctm.x.Length()
	if width >= in.page.tiny() {
		in.addPatch(area.Grown(width/2), in.stroke, false)
	} else if area.Meets(in.clip) {
		in.page.painted = in.page.painted || !in.stroke.like(paper)
	}
}

// hideByGround hides the words that are covered, or of the colour of their ground.
func (in *interpreter) hideByGround() {
	p := in.page
	if len(p.words) == 0 {
		return
	}
	band := func(y float64) int { return nearest(y/p.Box.Max.Y*bands, bands) }
	inBand := &in.bands
	for b := range inBand {
		inBand[b] = inBand[b][:0]
	}
	for i := range in.patches {
		for b, last := band(in.patches[i].box.Min.Y), band(in.patches[i].box.Max.Y); b <= last; b++ {
			inBand[b] = append(inBand[b], &in.patches[i])
		}
	}
	for i := range p.words {
		if w := &p.words[i]; !w.hidden {
			w.hidden = !standsOut(w, i, inBand[band(w.box.Centre().Y)])
		}
	}
}

// standsOut looks down through the patches at the middle of a word. In doubt,
// as on a picture, the word is visible.
func standsOut(w *word, index int, patches []*patch) bool {
	const deepest = 512
	centre := w.box.Centre()
	for i, p := range slices.Backward(patches) {
		switch {
		case len(patches)-i > deepest:
			return true
		case !p.box.Holds(centre):
		case p.words > index:
			if around := p.box.Grown(w.size / 3); p.solid && around.Holds(w.box.Min) && around.Holds(w.box.Max) {
				return false
			}
		case !p.colour.like(w.colour):
			return true
		case p.solid:
			return false
		}
	}
	return !w.colour.like(paper)
}
