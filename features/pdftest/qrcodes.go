package pdftest

import (
	"fmt"
	"image"
	"image/color"
	"strings"

	"github.com/makiuchi-d/gozxing/qrcode/decoder"
	"github.com/makiuchi-d/gozxing/qrcode/encoder"
)

// QRCode returns the code for a text, one pixel to a module and without a
// margin. It panics if the text is too long.
func QRCode(text string) *image.Gray {
	code, err := encoder.Encoder_encodeWithoutHint(text, decoder.ErrorCorrectionLevel_M)
	if err != nil {
		panic(err)
	}
	modules := code.GetMatrix()
	picture := image.NewGray(image.Rect(0, 0, modules.GetWidth(), modules.GetHeight()))
	for y := range modules.GetHeight() {
		for x := range modules.GetWidth() {
			if modules.Get(x, y) == 0 {
				picture.SetGray(x, y, color.Gray{Y: 0xff})
			}
		}
	}
	return picture
}

// QRImage shows a QR code as an image. A page has room for one.
func (p *Page) QRImage(text string) *Page {
	code := QRCode(text)
	entries := fmt.Sprintf("/Type /XObject /Subtype /Image /Width %d /Height %[1]d /ColorSpace /DeviceGray /BitsPerComponent 8", code.Stride)
	return p.Resource("/XObject << /QR %v >>", p.doc.AddStream(entries, code.Pix)).Draw("q 150 0 0 150 72 400 cm /QR Do Q")
}

// QRSquares draws a QR code as one square for each dark module.
func (p *Page) QRSquares(text string) *Page {
	code := QRCode(text)
	var squares strings.Builder
	for i, grey := range code.Pix {
		if grey == 0 {
			fmt.Fprintf(&squares, "%d %d 1 1 re\n", i%code.Stride, i/code.Stride)
		}
	}
	return p.Draw("q 3 0 0 -3 300 550 cm\n" + squares.String() + "f Q")
}
