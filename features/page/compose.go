package page

import "image"

const narrowStrip = 128

// draw paints an image through its mask.
func (c *Canvas) draw(m *Image) error {
	area := c.pixels(m.Box)
	if area.Empty() {
		return nil
	}
	if !c.afford(2 * area.Dx() * area.Dy()) {
		return ErrLimit
	}
	// Each pixel of a row may come from another row of a turned image. Those
	// rows stay in the processor's cache only if they are few.
	width := area.Dx()
	if m.ctm.x.Y != 0 {
		width = narrowStrip
	}
	for x := area.Min.X; x < area.Max.X; x += width {
		if err := c.drawStrip(m, image.Rect(x, area.Min.Y, min(x+width, area.Max.X), area.Max.Y)); err != nil {
			return err
		}
	}
	return nil
}

func (c *Canvas) drawStrip(m *Image, area image.Rectangle) error {
	colours, err := c.samplerOf(m, area)
	if err != nil {
		return err
	}
	var shape *sampler
	mask := m.Mask()
	if mask != nil {
		if shape, err = c.samplerOf(mask, area); err != nil {
			return err
		}
	}
	for y := area.Min.Y; y < area.Max.Y; y++ {
		greys, from, to := colours.read(y)
		row := c.Pix[c.PixOffset(area.Min.X, y):][from:to]
		switch {
		case m.stencil: // it paints where it is dark
			for x, grey := range greys[from:to] {
				row[x] = blend(m.grey, row[x], ^grey)
			}
		case shape != nil:
			alphas, _, _ := shape.read(y)
			blendRow(row, greys[from:to], alphas[from:to], mask.stencil)
		default:
			copy(row, greys[from:to])
		}
	}
	return nil
}

func blendRow(row, greys, alphas []uint8, inverted bool) {
	for x, alpha := range alphas {
		if inverted {
			alpha = ^alpha
		}
		row[x] = blend(greys[x], row[x], alpha)
	}
}

func blend(over, under, alpha uint8) uint8 {
	return uint8((uint(over)*uint(alpha) + uint(under)*uint(^alpha)) / 0xff) //nolint:gosec // a mean of bytes
}
