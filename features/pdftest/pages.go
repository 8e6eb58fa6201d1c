package pdftest

import (
	"bytes"
	"fmt"
	"image"
	"image/jpeg"
)

// Empty returns a document without pages.
func Empty() *Document { return &Document{first: 1} }

// Text shows a line of ASCII text in 12 points.
func (p *Page) Text(x, y int, text string) *Page {
	return p.Draw(fmt.Sprintf("BT /F1 12 Tf %d %d Td %s Tj ET", x, y, String(text)))
}

// Picture shows a compressed image in a rectangle, given as four integers. A
// page has room for one call of Picture, JPEG, Strips or QRImage.
func (p *Page) Picture(picture *image.Gray, rectangle string) *Page {
	return p.showImage(p.doc.addFlateImage(picture), rectangle)
}

// JPEG is Picture with loss.
func (p *Page) JPEG(picture *image.Gray, rectangle string) *Page {
	var data bytes.Buffer
	if err := jpeg.Encode(&data, picture, nil); err != nil {
		panic(err)
	}
	return p.showImage(p.doc.addImage(picture.Rect, "DCTDecode", data.Bytes()), rectangle)
}

// Strips fills the page with a picture that is cut into so many images.
func (p *Page) Strips(picture *image.Gray, strips int) *Page {
	names, height := "", picture.Rect.Dy()
	for i := range strips {
		top, bottom := height*i/strips, height*(i+1)/strips
		strip := picture.SubImage(image.Rect(0, top, picture.Rect.Dx(), bottom)).(*image.Gray)
		names += fmt.Sprintf("/Strip%d %v ", i, p.doc.addFlateImage(strip))
		row := 792 / float64(height)
		p.Draw(fmt.Sprintf("q 612 0 0 %.4f 0 %.4f cm /Strip%d Do Q", row*float64(bottom-top), row*float64(height-bottom), i))
	}
	return p.Resource("/XObject << %s>>", names)
}

func (p *Page) showImage(picture Ref, rectangle string) *Page {
	var left, bottom, right, top int
	if _, err := fmt.Sscan(rectangle, &left, &bottom, &right, &top); err != nil {
		panic(err)
	}
	return p.Resource("/XObject << /Picture %v >>", picture).Draw(fmt.Sprintf("q %d 0 0 %d %d %d cm /Picture Do Q", right-left, top-bottom, left, bottom))
}

func (d *Document) addFlateImage(picture *image.Gray) Ref {
	var rows []byte
	for y := range picture.Rect.Dy() {
		rows = append(rows, picture.Pix[y*picture.Stride:][:picture.Rect.Dx()]...)
	}
	return d.addImage(picture.Rect, "FlateDecode", Deflate(rows))
}

// Compressed replaces the page's content with one Flate stream.
func (p *Page) Compressed(content string) *Page {
	p.content = ""
	return p.Set("/Contents %v", p.doc.AddStream("/Filter /FlateDecode", Deflate([]byte(content))))
}

func (d *Document) addImage(bounds image.Rectangle, filter string, data []byte) Ref {
	const entries = "/Type /XObject /Subtype /Image /Width %d /Height %d /ColorSpace /DeviceGray /BitsPerComponent 8 /Filter /%s"
	return d.AddStream(fmt.Sprintf(entries, bounds.Dx(), bounds.Dy(), filter), data)
}
