package qr

import (
	"bytes"
	"image"
	"image/draw"
	"image/jpeg"
	"io"

	"github.com/pdfcpu/pdfcpu/pkg/pdfcpu/types"
	"golang.org/x/image/ccitt"
)

// decode returns a picture's pixels, or nil if they cannot be had.
func (s *search) decode(p picture) *bitmap {
	if s.budget.Spend(int64(p.width*p.height)) != nil {
		return nil
	}
	switch p.codec {
	case "":
		return s.fromSamples(p)
	case "DCTDecode":
		return s.fromJPEG(p)
	case "CCITTFaxDecode":
		return s.fromFax(p)
	}
	return nil
}

func (s *search) fromSamples(p picture) *bitmap {
	perRow := p.width * p.space.components
	stride := (perRow*p.bits + 7) / 8
	height := min(p.height, len(p.data)/stride)
	if height < smallestCode || p.bits&(p.bits-1) != 0 {
		return nil
	}
	if p.bits == 8 && p.space.components == 1 && p.space.palette == nil {
		return &bitmap{pixels: p.data, width: p.width, height: height}
	}
	b := s.newBitmap(p.width, height)
	unpacked := make([]uint8, perRow)
	for y := range height {
		samples, row := p.data[y*stride:][:stride], b.row(y)
		if y > 0 && bytes.Equal(samples, p.data[(y-1)*stride:][:stride]) {
			copy(row, b.row(y-1))
			continue
		}
		if p.bits != 8 {
			unpack(unpacked, samples, p.bits, p.space.palette == nil)
			samples = unpacked
		}
		average(row, samples, p.space.components)
		if p.space.palette != nil {
			for x, index := range row {
				row[x] = p.space.palette[index]
			}
		}
	}
	return b
}

// unpack gives each sample a byte, stretched to the full range if asked.
func unpack(samples, packed []uint8, bits int, stretch bool) {
	kept := min(bits, 8)
	largest, factor := uint8(1<<kept-1), uint8(1)
	if stretch {
		factor = 0xff / largest
	}
	for i := range samples {
		at := i * bits
		samples[i] = packed[at>>3] >> (uint(8-kept-at&7) & 7) & largest * factor
	}
}

func (s *search) fromJPEG(p picture) *bitmap {
	// A progressive file goes over all its pixels in each of its scans, and
	// the size in its header need not be the one that was paid for.
	const startOfScan = "\xff\xda"
	header, err := jpeg.DecodeConfig(bytes.NewReader(p.data))
	pixels := header.Width * header.Height
	if err != nil || pixels > 2*p.width*p.height || !s.afford(pixels/4*bytes.Count(p.data, []byte(startOfScan))) {
		return nil
	}
	decoded, err := jpeg.Decode(bytes.NewReader(p.data))
	if err != nil {
		return nil
	}
	grey, ok := decoded.(*image.Gray)
	if colour, hasLuma := decoded.(*image.YCbCr); hasLuma {
		grey = &image.Gray{Pix: colour.Y, Stride: colour.YStride}
	} else if !ok {
		grey = image.NewGray(decoded.Bounds())
		draw.Draw(grey, grey.Rect, decoded, image.Point{}, draw.Src)
	}
	// The padding at the end of each row does no harm.
	return &bitmap{pixels: grey.Pix, width: grey.Stride, height: header.Height}
}

func (s *search) fromFax(p picture) *bitmap {
	format := ccitt.Group3
	if k, _ := s.file.Number(p.parameters["K"]); k < 0 {
		format = ccitt.Group4
	}
	options := ccitt.Options{Align: s.file.Resolve(p.parameters["EncodedByteAlign"]) == types.Boolean(true)}
	rows := ccitt.NewReader(bytes.NewReader(p.data), ccitt.MSB, format, p.width, p.height, &options)
	p.data, _ = io.ReadAll(rows) // the rows before an error are good
	p.bits, p.space = 1, colourSpace{components: 1}
	return s.fromSamples(p)
}
