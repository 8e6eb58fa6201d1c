package qr

import (
	"bytes"
	"slices"

	"github.com/pdfcpu/pdfcpu/pkg/pdfcpu/types"
)

// However a generator joins modules into runs or outlines, some modules have no
// neighbour of their colour. A drawn code therefore shows as a cluster of
// small squares of one size, which tables and charts seldom have.
type cluster struct {
	module  point // the size of a square
	bounds  box   // of the squares' centres
	squares int
	first   int // the offset of the shape that holds its first square
}

const (
	// reach is how many modules may lie between a cluster and its next square,
	// or the edge of its code.
	reach = 16
	// The fewest squares, and the fewest modules that they span, in a code.
	fewestSquares, leastSpan = 6, 7
	// squareCorners is the most points that a square has if it is rounded.
	squareCorners = 18
	// openClusters is how many clusters may be in the making at once, and
	// maxClusters how many are painted for one stream.
	openClusters, maxClusters = 8, 8
)

func (c *cluster) couldBeCode() bool {
	size := c.bounds.size()
	across, down := size.x/c.module.x, size.y/c.module.y
	return c.squares >= fewestSquares && min(across, down) >= leastSpan && within(3, across, down)
}

// clusters gathers the squares of a drawing as it is painted.
type clusters struct{ open, done []cluster }

func (cs *clusters) see(s *shape) {
	for i := range s.starts {
		outline := s.outline(i)
		if len(outline) < 4 || len(outline) > squareCorners {
			continue
		}
		b := boxAround(outline)
		if size := b.size(); size.x > 0 && within(1.4, size.x, size.y) {
			cs.add(b.low.plus(size.times(0.5)), size, s.offset)
		}
	}
}

func (cs *clusters) add(centre, size point, offset int) {
	for i := range slices.Backward(cs.open) {
		c := &cs.open[i]
		if within(1.25, c.module.x, size.x) && c.bounds.grown(reach*size.x).holds(centre) {
			c.bounds = c.bounds.with(centre)
			c.squares++
			if last := &cs.open[len(cs.open)-1]; c != last {
				*c, *last = *last, *c
			}
			return
		}
	}
	if len(cs.open) == openClusters {
		cs.closeOldest()
	}
	cs.open = append(cs.open, cluster{size, box{centre, centre}, 1, offset})
}

func (cs *clusters) closeOldest() {
	if cs.open[0].couldBeCode() && len(cs.done) < maxClusters {
		cs.done = append(cs.done, cs.open[0])
	}
	cs.open = slices.Delete(cs.open, 0, 1)
}

// mayDrawCode spares a page of text the lexer. The smallest code takes dozens
// of outlines, each begun by re or m, or else an inline image.
func mayDrawCode(content []byte) bool {
	const fewestRectangles, fewestOutlines = 40, 15
	return hasOperators(content, "re", fewestRectangles) || hasOperators(content, "m", fewestOutlines) || hasOperators(content, "BI", 1)
}

// hasOperators may take a word in a string for an operator.
func hasOperators(content []byte, operator string, least int) bool {
	for at := 0; least > 0; at++ {
		i := bytes.IndexByte(content[at:], operator[0])
		if i < 0 {
			return false
		}
		at += i
		end := at + len(operator)
		if (at == 0 || classes[content[at-1]] != letter) && bytes.HasPrefix(content[at:], []byte(operator)) &&
			(end == len(content) || classes[content[end]] > numeric) && !onlyClips(content[end:]) {
			least--
		}
	}
	return true
}

// onlyClips reports whether a path ends here unpainted. Word processors put
// one such rectangle around each run of text.
func onlyClips(rest []byte) bool {
	l := lexer{content: rest[:min(len(rest), len("\r\nW*\r\nn\r\n"))]}
	clip := l.next()
	return len(clip) > 0 && clip[0] == 'W' && string(l.next()) == "n"
}

// searchDrawing returns the codes that a content stream draws or holds as
// inline images. A first run only looks for clusters, and keeps no shapes. Few
// streams have one, and only those are run again to paint it.
func (s *search) searchDrawing(content []byte, resources types.Dict) (texts []string) {
	if !mayDrawCode(content) {
		return nil
	}
	var seen clusters
	p := &s.painter
	p.isTint = func(name []byte) bool {
		return s.baseSpace(s.definition(types.Name(bytes.TrimPrefix(name, []byte("/"))), resources)).tint
	}
	p.inline = func(entries, data []byte) { texts = append(texts, s.searchInline(entries, data, resources)...) }
	p.paint, p.rough = seen.see, true
	p.run(content)
	for len(seen.open) > 0 {
		seen.closeOldest()
	}

	var canvases []*canvas
	for _, c := range seen.done {
		if canvas := s.newCanvas(c); canvas != nil {
			canvases = append(canvases, canvas)
		}
	}
	if len(canvases) == 0 {
		return texts
	}
	p.inline, p.rough = func(_, _ []byte) {}, false
	p.paint = func(painted *shape) {
		bounds := boxAround(painted.points)
		for _, c := range canvases {
			// A later shape that covers it all is a clipped or see-through one.
			hides := painted.offset > c.first && bounds.holds(c.bounds.low) && bounds.holds(c.bounds.high) && len(painted.starts) == 1
			if bounds.meets(c.window) && !hides {
				c.fill(painted, s.afford)
			}
		}
	}
	p.run(content)
	for _, c := range canvases {
		texts = append(texts, s.read(c.bitmap)...)
	}
	return texts
}
