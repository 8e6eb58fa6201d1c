package page

import (
	"cmp"
	"slices"

	"github.com/pdfcpu/pdfcpu/pkg/pdfcpu/types"

	"pdfverdict/features/reader"
)

const (
	// FirstPages is how many pages are read: a lure must be seen at once.
	FirstPages = 2
	// ShortDocument is the greatest length at which they are.
	ShortDocument = 5
	// EnoughWords is clearly more than a lure says.
	EnoughWords = 450

	// A page with longer content counts as not blank without being read, until
	// mayHavePaddedBlanks gives a reason. A word processor's empty page has about 200 bytes.
	longestBlank = 512
	// The first page of a long document is read if its content is no longer.
	longestCover = 8 << 10
)

// The work for one document is counted in bytes of content. The other costs say
// how many such bytes take as long.
const (
	allowance  = 32 << 20
	pageCost   = 256
	streamCost = 128
	fontCost   = 8192
	glyphCost  = 8
	lookUpCost = 8
)

// Options bound and inform Read.
type Options struct {
	Budget reader.Budget
	// HasLinks says that the document has links, which makes more of its pages
	// and annotations worth a look.
	HasLinks bool
	// EnoughWords replaces the constant of that name, unless it is zero.
	EnoughWords int
}

// Document is what the first pages of a PDF show. It lasts until it or the file is closed.
type Document struct {
	// Pages holds the first two pages that are not blank. Of a long document it
	// holds at most the first, if that may be a lure with filler behind it.
	Pages []*Page
	// Skipped holds other pages at the front, which are blank or were not
	// read. A click on them still opens their links.
	Skipped []*Page
	// Length counts the pages that are not blank. It is exact up to
	// ShortDocument, and up to 10 if the document has links.
	Length int
	// Wordy says that the pages show at least EnoughWords, so the rest of their
	// text was left out.
	Wordy bool
	// Unread is the first reason why a page was not read to its end.
	Unread string

	file          *reader.File
	options       Options
	work          int // what is left of the allowance
	fonts         map[any]*font
	decodedImages map[*reader.Stream]*decodedImage
	layers        map[types.IndirectRef]bool // those that are switched off
	scratch       *scratch
	// pixelWork is what is left of pixelAllowance.
	pixelWork int
}

// Read reads the first pages of a file.
func Read(f *reader.File, o Options) *Document {
	o.EnoughWords = cmp.Or(o.EnoughWords, EnoughWords)
	d := &Document{
		file: f, options: o, work: allowance, pixelWork: pixelAllowance, scratch: scratches.Get().(*scratch),
		fonts: map[any]*font{}, decodedImages: map[*reader.Stream]*decodedImage{},
	}
	front := d.count(false)
	d.readFront(front)
	if d.mayHavePaddedBlanks() {
		if front = d.count(true); d.Short() || !d.Pages[0].painted {
			d.readFront(front)
		}
	}
	d.Skipped = append(d.Skipped, front[min(len(d.Pages), len(front)):]...)
	for _, p := range d.Pages {
		d.Unread = cmp.Or(d.Unread, p.Unread)
	}
	return d
}

// Short reports whether the document has at most ShortDocument pages that are not blank.
func (d *Document) Short() bool { return d.Length <= ShortDocument }

// Picture returns the only page of a document if that is a picture, or else nil.
func (d *Document) Picture() *Page {
	if d.Length == 1 && len(d.Pages) == 1 && d.Pages[0].IsPicture() {
		return d.Pages[0]
	}
	return nil
}

// count sets Length, and returns the first pages that are not blank.
func (d *Document) count(thorough bool) (front []*Page) {
	const linkFarm = 10 // the greatest length that matters to the judging of links
	most, blanks := ShortDocument, 0
	if d.options.HasLinks {
		most = linkFarm
	}
	d.Length, d.Skipped = 0, nil
	for source := range d.file.Pages() {
		p := d.newPage(source)
		p.Number = blanks + d.Length + 1
		if d.work < 0 {
			d.Unread = tooMuchWork
			break
		}
		if p.isBlank(thorough) {
			if blanks++; len(d.Skipped) < FirstPages && len(front) < FirstPages && source.Dict["Annots"] != nil {
				d.Skipped = append(d.Skipped, p)
			}
			continue
		}
		if len(front) < FirstPages {
			front = append(front, p)
		}
		if d.Length++; d.Length > most {
			d.Length = max(d.Length, d.file.PageCount()-blanks)
			break
		}
	}
	return front
}

// isBlank reads no further than the first thing that shows.
func (p *Page) isBlank(thorough bool) bool {
	if !thorough && p.contentSize() > longestBlank {
		return false
	}
	// Most pages show something at once, and the rest of them need not be inflated.
	const glance = 1 << 10
	if p.contentSize() > glance {
		if painted, _ := p.paintsWithin(glance, thorough); painted {
			return false
		}
	}
	painted, readAll := p.paintsWithin(sampleSize, thorough)
	return !painted && readAll
}

// paintsWithin reads up to that many bytes of encoded content, until something shows.
func (p *Page) paintsWithin(sample int, thorough bool) (painted, readAll bool) {
	trial := *p
	in := trial.newInterpreter(maxWords)
	in.untilPainted, in.trustsSize, in.sample = true, !thorough, sample
	in.runPage()
	return trial.painted, !in.cut && trial.Unread == ""
}

func (d *Document) readFront(front []*Page) {
	d.Pages = nil
	left := d.options.EnoughWords
	for i, p := range front {
		if !d.Short() && (i > 0 || !p.mayBeLure()) || i > 0 && d.Pages[0].Dense {
			break
		}
		kept := &d.scratch.pages[i]
		p.words, p.text, p.Squares = kept.words, kept.text, kept.squares
		p.read(max(left, 0))
		*kept = pageBuffers{p.words, p.text, p.Squares}
		left -= p.Words
		d.Pages = append(d.Pages, p)
	}
	d.Wordy = left <= 0
}

// mayBeLure judges the first page of a long document without reading it.
func (p *Page) mayBeLure() bool {
	f := p.doc.file
	hasLink := p.doc.options.HasLinks && len(p.Annotations()) > 0
	return p.contentSize() <= longestCover && (hasLink || len(f.Dict(f.Resources(p.source)["XObject"])) > 0)
}

// mayHavePaddedBlanks reports whether it is worth a look at the pages that
// were counted for their size alone.
func (d *Document) mayHavePaddedBlanks() bool {
	if len(d.Pages) == 0 || d.Wordy || d.work < 0 {
		return false
	}
	if !d.Short() && d.options.HasLinks && d.Pages[0].source.Dict["Annots"] != nil {
		return true
	}
	return slices.ContainsFunc(d.Pages, func(p *Page) bool { return !p.painted && p.Unread == "" })
}

// afford takes work from the allowance, and reports whether there was enough.
func (d *Document) afford(work int) bool {
	d.work -= work
	return d.work >= 0
}
