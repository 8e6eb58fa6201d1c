package greyjpeg

import (
	"encoding/binary"
	"image"
	"math"
)

const side, blockSize = 8, 64

// A block has the coefficients of 8 by 8 pixels, column by column.
type block [blockSize]int16

// zigzag has the place in a block of each coefficient of a file. They come by diagonals, in alternating directions.
var zigzag = func() (places [blockSize]uint8) {
	next := places[:0]
	for diagonal := range uint8(2*side - 1) {
		for i := range diagonal + 1 {
			x, y := i, diagonal-i
			if diagonal%2 == 1 {
				x, y = y, x
			}
			if x < side && y < side {
				next = append(next, x*side+y)
			}
		}
	}
	return places
}()

// fraction is the number of bits after the point in a painter's arithmetic.
const fraction = 16

// A painter turns blocks into pixels.
type painter struct {
	*image.Gray
	factors [blockSize]int64 // undo the quantisation, and scale as transform needs
}

func newPainter(grey *image.Gray, steps []byte) *painter {
	scale := [side]float64{1}
	for i := 1; i < side; i++ {
		scale[i] = math.Sqrt2 * math.Cos(float64(i)*math.Pi/16)
	}
	p := &painter{Gray: grey}
	for k, place := range zigzag {
		p.factors[place] = int64(math.Round(float64(steps[k]) * scale[place/side] * scale[place%side] * (1 << fraction) / side))
	}
	return p
}

func (p *painter) paint(b *block, column, row int) {
	const middleGrey = 128.5 * (1 << fraction) // the half is for rounding
	pixels := p.Pix[side*(row*p.Stride+column):]
	if *(*[blockSize - 1]int16)(b[1:]) == [blockSize - 1]int16{} { // as most are on a plain ground
		greys := uint64(toGrey(int64(b[0])*p.factors[0]+middleGrey)) * 0x0101010101010101
		for y := range side {
			binary.LittleEndian.PutUint64(pixels[y*p.Stride:], greys)
		}
		return
	}
	var columns [side][side]int64
	for x := range side {
		c, f, out := b[x*side:][:side], p.factors[x*side:][:side], &columns[x]
		if first := int64(c[0]) * f[0]; c[1]|c[2]|c[3]|c[4]|c[5]|c[6]|c[7] != 0 {
			out[0], out[1], out[2], out[3], out[4], out[5], out[6], out[7] = transform(first, int64(c[1])*f[1],
				int64(c[2])*f[2], int64(c[3])*f[3], int64(c[4])*f[4], int64(c[5])*f[5], int64(c[6])*f[6], int64(c[7])*f[7])
		} else if first != 0 {
			*out = [side]int64{first, first, first, first, first, first, first, first}
		}
	}
	for y := range side {
		g0, g1, g2, g3, g4, g5, g6, g7 := transform(columns[0][y]+middleGrey, columns[1][y],
			columns[2][y], columns[3][y], columns[4][y], columns[5][y], columns[6][y], columns[7][y])
		out := pixels[y*p.Stride:][:side]
		out[0], out[1], out[2], out[3] = toGrey(g0), toGrey(g1), toGrey(g2), toGrey(g3)
		out[4], out[5], out[6], out[7] = toGrey(g4), toGrey(g5), toGrey(g6), toGrey(g7)
	}
}

func toGrey(level int64) uint8 { return uint8(min(max(level>>fraction, 0), 0xff)) }

// transform is the inverse cosine transform of Arai, Agui and Nakajima, which takes scaled coefficients.
func transform(c0, c1, c2, c3, c4, c5, c6, c7 int64) (_, _, _, _, _, _, _, _ int64) {
	const (
		root2      = 92682  // √2
		cosine     = 121095 // 2 cos π/8
		sum        = 171254 // 2 (cos π/8 + sin π/8)
		difference = 70936  // 2 (cos π/8 − sin π/8)
	)
	outer := c2 + c6
	inner := (c2-c6)*root2>>fraction - outer
	even0, even1, even2, even3 := c0+c4+outer, c0-c4+inner, c0-c4-inner, c0+c4-outer

	shared := (c5 - c3 + c1 - c7) * cosine
	odd0 := c1 + c7 + c5 + c3
	odd1 := (shared-(c5-c3)*sum)>>fraction - odd0
	odd2 := (c1+c7-c5-c3)*root2>>fraction - odd1
	odd3 := (shared-(c1-c7)*difference)>>fraction - odd2
	return even0 + odd0, even1 + odd1, even2 + odd2, even3 + odd3, even3 - odd3, even2 - odd2, even1 - odd1, even0 - odd0
}
