package qr

import "github.com/pdfcpu/pdfcpu/pkg/pdfcpu/types"

// A colourSpace says as much as it takes to tell two colours apart. Which is
// the darker does not matter, because inverted codes are read too.
type colourSpace struct {
	components int
	tint       bool
	palette    []uint8 // of greys, in an indexed space
}

// definition looks up a colour space that is named in the resources.
func (s *search) definition(o types.Object, resources types.Dict) types.Object {
	if defined := s.file.Dict(resources["ColorSpace"])[s.file.Name(o)]; defined != nil {
		return defined
	}
	return o
}

func (s *search) colourSpace(o types.Object) colourSpace {
	f := s.file
	const indexedEntries = 4 // the family, the base, the highest index, the table
	if array := f.Array(o); len(array) >= indexedEntries && (f.Name(array[0]) == "Indexed" || f.Name(array[0]) == "I") {
		return colourSpace{components: 1, palette: s.palette(array[3], s.baseSpace(array[1]).components)}
	}
	return s.baseSpace(o)
}

func (s *search) baseSpace(o types.Object) colourSpace {
	f := s.file
	var argument types.Object
	if array := f.Array(o); len(array) > 1 {
		o, argument = array[0], array[1]
	} else if len(array) == 1 {
		o = array[0]
	}
	switch f.Name(o) {
	case "DeviceRGB", "RGB", "CalRGB", "Lab":
		return colourSpace{components: 3}
	case "DeviceCMYK", "CMYK":
		return colourSpace{components: 4}
	case "ICCBased":
		return colourSpace{components: max(s.integer(f.Dict(argument)["N"], 4), 1)}
	case "Separation":
		return colourSpace{components: 1, tint: true}
	case "DeviceN":
		return colourSpace{components: max(len(f.Array(argument)), 1), tint: true}
	}
	return colourSpace{components: 1}
}

func (s *search) palette(table types.Object, components int) []uint8 {
	colours := s.file.Bytes(table)
	if stream := s.file.Stream(table); stream != nil {
		colours, _, _ = s.file.Decode(stream)
	}
	greys := make([]uint8, 256)
	average(greys[:min(len(greys), len(colours)/components)], colours, components)
	return greys
}

// average sets each grey to the mean of its components.
func average(greys, samples []uint8, components int) {
	switch components {
	case 1:
		copy(greys, samples)
	case 3:
		for i := 0; i < len(greys) && len(samples) >= 3; i, samples = i+1, samples[3:] {
			greys[i] = uint8((uint(samples[0]) + 2*uint(samples[1]) + uint(samples[2])) / 4)
		}
	default:
		for i := range greys {
			sum := 0
			for _, sample := range samples[i*components:][:components] {
				sum += int(sample)
			}
			greys[i] = uint8(sum / components)
		}
	}
}
