package page

import (
	"strings"
	"testing"

	"pdfverdict/features/pdftest"
)

// showing reads content in which TEXT stands for a word at 72, 700.
func showing(content string) *Page {
	return readPage(func(d *pdftest.Document, p *pdftest.Page) {
		const image = "/Subtype /Image /Width 1 /Height 1 /BitsPerComponent 8 /ColorSpace /DeviceGray"
		opaque, off, on := d.AddStream(image, []byte{9}), d.Add("<< /Type /OCG >>"), d.Add("<< /Type /OCG >>")
		group := d.AddStream("/Group << /S /Transparency >>", []byte("/Opaque gs BT /F1 12 Tf 72 700 Td (word) Tj ET"))
		d.Catalog("/OCProperties << /OCGs [%v %v] /D << /OFF [%[1]v] >> >>", off, on)
		p.Resource("/XObject << /Photo %v /Masked %v /Group %v >>", opaque, d.AddStream(image+" /SMask "+opaque.String(), []byte{9}), group)
		p.Resource("/Properties << /Off %v /On %v /Both << /OCGs [%[1]v %[2]v] /P /AllOn >> >>", off, on)
		p.Resource("/ExtGState << /Clear << /ca 0 >> /Half << /ca 0.5 >> /Opaque << /ca 1 >> /Multiply << /BM /Multiply >> >>")
		p.Resource("/ColorSpace << /Spot [/Separation /Blue /DeviceRGB null] >>")
		p.Draw(strings.NewReplacer("TEXT", "BT /F1 12 Tf 72 700 Td (word) Tj ET", "BOX", "60 690 99 30 re", "PLACE", "99 0 0 30 60 690 cm").Replace(content))
	})
}

func TestTextThatNoOneSees(t *testing.T) {
	for _, content := range []string{
		"3 Tr TEXT", "7 Tr TEXT", "/Clear gs TEXT", "/Clear gs /Group Do",
		"1 g TEXT", ".98 .99 1 rg TEXT", "0 0 0 0 k TEXT", "/Spot cs 0 scn TEXT", "1 G 1 Tr TEXT",
		"0 0 1 rg BOX f TEXT", "BOX f 1 g BOX f TEXT",
		".1 0 0 .1 0 0 cm TEXT", "2 Tz TEXT", "1 0 0 1 600 0 cm TEXT", "0 0 9 9 re W n TEXT",
		"TEXT 1 g BOX f", "TEXT PLACE /Photo Do",
		"/OC /Off BDC /P BMC EMC TEXT EMC", "/OC /Both BDC TEXT EMC",
	} {
		expectText(t, content, showing(content), "", "word")
	}
}

func TestTextThatShows(t *testing.T) {
	for _, content := range []string{
		"/Half gs TEXT", ".8 g TEXT", "/Spot cs 1 scn TEXT", "1 g 2 Tr TEXT", "q 3 Tr Q TEXT", "q 0 0 9 9 re W n Q TEXT",
		"0 0 1 rg BOX f 1 g TEXT", "q PLACE /Photo Do Q 1 g TEXT", "q BOX W n /Gradient sh Q 1 g TEXT",
		"30 w 60 705 m 160 705 l S 1 g TEXT", "60 690 m 160 690 l 60 750 l f 1 g TEXT",
		"50 680 120 50 re BOX f* TEXT", "7 Tr TEXT 0 0 612 792 re f",
		"TEXT /Half gs BOX f", "TEXT /Multiply gs 1 g BOX f", "TEXT PLACE /Masked Do", "TEXT 50 680 120 50 re BOX f*",
		"TEXT 0 0 m 612 0 l 612 792 l h W n 0 0 612 792 re f", "TEXT /OC /Off BDC BOX f EMC", "TEXT 80 690 9 30 re f",
		"TEXT 0 0 m 612 0 l 612 792 l 0 792 l 0 0 l 60 690 l 60 720 l 160 720 l 160 690 l 60 690 l f",
		"/OC /On BDC TEXT EMC", "/OC /Off BDC EMC TEXT",
	} {
		expectText(t, content, showing(content), "word", "")
	}
}

func TestHiddenFillerDoesNotMakeAPageWordy(t *testing.T) {
	for _, hidden := range []string{"1 g FILLER", "3 Tr FILLER", "FILLER 1 g 0 0 612 792 re f", "0 0 612 650 re f FILLER"} {
		doc := readDocument(func(d *pdftest.Document) {
			d.AddPage().Draw("q "+strings.Replace(hidden, "FILLER", filler(700), 1)+" Q").Text(72, 700, "Sign in")
		})
		if p := doc.Pages[0]; doc.Wordy || p.Words != 2 || joined(p.Lines) != "Sign in" {
			t.Errorf("%s: %d words in %.40q", hidden, p.Words, joined(p.Lines))
		}
	}
}
