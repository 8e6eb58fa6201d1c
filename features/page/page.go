package page

import (
	"github.com/pdfcpu/pdfcpu/pkg/pdfcpu/types"

	"pdfverdict/features/reader"
)

// Page is what one page shows.
type Page struct {
	// Number is its position in the file, from 1 and with blank pages counted.
	Number int
	// Box is the visible area. Its top left corner is the origin.
	Box Box
	// Lines is the text that a reader sees, from the top down.
	Lines []Line
	// Words counts the words of Lines that have more than one letter.
	Words int
	// Glyphs counts the visible glyphs, and Unknown those among them that stand
	// for no known character. In Lines they are U+FFFD.
	Glyphs, Unknown int
	// Images lists the images that are drawn, in their order.
	Images []*Image
	// PictureShare is the share of Box under images.
	PictureShare float64
	// Squares lists the small squares that are drawn, in their order.
	Squares []Square
	// Outlined says that the page has hardly any text, but many small filled
	// curves, as if its letters had been turned into outlines.
	Outlined bool
	// Dense says that the reading stopped because the page draws as much as a
	// map or a plan.
	Dense bool
	// Unread says why a part of the page was not read, if a limit or damage is
	// the reason. Such a page must not pass for harmless.
	Unread string
	// Object is the number of the first content stream.
	Object int

	pageSetup
	words   []word
	text    []byte // of the words
	painted bool   // something is visible
	// textSkipped says that the document had enough words before the end of this page.
	textSkipped bool
	composed    *decodedImage
}

// A pageSetup is what is known of a page before it is interpreted.
type pageSetup struct {
	doc     *Document
	source  reader.Page
	streams []*reader.Stream
	ctm     matrix // from the page's own coordinates to Box
	whole   bool   // its content is read beyond the sample
}

// Line is a run of words on one baseline. A wide gap, as between two columns,
// ends it.
type Line struct {
	Text string
	Box  Box
	Size float64 // of the font, in points on the page
}

// Square is a filled square that may be a module of a QR code.
type Square struct {
	Box   Box
	Shape int // the Order of the shape that it is part of
}

func (d *Document) newPage(source reader.Page) *Page {
	p := &Page{pageSetup: pageSetup{doc: d, source: source}}
	parts := d.file.Array(source.Dict["Contents"])
	if parts == nil {
		parts = types.Array{source.Dict["Contents"]}
	}
	if d.afford(pageCost + lookUpCost*len(parts)) {
		for _, part := range parts {
			if stream := d.file.Stream(part); stream != nil {
				p.streams = append(p.streams, stream)
			}
		}
	}
	if len(p.streams) > 0 {
		p.Object = p.streams[0].Number
	}
	p.setBox()
	return p
}

// setBox falls back on US Letter, as viewers do.
func (p *Page) setBox() {
	visible := p.doc.box(p.source.MediaBox)
	if visible.empty() {
		visible = Box{Max: Point{612, 792}}
	}
	if cropped := p.doc.box(p.source.CropBox).clippedTo(visible); !cropped.empty() {
		visible = cropped
	}
	p.ctm = matrix{x: Point{1, 0}, y: Point{0, -1}}
	clockwise := matrix{x: Point{0, 1}, y: Point{-1, 0}}
	for range p.source.Rotate / 90 & 3 {
		p.ctm = clockwise.after(p.ctm)
	}
	turned := p.ctm.around(visible)
	p.ctm.origin, p.Box = turned.Min.Times(-1), Box{Max: turned.Size()}
}

// contentSize returns the encoded size of the page's own content.
func (p *Page) contentSize() (size int) {
	for _, stream := range p.streams {
		size += stream.Size()
	}
	return size
}

// Annotations returns the page's annotations.
func (p *Page) Annotations() types.Array { return p.doc.file.Array(p.source.Dict["Annots"]) }

// AreaOf returns the area that an annotation takes.
func (p *Page) AreaOf(annotation types.Object) Box {
	return p.ctm.around(p.doc.box(p.doc.file.Dict(annotation)["Rect"]))
}

// read interprets the page. It leaves out the text after so many words, unless
// too many of those turn out to be hidden, and what follows a sample of the
// content, unless that is too empty for a dense page.
func (p *Page) read(enoughWords int) {
	const spare = 32 // a few hidden words do not cost a second reading
	limit := enoughWords + min(enoughWords, spare)
	if p.interpret(limit) && !p.Dense && p.Unread == "" {
		p.whole = true
		p.interpret(limit)
	}
	if p.textSkipped && p.Words < enoughWords && !p.Dense && p.Unread == "" {
		p.interpret(maxWords)
	}
}

// interpret reports whether the content was cut off after the sample.
func (p *Page) interpret(enoughWords int) (cut bool) {
	*p = Page{Number: p.Number, Box: p.Box, Object: p.Object, pageSetup: p.pageSetup, words: p.words[:0], text: p.text[:0], Squares: p.Squares[:0]}
	in := p.newInterpreter(enoughWords)
	in.runPage()
	in.hideByGround()
	p.setLines()
	p.measurePictures()
	p.Outlined = p.Words <= fewWords && !p.textSkipped && !p.Dense && in.curves >= outlinedCurves
	return in.cut
}

func (p *Page) fail(reason string) {
	if p.Unread == "" {
		p.Unread = reason
	}
}
