package page

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"image"
	"image/draw"
	"image/jpeg"
	"io"

	"golang.org/x/image/ccitt"

	"pdfverdict/features/reader"
)

// The reasons why there are no pixels.
var (
	ErrCodec   = errors.New("the picture is in a format that is not decoded")
	ErrDamaged = errors.New("the picture is damaged")
	ErrLimit   = errors.New("the picture is too large")
)

const (
	// maxPixels is more than an A4 page has at 600 dpi, and maxSamples than it
	// has in colour at 400 dpi.
	maxPixels, maxSamples = 36 << 20, 48 << 20
	// pixelAllowance bounds the pixels that are decoded and painted for one document.
	pixelAllowance = 128 << 20
)

// affordPixels takes work from the allowance, and reports whether there was enough.
func (d *Document) affordPixels(n int) bool {
	d.pixelWork -= n
	return d.pixelWork >= 0
}

// newGray leaves the pixels for the caller to fill.
func (d *Document) newGray(width, height int) *image.Gray {
	return &image.Gray{Pix: d.file.Buffer(width * height)[:width*height], Stride: width, Rect: image.Rect(0, 0, width, height)}
}

func (m *Image) decode() (*image.Gray, error) {
	d, pixels := m.doc, m.Width*m.Height
	space, bits := d.colourSpace(m.space), max(d.integer(m.dict["BitsPerComponent"], 16), 1) // a stencil needs none
	samples := int64(pixels * space.components * bits / 8)
	switch {
	case m.lacksCodec():
		return nil, fmt.Errorf("%w (%s)", ErrCodec, m.codec())
	case pixels == 0:
		return nil, ErrDamaged
	case max(m.Width, m.Height) > longestSide || pixels > maxPixels || samples > maxSamples || !d.affordPixels(pixels):
		return nil, ErrLimit
	case samples > d.options.Budget.Remaining():
		// Other files may have used up the budget, so that this one's code would go unseen.
		d.Unread = cmp.Or(d.Unread, "its images need more than limits.decoded_bytes leaves")
		return nil, ErrLimit
	}
	inverted := false
	if ranges := d.file.Array(m.dict["Decode"]); len(ranges) >= 2 {
		inverted = d.number(ranges[0], 0) > d.number(ranges[1], 1)
	}
	data, codec := m.data()
	if codec != "" { // other samples were charged as they were inflated
		_ = d.options.Budget.Spend(min(samples, int64(pixels))) // this cannot fail, as samples fits the budget
	}
	switch codec {
	case "DCTDecode":
		return m.fromJPEG(data, inverted)
	case "CCITTFaxDecode":
		return m.fromFax(data, space, inverted)
	}
	return m.fromSamples(data, space, bits, inverted)
}

// data ignores errors, as viewers show what they can of a damaged image.
func (m *Image) data() (data []byte, codec string) {
	if m.stream == nil {
		data, codec, _ = m.doc.file.DecodeInline(m.dict, m.inline)
	} else {
		data, codec, _ = m.doc.file.Decode(m.stream)
	}
	return data, codec
}

// codec returns the name of the last filter.
func (m *Image) codec() string {
	filter := m.dict["Filter"]
	if list := m.doc.file.Array(filter); len(list) > 0 {
		filter = list[len(list)-1]
	}
	return m.doc.file.Name(filter)
}

// IsJPEG reports whether the image is stored as a JPEG, which takes far longer to decode than Flate.
func (m *Image) IsJPEG() bool { return m.codec() == "DCTDecode" }

func (m *Image) lacksCodec() bool { return m.codec() == "JPXDecode" || m.codec() == "JBIG2Decode" }

func (m *Image) fromSamples(data []byte, space colourSpace, bits int, inverted bool) (*image.Gray, error) {
	perRow := m.Width * space.components
	stride := (perRow*bits + 7) / 8
	height := min(m.Height, len(data)/stride)
	if height == 0 || bits&(bits-1) != 0 {
		return nil, ErrDamaged
	}
	if bits == 8 && space.components == 1 && space.palette == nil && !space.inked && !inverted {
		return &image.Gray{Pix: data[:m.Width*height], Stride: m.Width, Rect: image.Rect(0, 0, m.Width, height)}, nil
	}
	grey, unpacked := m.doc.newGray(m.Width, height), make([]uint8, perRow)
	for y := range height {
		samples, row := data[y*stride:][:stride], grey.Pix[y*m.Width:][:m.Width]
		if y > 0 && bytes.Equal(samples, data[(y-1)*stride:][:stride]) {
			copy(row, grey.Pix[(y-1)*m.Width:])
			continue
		}
		if inverted {
			samples = invert(bytes.Clone(samples))
		}
		if bits != 8 {
			unpack(unpacked, samples, bits, space.palette == nil)
			samples = unpacked
		}
		space.toGrey(row, samples)
	}
	return grey, nil
}

