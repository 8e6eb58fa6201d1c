package page

import "image"

// A sampler reads an image at the pixels of a canvas.
type sampler struct {
	*image.Gray
	place   matrix // from the canvas to the image, in pixels
	shrinks bool   // several of the image's pixels make one of the canvas
}

func (c *Canvas) samplerOf(m *Image) (*sampler, error) {
	pixels, err := m.Pixels()
	if err != nil {
		return nil, err
	}
	width, height := float64(pixels.Rect.Dx()), float64(max(pixels.Rect.Dy(), m.Height))
	toPixels := matrix{Point{width, 0}, Point{0, -height}, Point{0, height}}
	toImage := m.place.inverse()
	place := toPixels.after(toImage.after(matrix{Point{1 / c.scale.X, 0}, Point{0, 1 / c.scale.Y}, c.Window.Min}))
	return &sampler{pixels, place, place.x.Length() > 1.2}, nil
}

// at returns false outside the image.
func (s *sampler) at(x, y int) (grey uint8, ok bool) {
	p := s.place.apply(Point{float64(x) + 0.5, float64(y) + 0.5})
	column, row := int(p.X), int(p.Y)
	if column < 0 || row < 0 || column >= s.Rect.Max.X || row >= s.Rect.Max.Y {
		return 0, false
	}
	i := row*s.Stride + column
	if s.shrinks && column > 0 && row > 0 {
		return uint8((uint(s.Pix[i]) + uint(s.Pix[i-1]) + uint(s.Pix[i-s.Stride]) + uint(s.Pix[i-s.Stride-1])) / 4), true //nolint:gosec // a mean of bytes
	}
	return s.Pix[i], true
}

// draw paints an image through its mask.
func (c *Canvas) draw(m *Image) error {
	area := c.pixels(m.Box)
	if area.Empty() {
		return nil
	}
	if !c.afford(2 * area.Dx() * area.Dy()) {
		return ErrLimit
	}
	colours, err := c.samplerOf(m)
	if err != nil {
		return err
	}
	var shape *sampler
	mask := m.Mask()
	if mask != nil {
		if shape, err = c.samplerOf(mask); err != nil {
			return err
		}
	}
	for y := area.Min.Y; y < area.Max.Y; y++ {
		row := c.Pix[y*c.Stride:]
		for x := area.Min.X; x < area.Max.X; x++ {
			grey, inside := colours.at(x, y)
			alpha := uint8(0xff)
			switch { // a stencil paints where it is dark
			case !inside:
				continue
			case m.stencil:
				grey, alpha = m.grey, ^grey
			case shape != nil:
				if alpha, _ = shape.at(x, y); mask.stencil {
					alpha = ^alpha
				}
			}
			row[x] = uint8((uint(grey)*uint(alpha) + uint(row[x])*uint(^alpha)) / 0xff) //nolint:gosec // a mean of bytes
		}
	}
	return nil
}
