package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"pdfverdict/features"
	"pdfverdict/features/brand"
	"pdfverdict/features/letter"
	"pdfverdict/features/link"
)

// A document is the first pages of a real, ordinary PDF.
type document struct {
	source, name string
	letter       letter.Letter
}

// ample is a budget that no ordinary PDF uses up.
type ample struct{}

func (ample) Remaining() int64  { return 1 << 28 }
func (ample) Spend(int64) error { return nil }

// readDocuments reads FOLDER/SOURCE/*.pdf, without OCR, so that the result does not depend on tesseract.
func readDocuments(folders []string) (all []document, err error) {
	for _, folder := range folders {
		paths, _ := filepath.Glob(filepath.Join(folder, "*", "*.pdf"))
		if len(paths) == 0 {
			return nil, fmt.Errorf("%s has no folders of PDFs", folder)
		}
		for _, path := range paths {
			data, err := os.ReadFile(path)
			if err != nil {
				return nil, err
			}
			read := features.Read(data, features.Options{Budget: ample{}, MaxObjects: 1 << 20, MaxNesting: 64, Passwords: func() []string { return nil }})
			// The daemon would read a picture with a stranger's link, so it never sees one without words.
			if !read.Letter.Picture || !letter.Default().LinksToStranger(read.Letter) {
				all = append(all, document{filepath.Base(filepath.Dir(path)), filepath.Base(path), read.Letter})
			}
			read.Close()
		}
	}
	return all, nil
}

// passages returns the words that lead up to each of the document's first links.
func (d document) passages() (all []string) {
	const most, length = 4, 30
	words := strings.Fields(d.letter.Text)
	for i, word := range words {
		labels := func(l link.Link) bool { return len(word) > 3 && strings.HasPrefix(l.Label, word) }
		if len(all) < most && (strings.HasPrefix(word, "http") || strings.HasPrefix(word, "www.") || slices.ContainsFunc(d.letter.Links, labels)) {
			all = append(all, strings.Join(words[max(i-length, 0):min(i+5, len(words))], " "))
		}
	}
	return all
}

// fromStranger is the mail that speaks most against a PDF: from free mail, with no text.
var fromStranger = letter.Mail{From: "someone@" + freeMail, Recipients: []string{recipient}}

const longerThanALure = 70 // words

// underABrand returns the document as a brand's own paper that prints another site's
// address, as a shop's invoice does. It is the words that tell such a page from a lure.
func (d document) underABrand(c chance, mail letter.Mail) letter.Letter {
	brands, site := brand.Known().All(), c.strangerSite()
	l := d.letter
	l.Text = brands[c.IntN(len(brands))].Name + "\n" + c.excerpt(l.Text, longerThanALure+c.IntN(150)) + " www." + site
	l.Links, l.Mail = append(slices.Clone(l.Links), link.Link{URL: "https://" + site, Printed: true}), mail
	return l
}

// mailings returns the document as it is, from several senders, and then made more
// like a lure: as a screenshot, and cut short with a stranger's link. Real
// documents with few words and a link are too rare to learn from alone.
func (d document) mailings(c chance) (all []letter.Letter) {
	fromFirm := letter.Mail{From: "office@" + c.strangerSite(), Words: c.IntN(40), Recipients: []string{recipient}}
	senders := []letter.Mail{{}, fromStranger, fromFirm, fromStranger}
	for _, mail := range senders {
		d.letter.Mail = mail
		all = append(all, d.letter)
	}
	if d.letter.Text == "" {
		return all
	}
	screenshot := d.letter
	screenshot.Picture, screenshot.Pages, screenshot.Text, screenshot.Mail = true, 1, c.misread(d.letter.Text), fromStranger
	all = append(all, screenshot)
	if len(strings.Fields(d.letter.Text)) >= longerThanALure {
		all = append(all, d.underABrand(c, senders[c.IntN(len(senders))]))
	}
	for _, most := range []int{60, 150, 150, letter.MaxWords} {
		short := d.letter
		short.Text, short.Mail = c.excerpt(d.letter.Text, 15+c.IntN(most)), senders[c.IntN(len(senders))]
		if c.percent(60) {
			added := link.Link{URL: "https://" + c.oneOf(c.strangerSite(), c.strangerSite(), c.openHost()) + "/" + c.word(), QR: c.percent(30)}
			if added.Printed = !added.QR && c.percent(50); !added.QR && !added.Printed {
				added.Label = c.excerpt(short.Text, 2)
			}
			short.Links = append(slices.Clone(short.Links), added)
		}
		all = append(all, short)
	}
	return all
}