func invert(samples []uint8) []uint8 {
	for i := range samples {
		samples[i] ^= 0xff
	}
	return samples
}

// unpack gives each sample a byte, stretched to the full range if asked.
func unpack(samples, packed []uint8, bits int, stretch bool) {
	kept := min(bits, 8)
	largest, factor := uint8(1<<kept-1), uint8(1)
	if stretch {
		factor = 0xff / largest
	}
	if bits == 1 { // as in most scans
		for ; len(samples) >= 8; samples, packed = samples[8:], packed[1:] {
			binary.LittleEndian.PutUint64(samples, spreadBits(packed[0])*uint64(factor))
		}
	}
	for i := range samples {
		at := i * bits
		samples[i] = packed[at>>3] >> (uint(8-kept-at&7) & 7) & largest * factor
	}
}

// spreadBits gives each bit a byte, the highest bit first. The product holds
// eight copies of b, each nine bits above the last.
func spreadBits(b uint8) uint64 { return uint64(b) * 0x8040201008040201 >> 7 & 0x0101010101010101 }

func (m *Image) fromJPEG(data []byte, inverted bool) (*image.Gray, error) {
	// A progressive file goes over all its pixels in each of its scans, and
	// the size in its header may be larger than the one in the dictionary, which was charged.
	const startOfScan = "\xff\xda"
	header, err := jpeg.DecodeConfig(bytes.NewReader(data))
	if pixels := header.Width * header.Height; err == nil &&
		(pixels > min(2*m.Width*m.Height, maxPixels) || !m.doc.affordPixels(pixels/4*bytes.Count(data, []byte(startOfScan)))) {
		return nil, ErrLimit
	}
	decoded, err := jpeg.Decode(bytes.NewReader(data))
	if unsupported := jpeg.UnsupportedError(""); errors.As(err, &unsupported) {
		return nil, fmt.Errorf("%w (%w)", ErrCodec, err)
	} else if err != nil || decoded.Bounds().Empty() {
		return nil, ErrDamaged
	}
	var grey *image.Gray
	switch decoded := decoded.(type) {
	case *image.Gray:
		grey = decoded
	case *image.YCbCr:
		grey = &image.Gray{Pix: decoded.Y, Stride: decoded.YStride, Rect: decoded.Rect}
	case *image.CMYK:
		if !inverted { // Go undoes Adobe's inversion, which a PDF asks for with /Decode
			invert(decoded.Pix)
		}
		grey, inverted = m.doc.newGray(header.Width, header.Height), false
		colourSpace{components: 4, inked: true}.toGrey(grey.Pix, decoded.Pix)
	default:
		grey = m.doc.newGray(header.Width, header.Height)
		draw.Draw(grey, grey.Rect, decoded, image.Point{}, draw.Src)
	}
	if inverted {
		invert(grey.Pix)
	}
	return grey, nil
}

func (m *Image) fromFax(data []byte, space colourSpace, inverted bool) (*image.Gray, error) {
	d := m.doc
	parameters, format := d.file.CodecParameters(&reader.Stream{Dict: m.dict}), ccitt.Group3
	switch k := d.number(parameters["K"], 0); {
	case k < 0:
		format = ccitt.Group4
	case k > 0:
		return nil, fmt.Errorf("%w (two-dimensional Group 3)", ErrCodec)
	}
	options := ccitt.Options{Align: d.isTrue(parameters["EncodedByteAlign"]), Invert: d.isTrue(parameters["BlackIs1"]) != inverted}
	rows, _ := io.ReadAll(ccitt.NewReader(bytes.NewReader(data), ccitt.MSB, format, m.Width, m.Height, &options)) // the rows before an error are good
	space.components = 1
	return m.fromSamples(rows, space, 1, false)
}
