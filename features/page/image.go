package page

import (
	"context"
	"image"

	"github.com/pdfcpu/pdfcpu/pkg/pdfcpu/model"
	"github.com/pdfcpu/pdfcpu/pkg/pdfcpu/types"

	"pdfverdict/features/reader"
)

// Image is an image as it is drawn on a page.
type Image struct {
	Box           Box // the part that is not clipped away
	Width, Height int // in pixels
	// Size is the length of its data, or about what that would be if compressed.
	Size   int
	Object int // its own number, or for an inline image the page's Object

	doc     *Document
	ctm     matrix
	dict    types.Dict
	space   types.Object
	stream  *reader.Stream // nil if it is inline
	inline  []byte
	stencil bool  // it only says where to paint
	grey    uint8 // with which a stencil paints
	decoded *decodedImage
}

// A decodedImage is the outcome of decoding an image.
type decodedImage struct {
	pixels *image.Gray
	err    error
}

const (
	maxImages   = 1 << 14
	longestSide = 1 << 15
	// Once a page has many images, those with a smaller share of it are left out.
	leastImageShare = 0.001
	imageCost       = 256
	inlineCost      = 1024
)

func (d *Document) measureImage(m *Image, encodedSize int) *Image {
	const usualRatio = 8
	m.doc, m.Size, m.space, m.stencil = d, encodedSize, m.dict["ColorSpace"], d.isTrue(m.dict["ImageMask"])
	m.Width, m.Height = d.integer(m.dict["Width"], 1<<30), d.integer(m.dict["Height"], 1<<30)
	if m.dict["Filter"] == nil {
		m.Size /= usualRatio
	}
	return m
}

func (in *interpreter) drawImage(m *Image, encodedSize int) {
	area := in.ctm.around(unitSquare)
	if m.Box = area.clippedTo(in.clip); m.Box.empty() || !in.shows(in.fill) || !in.doc.afford(imageCost) {
		return
	}
	in.doc.measureImage(m, encodedSize)
	m.ctm, m.grey = in.ctm, in.fill.grey()
	if named := in.doc.file.Dict(in.resources["ColorSpace"])[in.doc.file.Name(m.space)]; named != nil {
		m.space = named
	}
	opaque := !m.stencil && m.dict["SMask"] == nil && m.dict["Mask"] == nil && m.dict["SMaskInData"] == nil
	in.addPatch(area, ink{alpha: in.fill.alpha}, opaque && m.Width*m.Height > 0 && in.ctm.keepsBoxes())
	switch {
	case in.paintImage != nil:
		in.paintImage(m)
	case len(in.page.Images) == maxImages:
		in.page.fail("a page has too many images")
	case len(in.page.Images) < maxImages/2 || m.Box.area() > leastImageShare*in.page.Box.area():
		in.page.Images = append(in.page.Images, m)
	}
}

var inlineKeys = map[string]string{
	"W": "Width", "H": "Height", "BPC": "BitsPerComponent", "CS": "ColorSpace", "F": "Filter", "IM": "ImageMask", "D": "Decode",
}

func (in *interpreter) drawInline(entries, data []byte) {
	const deepest = 4
	if !in.doc.afford(inlineCost + lookUpCost*len(entries) + len(data)) {
		return
	}
	text := "<<" + string(entries) + ">>"
	parsed, _ := model.ParseObject(context.Background(), &text, 0, deepest) // an image without entries shows nothing
	dict, _ := parsed.(types.Dict)
	for short, long := range inlineKeys {
		if value, ok := dict[short]; ok {
			dict[long] = value
		}
	}
	in.drawImage(&Image{Object: in.page.Object, dict: dict, inline: data}, len(data))
}

// Mask returns the image that says where this one is transparent, or nil.
func (m *Image) Mask() *Image {
	for _, key := range [...]string{"SMask", "Mask"} {
		if s := m.doc.file.Stream(m.dict[key]); s != nil {
			return m.doc.measureImage(&Image{Box: m.Box, Object: m.Object, ctm: m.ctm, dict: s.Dict, stream: s}, s.Size())
		}
	}
	return nil
}

// Pixels decodes the image, once however often it is drawn. The result must
// not be changed. Of a damaged image it has the rows that could be read.
func (m *Image) Pixels() (*image.Gray, error) {
	if m.decoded == nil {
		m.decoded = m.doc.decodedImages[m.stream]
	}
	if m.decoded == nil {
		m.decoded = &decodedImage{}
		if m.decoded.pixels, m.decoded.err = m.decode(); m.stream != nil {
			m.doc.decodedImages[m.stream] = m.decoded
		}
	}
	return m.decoded.pixels, m.decoded.err
}
