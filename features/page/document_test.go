package page

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"pdfverdict/features/pdftest"
)

const signIn = " BT /F1 12 Tf 72 700 Td (Sign in) Tj ET"

func TestBlankPagesDoNotCount(t *testing.T) {
	for name, content := range map[string]string{
		"empty":      "",
		"saved":      "q Q",
		"white":      "1 1 1 rg 0 0 612 792 re f",
		"a space":    "/P << /MCID 0 >> BDC q 0 0 612 792 re W* n BT /F1 11 Tf 72 709 Td [( )] TJ ET Q EMC",
		"white text": "1 g" + signIn,
		"padded":     strings.Repeat("q Q % nothing\n", 99),
	} {
		for _, before := range []int{0, 1, 300} {
			d := pdftest.Empty()
			for i := range before + 301 {
				if p := d.AddPage(); i == before {
					p.Draw(signIn).Link("72 690 200 720", "https://portal.example/")
				} else {
					p.Draw(content).Link("0 0 1 1", "https://portal.example/")
				}
			}
			doc := readBytes(d.Bytes(), Options{HasLinks: true})
			if doc.Length != 1 || len(doc.Pages) != 1 || doc.Pages[0].Number != before+1 || doc.Pages[0].Words != 2 {
				t.Errorf("%s, %d before: %d pages, of which %d were read", name, before, doc.Length, len(doc.Pages))
			}
		}
	}
}

func TestPagesThatAreRead(t *testing.T) {
	for _, c := range []struct {
		length int
		first  string
		link   bool
		read   int
	}{
		{1, signIn, false, 1}, {ShortDocument, signIn, false, 2}, {ShortDocument + 1, signIn, false, 0},
		{40, signIn, true, 1}, {40, filler(4000), true, 0},
	} {
		d := pdftest.Empty()
		if p := d.AddPage().Draw(c.first); c.link {
			p.Link("72 690 200 720", "https://portal.example/")
		}
		for range c.length - 1 {
			d.AddPage().Draw("0 0 m 99 99 l S")
		}
		doc := readBytes(d.Bytes(), Options{HasLinks: c.link})
		if doc.Length != c.length || len(doc.Pages) != c.read || len(doc.Skipped) != min(c.length, FirstPages)-c.read {
			t.Errorf("of %d pages, %d were counted, %d read and %d skipped", c.length, doc.Length, len(doc.Pages), len(doc.Skipped))
		}
	}
}

func TestTextEndsWhenThereIsEnough(t *testing.T) {
	doc := readDocument(func(d *pdftest.Document) {
		d.AddPage().Draw(filler(700)).Draw(signIn)
		d.AddPage().Draw(signIn).QRImage("a code")
	})
	if first, second := doc.Pages[0], doc.Pages[1]; !doc.Wordy || first.Words < EnoughWords || first.Words > 500 || second.Words != 0 || len(second.Images) != 1 {
		t.Errorf("%d and %d words, and %d images", first.Words, second.Words, len(second.Images))
	}
}

// scattered repeats a format with two random numbers until it has that size.
func scattered(format string, size int) string {
	var out strings.Builder
	for random := rand.New(rand.NewPCG(1, 2)); out.Len() < size; {
		fmt.Fprintf(&out, format, 600*random.Float64(), 600*random.Float64())
	}
	return out.String()
}

func readCompressed(content string) *Document {
	return readDocument(func(d *pdftest.Document) { d.AddPage().Compressed(content) })
}

func TestPaddingHidesNothing(t *testing.T) {
	for name, padding := range map[string]string{
		"no-ops":          strings.Repeat("q Q ", 1<<20),
		"comments":        scattered("%% %f %f\n", 4<<20),
		"unpainted paths": scattered("%f %f 9 9 re n\n", 4<<20),
		"operands":        strings.Repeat("1 ", 1<<20),
		"unsaved states":  strings.Repeat("q ", 1<<16),
	} {
		expectText(t, name, readCompressed(padding + signIn).Pages[0], "Sign in", "")
	}
}

func TestAMapIsDense(t *testing.T) {
	doc := readCompressed(scattered("%f %f 2 9 re f\n", 6<<20))
	if !doc.Pages[0].Dense || doc.Unread != "" || allowance-doc.work > 5<<20 {
		t.Errorf("dense is %t after %d of work; unread: %q", doc.Pages[0].Dense, allowance-doc.work, doc.Unread)
	}
}

func TestWhatStopsTheReadingIsReported(t *testing.T) {
	compressed := func(content string) func(*pdftest.Document) {
		return func(d *pdftest.Document) { d.AddPage().Compressed(content + signIn) }
	}
	forms := func(depth int, content string) func(*pdftest.Document) {
		return func(d *pdftest.Document) {
			form := d.AddStream("", []byte("0 0 9 9 re f"))
			for range depth {
				form = d.AddStream(fmt.Sprintf("/Resources << /XObject << /X %v >> >>", form), []byte(content))
			}
			d.AddPage().Resource("/XObject << /X %v >>", form).Draw("/X Do" + signIn)
		}
	}
	for name, build := range map[string]func(*pdftest.Document){
		"blanks":       compressed(strings.Repeat(" ", allowance)),
		"unseen words": compressed("q 3 Tr BT /F1 9 Tf (" + strings.Repeat("a ", maxWords+1) + ") Tj ET Q"),
		"saved states": compressed("q 3 Tr " + strings.Repeat("q ", 2*maxSaved) + strings.Repeat("Q ", 2*maxSaved+1)),
		"deep forms":   forms(maxForms, "/X Do"),
		"form bomb":    forms(30, "/X Do /X Do"),
		"damage": func(d *pdftest.Document) {
			d.AddPage().Set("/Contents %v", d.AddStream("/Filter /FlateDecode", []byte("\x78\x9c\xff\xff")))
		},
	} {
		if doc := readDocument(build); doc.Unread == "" {
			t.Errorf("%s: nothing is reported", name)
		}
	}
}
