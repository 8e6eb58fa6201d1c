package qr

import (
	"slices"

	"pdfverdict/features/page"
)

// However a generator joins modules into runs or outlines, some modules have no
// neighbour of their colour. A drawn code therefore shows as a cluster of
// small squares of one size, which tables and charts seldom have.
type cluster struct {
	module  page.Point // the size of a square
	bounds  page.Box   // of the squares' centres
	squares int
	first   int // the shape that holds its first square
}

const (
	// reach is how many modules may lie between a cluster and its next square,
	// or the edge of its code.
	reach = 16
	// The fewest squares, and the fewest modules that they span, in a code.
	fewestSquares, leastSpan = 6, 7
	// About three modules in a hundred are dark and stand alone.
	leastDensity = 0.015
	// openClusters is how many clusters may be in the making at once, and
	// maxClusters how many are painted for one page.
	openClusters, maxClusters = 8, 8
	// modulePixels leaves a rotated module nearly three pixels wide.
	modulePixels = 4
)

func (c *cluster) couldBeCode() bool {
	size := c.bounds.Size()
	across, down := size.X/c.module.X, size.Y/c.module.Y
	const most = 2 * largestCode // codes side by side share a cluster
	return c.squares >= fewestSquares && float64(c.squares) >= leastDensity*across*down &&
		min(across, down) >= leastSpan && max(across, down) <= most && within(3, across, down)
}

// clusters gathers the squares of a page.
type clusters struct{ open, done []cluster }

func clustersOf(squares []page.Square) []cluster {
	var cs clusters
	for _, square := range squares {
		cs.add(square)
	}
	for len(cs.open) > 0 {
		cs.closeOldest()
	}
	slices.SortStableFunc(cs.done, func(a, b cluster) int { return b.squares - a.squares })
	return cs.done[:min(len(cs.done), maxClusters)]
}

func (cs *clusters) add(square page.Square) {
	centre, size := square.Box.Centre(), square.Box.Size()
	for i := range slices.Backward(cs.open) {
		c := &cs.open[i]
		if within(1.25, c.module.X, size.X) && c.bounds.Grown(reach*size.X).Holds(centre) {
			c.bounds = c.bounds.With(centre)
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
	cs.open = append(cs.open, cluster{size, page.Box{Min: centre, Max: centre}, 1, square.Shape})
}

func (cs *clusters) closeOldest() {
	if cs.open[0].couldBeCode() {
		cs.done = append(cs.done, cs.open[0])
	}
	cs.open = slices.Delete(cs.open, 0, 1)
}

// isCoveredBy reports whether a shape lies over the whole of a code. Such a shape
// is likely to be clipped or transparent, so painting it would hide a code that readers see.
func (c *cluster) isCoveredBy(s *page.Shape) bool {
	return s.Order > c.first && s.Outlines() == 1 && s.Box.Holds(c.bounds.Min) && s.Box.Holds(c.bounds.Max)
}

// searchDrawing looks for codes among a page's shapes. Few pages have a
// cluster, and only those are painted.
func (s *search) searchDrawing(p *page.Page) {
	type painting struct {
		cluster
		*page.Canvas
	}
	var paintings []painting
	for _, c := range clustersOf(p.Squares) {
		scale := page.Point{X: modulePixels / c.module.X, Y: modulePixels / c.module.Y}
		if canvas := p.NewCanvas(c.bounds.Grown(reach*c.module.X), scale, s.afford); canvas != nil {
			paintings = append(paintings, painting{c, canvas})
		}
	}
	if len(paintings) == 0 {
		return
	}
	p.Paint(func(shape *page.Shape) {
		for i := range paintings {
			if !paintings[i].isCoveredBy(shape) {
				paintings[i].Fill(shape)
			}
		}
	})
	for _, painted := range paintings {
		s.add(s.read(bitmapOf(painted.Gray)), p.Object)
	}
}
