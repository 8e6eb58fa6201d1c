package qr

import (
	"bytes"
	"encoding/binary"
	"image"
	"math"
	"math/bits"
	"slices"

	"pdfverdict/features/page"
)

// A bitmap is a grey picture, row by row.
type bitmap struct {
	pixels            []uint8
	width, height     int
	darkest, lightest uint8
	threshold         uint8 // pixels up to this are dark
}

// bitmapOf takes the padding at the end of each row for pixels, which does no harm.
func bitmapOf(picture *image.Gray) *bitmap {
	return &bitmap{pixels: picture.Pix, width: picture.Stride, height: picture.Rect.Dy()}
}

func (b *bitmap) holds(x, y int) bool { return uint(x) < uint(b.width) && uint(y) < uint(b.height) }
func (b *bitmap) dark(x, y int) bool  { return b.pixels[y*b.width+x] <= b.threshold }
func (b *bitmap) row(y int) []uint8   { return b.pixels[y*b.width:][:b.width] }

// rowStep is the most rows that can be passed over without missing the core of
// a finder whose modules are one pixel high.
const rowStep = 3

// repeats reports whether nothing has changed since the row a step above.
func (b *bitmap) repeats(y int) bool {
	if y < rowStep {
		return false
	}
	rows := b.pixels[(y-rowStep)*b.width : (y+1)*b.width]
	return bytes.Equal(rows[b.width:], rows[:len(rows)-b.width])
}

// setThreshold reports whether the picture has any contrast. One threshold
// serves it all, because a generated picture has no shadows.
func (b *bitmap) setThreshold() bool {
	const leastContrast = 24
	darkest, lightest := uint8(255), uint8(0)
	for y := 0; y < b.height && lightest-darkest != 255; y += rowStep {
		if b.repeats(y) {
			continue
		}
		for row, x := b.row(y), 0; x < len(row); x += rowStep {
			darkest, lightest = min(darkest, row[x]), max(lightest, row[x])
		}
	}
	b.darkest, b.lightest, b.threshold = darkest, lightest, darkest+(lightest-darkest)/2
	return lightest-darkest >= leastContrast
}

// A finder is one of the three nested squares at the corners of a code.
type finder struct {
	centre page.Point
	module float64 // in pixels; up to 1.4 times too large in a rotated code
	dark   bool    // false in an inverted code
}

// maxFinders is enough for a sheet of tickets.
const maxFinders = 64

// finders looks along rows for the runs that cross a finder, in either colour.
func (b *bitmap) finders() (found []finder) {
	for y := 1; y < b.height && len(found) < maxFinders; y += rowStep {
		if b.repeats(y) {
			continue
		}
		var last runs
		row := b.row(y)
		for x := 0; x < len(row) && len(found) < maxFinders; {
			start := x
			x = runEnd(row, x, b.threshold)
			last = runs{last[1], last[2], last[3], last[4], x - start}
			if !last.crossFinder() {
				continue
			}
			core := page.Point{X: float64(start-last[3]) - float64(last[2])/2, Y: float64(y) + 0.5}
			known := func(f finder) bool { return f.centre.Minus(core).Length() < 3*f.module }
			if slices.ContainsFunc(found, known) {
				continue
			}
			if f, ok := b.confirm(core, last.total()); ok {
				found = append(found, f)
			}
		}
	}
	return found
}

// runEnd returns where the pixels stop being as dark, or as light, as the one at x.
func runEnd(row []uint8, x int, threshold uint8) int {
	dark, unchanged := row[x] <= threshold, uint64(0)
	if dark {
		unchanged = topBits
	}
	for x++; x+8 <= len(row); x += 8 {
		if changed := darkPixels(binary.LittleEndian.Uint64(row[x:]), threshold) ^ unchanged; changed != 0 {
			return x + bits.TrailingZeros64(changed)/8
		}
	}
	for x < len(row) && row[x] <= threshold == dark {
		x++
	}
	return x
}

const lowBits, topBits = 0x0101010101010101, 0x8080808080808080

// darkPixels compares eight pixels at once, and sets the top bit of each that is
// dark. The top bits decide; where they are equal, a subtraction of the other seven does.
func darkPixels(pixels uint64, threshold uint8) uint64 {
	limits := uint64(threshold) * lowBits
	byRest := (limits | topBits) - pixels&^topBits
	return (limits&^pixels | byRest&^(limits^pixels)) & topBits
}

// runs holds the lengths of five runs of alternating colour.
type runs [5]int

func (r *runs) total() int { return r[0] + r[1] + r[2] + r[3] + r[4] }

// crossFinder reports whether the runs are about 1:1:3:1:1, as they are on any
// line through the middle of a finder.
func (r *runs) crossFinder() bool {
	total := r.total()
	if 14*r[2] < 4*total || 14*r[2] > 8*total {
		return false
	}
	for _, i := range [...]int{0, 1, 3, 4} {
		if 20*r[i] < total || 4*r[i] > total {
			return false
		}
	}
	return true
}

// confirm crosses a likely finder in other directions, and moves to the middle
// of each crossing. A rotated one takes a few rounds to settle.
func (b *bitmap) confirm(at page.Point, width int) (f finder, ok bool) {
	lengths := 0
	for i, step := range [...][2]int{{0, 1}, {1, 0}, {0, 1}, {1, 0}, {0, 1}, {1, 0}} {
		x, y := int(at.X), int(at.Y)
		r, middle := b.cross(x, y, step[0], step[1], width)
		if !r.crossFinder() {
			return f, false
		}
		if step[0] == 1 {
			at.X = float64(x) + middle
		} else {
			at.Y = float64(y) + middle
		}
		if i >= 4 {
			lengths += r.total()
		}
	}
	x, y := int(at.X), int(at.Y)
	// Edges are ragged on the diagonal, so only the overall size must agree.
	diagonal, _ := b.cross(x, y, 1, 1, width)
	ok = !slices.Contains(diagonal[:], 0) && within(1.7, float64(diagonal.total())*math.Sqrt2, float64(lengths)/2)
	return finder{at, float64(lengths) / 14, b.dark(x, y)}, ok
}

// cross measures the five runs on a line through a pixel, none beyond limit,
// and how far along it their middle lies.
func (b *bitmap) cross(x, y, dx, dy, limit int) (r runs, middle float64) {
	walk := func(x, y, dx, dy int, dark bool) (lengths [3]int) {
		for i := range lengths {
			for ; b.holds(x, y) && b.dark(x, y) == dark && lengths[i] <= limit; x, y = x+dx, y+dy {
				lengths[i]++
			}
			dark = !dark
		}
		return lengths
	}
	ahead, behind := walk(x, y, dx, dy, b.dark(x, y)), walk(x-dx, y-dy, -dx, -dy, b.dark(x, y))
	// Each ring gives a middle of its own. Their mean is finer than a pixel.
	middle = float64(3*(ahead[0]-behind[0])+2*(ahead[1]-behind[1])+ahead[2]-behind[2]) / 6
	r = runs{behind[2], behind[1], behind[0] + ahead[0], ahead[1], ahead[2]}
	return r, min(max(middle, float64(-behind[0])), float64(ahead[0])-0.5)
}
