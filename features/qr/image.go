package qr

import (
	"context"

	"github.com/pdfcpu/pdfcpu/pkg/pdfcpu/model"
	"github.com/pdfcpu/pdfcpu/pkg/pdfcpu/types"

	"pdfverdict/features/reader"
)

// Decoding every image would cost many times as much as reading the rest of the
// file. These limits keep the ones that a lure is made of.
const (
	longestSide = 4096
	// An image that may be just a code is about square.
	squareRatio = 1.35
	// A small one is searched unless it is as dense as a photograph.
	smallPixels, longestImage = 600 * 600, 128 << 10
	// A larger one must compress as only flat colours do. A page scanned at
	// 150 dpi has more pixels than this.
	flatPixels, flatPixelsToByte = 1300 * 1300, 32
	// On a page that has hardly anything else, a flat image of any shape may be
	// the whole lure, if it is no mere banner.
	bannerHeight = 300
)

func (s *search) worthDecoding(width, height, size int) bool {
	pixels, narrow := width*height, min(width, height)
	square := narrow >= smallestCode && within(squareRatio, float64(width), float64(height))
	small := pixels <= smallPixels && size <= longestImage
	flat := pixels <= flatPixels && pixels >= flatPixelsToByte*size
	return square && (small || flat) || flat && s.pictureOnly && narrow > bannerHeight
}

// A picture is an image whose pixels are still encoded.
type picture struct {
	width, height, bits int
	space               colourSpace
	data                []byte
	codec               string
	parameters          types.Dict // of the codec
}

// describe reads an image's dictionary, and reports whether the image is worth
// decoding.
func (s *search) describe(d, resources types.Dict, encodedSize int) (p picture, ok bool) {
	p.width, p.height = s.integer(d["Width"], longestSide), s.integer(d["Height"], longestSide)
	if !s.worthDecoding(p.width, p.height, packedSize(d, encodedSize)) || !s.afford(p.width*p.height) {
		return p, false
	}
	p.bits = max(s.integer(d["BitsPerComponent"], 16), 1) // a mask needs none
	p.space = s.colourSpace(s.definition(d["ColorSpace"], resources))
	return p, true
}

func (s *search) searchImage(image *reader.Stream, resources types.Dict) []string {
	b := s.bitmapOf(image, resources)
	if b != nil && b.setThreshold() {
		return s.read(b)
	}
	// A code on a transparent ground is one flat colour, shaped by its mask.
	for _, key := range [...]string{"SMask", "Mask"} {
		if mask := s.file.Stream(image.Dict[key]); mask != nil && (b != nil || image.Size() < shortestStream) {
			return s.read(s.bitmapOf(mask, resources))
		}
	}
	return nil
}

// bitmapOf returns nil for an image that is not searched.
func (s *search) bitmapOf(image *reader.Stream, resources types.Dict) *bitmap {
	p, ok := s.describe(image.Dict, resources, image.Size())
	if !ok {
		return nil
	}
	p.data, p.codec, _ = s.file.Decode(image) // viewers show what they can of a damaged image
	p.parameters = s.file.CodecParameters(image)
	return s.decode(p)
}

func (s *search) searchInline(entries, data []byte, resources types.Dict) []string {
	const longestEntries, deepest = 2048, 4
	if len(data) < shortestStream || len(entries) > longestEntries || !s.afford(inlineCost) {
		return nil
	}
	text := "<<" + string(entries) + ">>"
	parsed, _ := model.ParseObject(context.Background(), &text, 0, deepest)
	d, _ := parsed.(types.Dict)
	for short, long := range map[string]string{
		"W": "Width", "H": "Height", "BPC": "BitsPerComponent", "CS": "ColorSpace", "F": "Filter",
	} {
		if value, ok := d[short]; ok {
			d[long] = value
		}
	}
	p, ok := s.describe(d, resources, len(data))
	if !ok {
		return nil
	}
	p.data, p.codec, _ = s.file.DecodeInline(d, data)
	p.parameters = s.file.CodecParameters(&reader.Stream{Dict: d})
	return s.read(s.decode(p))
}
