package page

import (
	"github.com/pdfcpu/pdfcpu/pkg/pdfcpu/types"
)

func (d *Document) number(o types.Object, otherwise float64) float64 {
	if n, ok := d.file.Number(o); ok {
		return n
	}
	return otherwise
}

// integer returns a number from 0 to most, or else 0.
func (d *Document) integer(o types.Object, most int) int {
	if n, _ := d.file.Number(o); 0 <= n && n <= float64(most) {
		return int(n)
	}
	return 0
}

func (d *Document) isTrue(o types.Object) bool { return d.file.Resolve(o) == types.Boolean(true) }

func (d *Document) point(pair types.Array) Point {
	return Point{d.number(pair[0], 0), d.number(pair[1], 0)}
}

// box reads a rectangle, whichever two opposite corners it names.
func (d *Document) box(o types.Object) Box {
	if n := d.file.Array(o); len(n) >= 4 {
		return boxAround(d.point(n), d.point(n[2:]))
	}
	return Box{}
}

func (d *Document) matrix(o types.Object) matrix {
	if n := d.file.Array(o); len(n) >= 6 {
		return matrix{d.point(n), d.point(n[2:]), d.point(n[4:])}
	}
	return identity
}

// decoded returns the data of a stream that describes a font or a colour
// space, as far as it can be had.
func (d *Document) decoded(o types.Object) []byte {
	stream := d.file.Stream(o)
	if stream == nil || d.work < 0 {
		return nil
	}
	data, _, _ := d.file.Decode(stream)
	if !d.afford(len(data)) {
		return nil
	}
	return data
}
