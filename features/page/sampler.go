package page

import "image"

// A sampler reads an image at the pixels of an area of a canvas, row by row.
// The index of a pixel in the image is the sum of two offsets, those of its
// column and of its row. Unless the image is askew, one of them depends only on
// x and the other only on y, so neither is worked out for each pixel.
type sampler struct {
	*image.Gray
	toSource matrix  // from the canvas to the image, in pixels
	shrinks  bool    // several of the image's pixels make one of the canvas
	turned   bool    // its rows run down the canvas
	left     int     // of the area
	greys    []uint8 // the row that was read last

	// Unless the image is askew, across has the offset for each x. The part
	// across[from:to] is in the image, and down is the offset of the last row.
	across         []int
	from, to, down int
}

// outside is the offset of a column or row that the image does not have.
const outside = -1

func (c *Canvas) samplerOf(m *Image, area image.Rectangle) (*sampler, error) {
	pixels, err := m.Pixels()
	if err != nil {
		return nil, err
	}
	width, height := float64(pixels.Rect.Dx()), float64(max(pixels.Rect.Dy(), m.Height))
	toPixels := matrix{Point{width, 0}, Point{0, -height}, Point{0, height}}
	toImage := m.ctm.inverse()
	toSource := toPixels.after(toImage.after(matrix{Point{1 / c.scale.X, 0}, Point{0, 1 / c.scale.Y}, c.Window.Min}))
	s := &sampler{
		Gray: pixels, toSource: toSource, shrinks: toSource.x.Length() > 1.2, turned: toSource.x.X == 0 && toSource.y.Y == 0,
		left: area.Min.X, greys: make([]uint8, area.Dx()), down: outside,
	}
	if s.turned || toSource.x.Y == 0 && toSource.y.X == 0 {
		s.setAcross(area)
	}
	return s, nil
}

func (s *sampler) setAcross(area image.Rectangle) {
	s.across = make([]int, area.Dx())
	for i := range s.across {
		s.across[i], _ = s.offsets(s.left+i, area.Min.Y)
	}
	for s.from < len(s.across) && s.across[s.from] == outside {
		s.from++
	}
	for s.to = s.from; s.to < len(s.across) && s.across[s.to] != outside; {
		s.to++
	}
}

func (s *sampler) offsets(x, y int) (across, down int) {
	p := s.toSource.apply(Point{float64(x) + 0.5, float64(y) + 0.5})
	across, down = outside, outside
	if column := int(p.X); 0 <= column && column < s.Rect.Max.X {
		across = column
	}
	if row := int(p.Y); 0 <= row && row < s.Rect.Max.Y {
		down = row * s.Stride
	}
	if s.turned {
		return down, across
	}
	return across, down
}

// read returns a row of the area, and the part of it that is in the image. The rest is 0.
func (s *sampler) read(y int) (greys []uint8, from, to int) {
	if s.across == nil {
		return s.readAskew(y)
	}
	_, down := s.offsets(s.left, y)
	if down == outside {
		clear(s.greys)
		s.down = outside
		return s.greys, 0, 0
	}
	if down != s.down { // an enlarged image repeats its rows
		s.down, greys = down, s.greys[s.from:s.to]
		for i, across := range s.across[s.from:s.to] {
			greys[i] = s.at(across, down)
		}
	}
	return s.greys, s.from, s.to
}

func (s *sampler) readAskew(y int) (greys []uint8, from, to int) {
	clear(s.greys)
	for i := range s.greys {
		if across, down := s.offsets(s.left+i, y); across != outside && down != outside {
			if to == 0 {
				from = i
			}
			s.greys[i], to = s.at(across, down), i+1
		}
	}
	return s.greys, from, to
}

func (s *sampler) at(across, down int) uint8 {
	pixels, i := s.Pix, across+down
	if s.shrinks && across > 0 && down > 0 {
		above := i - s.Stride
		return uint8((uint(pixels[i]) + uint(pixels[i-1]) + uint(pixels[above]) + uint(pixels[above-1])) / 4) //nolint:gosec // a mean of bytes
	}
	return pixels[i]
}
