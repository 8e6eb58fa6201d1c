package qr

import (
	"math"

	"github.com/makiuchi-d/gozxing"
	"github.com/makiuchi-d/gozxing/qrcode/decoder"

	"pdfverdict/features/page"
)

// A code has 21 to 177 modules a side, in steps of four.
const smallestCode, largestCode, codeStep = 21, 177, 4

// read returns the text of each code in a picture.
//
// gozxing decodes the grid of modules. Its detector is not used: that is built
// for camera frames, spends milliseconds on a picture without a code, and
// misses codes that are inverted or have one pixel to a module.
func (s *search) read(b *bitmap) []string {
	if !b.setThreshold() {
		return nil
	}
	return s.readAtThreshold(b)
}

// readInAnyShade is read for a picture of a whole page, whose code may be paler
// than its text, or on a darker ground.
func (s *search) readInAnyShade(b *bitmap) []string {
	texts := s.read(b)
	if quarter := (b.lightest - b.darkest) / 4; quarter > 0 {
		for _, b.threshold = range [...]uint8{b.lightest - quarter, b.darkest + quarter} {
			texts = append(texts, s.readAtThreshold(b)...)
		}
	}
	return texts
}

func (s *search) readAtThreshold(b *bitmap) (texts []string) {
	finders := b.finders()
	for i, corner := range finders {
		for j, one := range finders {
			for k, other := range finders[:j] {
				if i == j || i == k || !formCorner(corner, one, other) {
					continue
				}
				if text, ok := s.readAt(b, corner, one, other); ok {
					texts = append(texts, text)
				}
			}
		}
	}
	return texts
}

// formCorner allows for a picture that was stretched.
func formCorner(corner, one, other finder) bool {
	if one.dark != corner.dark || other.dark != corner.dark ||
		!within(1.4, corner.module, one.module) || !within(1.4, corner.module, other.module) {
		return false
	}
	u, v := one.centre.Minus(corner.centre), other.centre.Minus(corner.centre)
	return within(1.5, u.Length(), v.Length()) && math.Abs(u.Dot(v)) < 0.15*u.Length()*v.Length()
}

// readAt tries each size of code that the three finders allow.
func (s *search) readAt(b *bitmap, corner, one, other finder) (string, bool) {
	across, down := one.centre.Minus(corner.centre), other.centre.Minus(corner.centre)
	if across.Cross(down) < 0 {
		across, down = down, across
	}
	for size := smallestCode; size <= largestCode; size += codeStep {
		between := float64(size - 7) // modules from one finder's centre to the next
		if !within(1.7, across.Length()/between, corner.module) {
			continue
		}
		g := grid{b, corner.centre, across.Times(1 / between), down.Times(1 / between), size, corner.dark}
		if g.hasTiming() && s.afford(decodeCost*size*size) {
			if text, ok := g.decode(); ok {
				return text, true
			}
		}
	}
	return "", false
}

// A grid is a guess at where a code's modules lie in a picture.
type grid struct {
	picture      *bitmap
	origin       page.Point // the centre of the first finder
	across, down page.Point // from one module to the next
	size         int
	dark         bool // the colour of a set module
}

func (g *grid) set(column, row int) bool {
	p := g.origin.Plus(g.across.Times(float64(column - 3))).Plus(g.down.Times(float64(row - 3)))
	x, y := int(p.X), int(p.Y)
	return g.picture.holds(x, y) && g.picture.dark(x, y) == g.dark
}

// hasTiming checks the two lines of alternating modules that join the finders.
func (g *grid) hasTiming() bool {
	const line = 6
	wrong := 0
	for i := line + 1; i < g.size-line-1 && wrong <= g.size/8; i++ {
		if g.set(i, line) != (i%2 == 0) {
			wrong++
		}
		if g.set(line, i) != (i%2 == 0) {
			wrong++
		}
	}
	return wrong <= g.size/8
}

func (g *grid) decode() (string, bool) {
	modules, _ := gozxing.NewSquareBitMatrix(g.size) // fails only for a size below one
	for row := range g.size {
		for column := range g.size {
			if g.set(column, row) {
				modules.Set(column, row)
			}
		}
	}
	result, err := decoder.NewDecoder().Decode(modules, nil)
	if err != nil {
		return "", false
	}
	return result.GetText(), true
}
