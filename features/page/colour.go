package page

import (
	"bytes"

	"github.com/pdfcpu/pdfcpu/pkg/pdfcpu/types"

	"pdfverdict/features/reader"
)

// A colour is roughly what a screen shows. That of a picture, a pattern or a
// spot colour is not known, and so is like no other.
type colour struct {
	r, g, b uint8
	known   bool
}

var paper = colour{0xff, 0xff, 0xff, true}

func (c colour) grey() uint8 { return luma(c.r, c.g, c.b) }

func luma(r, g, b uint8) uint8 { return uint8((uint(r) + 2*uint(g) + uint(b)) / 4) } //nolint:gosec // a mean of bytes

// like reports whether text of one colour cannot be read on the other.
func (c colour) like(other colour) bool {
	const faint = 16
	near := func(a, b uint8) bool { return max(a, b)-min(a, b) <= faint }
	return c.known && other.known && near(c.r, other.r) && near(c.g, other.g) && near(c.b, other.b)
}

// An ink is what fills or strokes.
type ink struct {
	colour
	alpha   float64
	space   types.Object   // as cs has set it
	pattern *reader.Stream // if it is a tiling pattern
}

func (in *interpreter) changeColour(operator []byte) {
	with := &in.fill
	if operator[0] < 'a' {
		with = &in.stroke
	}
	switch string(operator) {
	case "g", "rg", "k", "G", "RG", "K":
		*with = ink{colour: in.deviceColour(), alpha: with.alpha}
	case "cs", "CS":
		*with = ink{alpha: with.alpha, space: in.resource("ColorSpace", 1), colour: colour{known: true}}
	case "sc", "scn", "SC", "SCN":
		with.colour, with.pattern = colour{}, nil
		if bytes.HasPrefix(in.operand(1), []byte("/")) {
			with.pattern = in.doc.file.Stream(in.resource("Pattern", 1))
		} else {
			with.colour = in.colourIn(with.space)
		}
	}
}

func level(light float64) uint8 { return uint8(nearest(255*light, 255)) } //nolint:gosec // at most 255

// deviceColour tells grey, RGB and CMYK by the number of operands.
func (in *interpreter) deviceColour() colour {
	switch len(in.operands) {
	case 1:
		grey := level(in.number(1))
		return colour{grey, grey, grey, true}
	case 3:
		return colour{level(in.number(3)), level(in.number(2)), level(in.number(1)), true}
	case 4:
		light := 1 - in.number(1)
		return colour{level(light - in.number(4)), level(light - in.number(3)), level(light - in.number(2)), true}
	}
	return colour{}
}

func (in *interpreter) colourIn(space types.Object) colour {
	var grey uint8
	switch family, _ := in.doc.family(space); family {
	case "Separation", "DeviceN":
		grey = level(1 - in.number(1))
		return colour{grey, grey, grey, grey == 0xff && len(in.operands) == 1}
	case "Indexed":
		if palette := in.doc.colourSpace(space).palette; palette != nil {
			grey = palette[nearest(in.number(1), len(palette)-1)]
		}
		return colour{grey, grey, grey, grey == 0xff}
	case "Lab":
		grey = level(in.number(3) / 100)
		return colour{grey, grey, grey, false}
	}
	return in.deviceColour()
}

// A colourSpace says as much as it takes to make an image grey.
type colourSpace struct {
	components int
	inked      bool    // more of a component is darker
	palette    []uint8 // of greys, in an indexed space
}

func (d *Document) family(space types.Object) (name string, arguments types.Array) {
	if array := d.file.Array(space); len(array) > 0 {
		return d.file.Name(array[0]), array[1:]
	}
	return d.file.Name(space), nil
}

func (d *Document) colourSpace(o types.Object) colourSpace {
	// The arguments are the base, the highest index and the table.
	if family, arguments := d.family(o); len(arguments) >= 3 && (family == "Indexed" || family == "I") {
		return colourSpace{components: 1, palette: d.palette(arguments[2], d.baseSpace(arguments[0]))}
	}
	return d.baseSpace(o)
}

func (d *Document) baseSpace(o types.Object) colourSpace {
	const mostComponents = 32
	family, arguments := d.family(o)
	var first types.Object
	if len(arguments) > 0 {
		first = arguments[0]
	}
	switch family {
	case "DeviceRGB", "RGB", "CalRGB", "Lab":
		return colourSpace{components: 3}
	case "DeviceCMYK", "CMYK":
		return colourSpace{components: 4, inked: true}
	case "ICCBased":
		n := max(d.integer(d.file.Dict(first)["N"], 4), 1)
		return colourSpace{components: n, inked: n == 4}
	case "Separation", "DeviceN":
		return colourSpace{components: min(max(len(d.file.Array(first)), 1), mostComponents), inked: true}
	}
	return colourSpace{components: 1}
}

func (d *Document) palette(table types.Object, base colourSpace) []uint8 {
	colours := d.file.Bytes(table)
	if colours == nil {
		colours = d.decoded(table)
	}
	greys := make([]uint8, 256)
	d.afford(len(greys) + len(colours))
	base.toGrey(greys[:min(len(greys), len(colours)/base.components)], colours)
	return greys
}

// toGrey makes a grey of each pixel's samples.
func (s colourSpace) toGrey(greys, samples []uint8) {
	switch {
	case s.palette != nil:
		for i := range greys {
			greys[i] = s.palette[samples[i]]
		}
	case s.inked:
		for i := range greys {
			pixel := samples[i*s.components:][:s.components]
			dark := int(pixel[len(pixel)-1]) // in CMYK, black
			for _, sample := range pixel[:len(pixel)-1] {
				dark += int(sample) / 3
			}
			greys[i] = uint8(max(0xff-dark, 0)) //nolint:gosec // at most 255
		}
	case s.components == 1:
		copy(greys, samples)
	case s.components == 3:
		for i := 0; i < len(greys) && len(samples) >= 3; i, samples = i+1, samples[3:] {
			greys[i] = luma(samples[0], samples[1], samples[2])
		}
	default:
		for i := range greys {
			greys[i] = samples[i*s.components]
		}
	}
}
