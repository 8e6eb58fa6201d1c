package features

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"pdfverdict/features/address"
	"pdfverdict/features/letter"
	"pdfverdict/features/link"
	"pdfverdict/features/page"
	"pdfverdict/features/qr"
)

// readPages adds what only the pages can tell: how much of them each link covers,
// the links in their QR codes and their text, and the letter that they make.
// It returns the number of pages that are not blank.
func (in *inspection) readPages(readings [][]int) int {
	if in.file.Locked {
		return in.file.PageCount()
	}
	doc := page.Read(in.file, page.Options{Budget: in.options.Budget, HasLinks: len(in.links) > 0})
	defer doc.Close()
	spots := findHotspots(in.file, doc, in.links)
	spots.describe(in.links)
	in.shareCover(readings)
	if len(doc.Pages) > 0 {
		in.readLetter(doc, spots)
	}
	in.notRead(doc.Unread)
	if !doc.Short() && in.document.Reading.Columns == nil {
		in.document.Reading.Ordinary = true // it is far too long for a lure
	}
	return doc.Length
}

func (in *inspection) readLetter(doc *page.Document, spots hotspots) {
	l := &in.document.Letter
	l.Text, l.Pages = visibleText(doc), doc.Length
	l.Links = slices.Clone(in.links)
	if doc.Length > len(doc.Pages) {
		l.Links = slices.DeleteFunc(l.Links, func(on link.Link) bool { return !on.Front && !on.Automatic })
	}
	first := doc.Pages[0]
	isPicture := (first.IsPicture() || first.Outlined) && !in.file.Fragment
	if isPicture && !doc.Short() { // the title slide of a talk does not ask for the links on the next
		onFirst := spots.destinationsOn(first)
		l.Links = slices.DeleteFunc(l.Links, func(on link.Link) bool { return !on.Automatic && !onFirst[withoutQuery(on.URL)] })
	}
	in.addCodes(qr.Find(doc))
	if isPicture {
		in.readPicture(first)
	} else if illegible(first) && in.options.Letters.LinksToStranger(letter.Letter{Links: unexplained(l.Links), Mail: in.mail()}) {
		in.notRead("it links to a stranger, and its fonts do not say which letters they show")
	}
	margins := addressesInMargins(doc)
	for _, url := range address.InLines(l.Text) {
		onlyThere := margins[url] > 0 && margins[url] == strings.Count(l.Text, url)
		in.addShown(link.Link{URL: url, Object: doc.Pages[0].Object, Printed: true, Margin: onlyThere})
	}
	if !l.NoOCR || !typeset(doc.Pages[0]) { // without OCR it would pass for a wordless picture
		in.document.Reading = in.options.Letters.ReadIn(*l, in.mail)
	}
}

// mail reads the message's header and text, which most letters have no need of.
func (in *inspection) mail() (m letter.Mail) {
	if in.options.Mail != nil {
		m = in.options.Mail()
	}
	m.Recipients = in.options.Recipients
	return m
}

// illegible reports whether a page is as short as a lure, and most of its glyphs stand for no known letter.
func illegible(p *page.Page) bool {
	const longestLure = 1000
	return p.Glyphs <= longestLure && 2*p.Unknown > p.Glyphs
}

// unexplained drops the links whose own words can be read, such as the credit under
// a page of music, whose notes are no letters either.
func unexplained(links []link.Link) []link.Link {
	return slices.DeleteFunc(slices.Clone(links), func(l link.Link) bool {
		return l.Label != "" && !strings.ContainsRune(l.Label, unicode.ReplacementChar)
	})
}

func visibleText(doc *page.Document) string {
	const usualLength = 2 << 10
	var text strings.Builder
	text.Grow(usualLength)
	for _, p := range doc.Pages {
		for _, line := range p.Lines {
			text.WriteString(line.Text)
			text.WriteByte('\n')
		}
	}
	return text.String()
}

// addressesInMargins counts the URLs in small type at the very top or bottom of
// the pages, where a browser says which page it has printed.
func addressesInMargins(doc *page.Document) map[string]int {
	const margin, smallType = 0.05, 0.013 // of the page's longer side
	counts := map[string]int{}
	for _, p := range doc.Pages {
		side := max(p.Box.Max.X, p.Box.Max.Y)
		for _, line := range p.Lines {
			fromEdge := min(line.Box.Max.Y, p.Box.Max.Y-line.Box.Min.Y)
			if fromEdge < margin*side && line.Size < smallType*side && strings.HasPrefix(line.Text, "http") {
				for _, url := range address.InText(line.Text) {
					counts[url]++
				}
			}
		}
	}
	return counts
}

func (in *inspection) addCodes(codes []qr.Code) {
	for _, code := range codes {
		for _, url := range link.InText(code.Text) {
			in.addShown(link.Link{URL: url, Object: code.Object, QR: true})
		}
	}
}

// addShown adds a link that the first pages show.
func (in *inspection) addShown(l link.Link) {
	in.links, in.document.Letter.Links = append(in.links, l), append(in.document.Letter.Links, l)
}

func (in *inspection) notRead(reason string) {
	// The start of a PDF lacks fonts and keys, and no viewer shows its pages.
	if !in.file.Fragment {
		in.document.Unread = cmp.Or(in.document.Unread, reason)
	}
}
