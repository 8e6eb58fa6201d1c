package qr

import (
	"fmt"
	"image"
	"slices"
	"strings"
	"testing"

	"pdfverdict/features/page"
	"pdfverdict/features/pdftest"
)

// eachRun writes format for each run of up to longest modules of a colour.
// X and Y stand for its corner, N for its length, R and B for the far corner.
func eachRun(text string, grey uint8, longest int, format string) string {
	code := pdftest.QRCode(text)
	var out strings.Builder
	for y := range code.Stride {
		for x := 0; x < code.Stride; x++ {
			n := 0
			for n < longest && x+n < code.Stride && code.GrayAt(x+n, y).Y == grey {
				n++
			}
			if n > 0 {
				s := fmt.Sprint
				out.WriteString(strings.NewReplacer("X", s(x), "Y", s(y), "N", s(n), "R", s(x+n), "B", s(y+1)).Replace(format) + "\n")
				x += n - 1
			}
		}
	}
	return out.String()
}

func drawing(content string) func(*pdftest.Document) {
	return func(d *pdftest.Document) { d.Page().Draw(content) }
}

func TestWaysToDraw(t *testing.T) {
	squares := eachRun(address, 0, 1, "X Y 1 1 re") + "f "
	for name, content := range map[string]string{
		"runs":               eachRun(address, 0, 99, "X Y N 1 re f"),
		"paths":              eachRun(address, 0, 99, "X Y m R Y l R B l X B l h") + "f*",
		"thick lines":        eachRun(address, 0, 99, "X Y m R Y l") + "S",
		"filled and stroked": eachRun(address, 0, 99, "X Y m R Y l") + "B",
		"dots with caps":     "2 J " + eachRun(address, 0, 1, "X Y m X Y l S"),
		"each under cm":      eachRun(address, 0, 1, "q 1 0 0 1 X Y cm 0 0 1 1 re f Q"),
		"both colours":       eachRun(address, 0xff, 1, "1 g X Y 1 1 re f") + "0 0 .5 rg " + squares,
		"holes":              "0 0 33 33 re " + eachRun(address, 0xff, 1, "X Y 1 1 re") + "f*",
		"white on black":     "1 0 0 1 99 99 cm -50 -50 200 200 re f 0 0 0 0 k " + squares,
		"turned":             "2.6 1.5 -1.5 2.6 200 200 cm " + squares,
		"stretched":          "3 0 0 3.9 0 0 cm " + squares,
		"under a veil":       squares + "/Clear gs 1 g -99 -99 999 999 re f",
		"with a logo":        squares + "1 g 14 14 6 6 re f",
		"odd separators":     strings.ReplaceAll(squares, " ", "\x00%(\r"),
		"after a string":     `BT (a \) (BI) ID) Tj <42> Tj ET /P << /A (%) >> BDC ` + squares,
		"after kerned text":  `BT [(a]) 5 (\()] TJ [(b)-3<42>]TJ ET [3 1] 0 d ` + squares,
		"among clips":        eachRun(address, 0, 1, "q 0 0 99 99 re W* n X Y 1 1 re W f Q"),
		"after an image":     "BI /W 8 /H 1 /BPC 8 /CS /G ID \xffEI \x80((( EI " + squares,
		"spot colour":        "/Spot cs 1 scn " + squares,
		"pattern colour":     "/Pattern cs /P1 scn " + squares,
		"signs and zeros":    eachRun(address, 0, 1, "+R.0 00B -1. -1.000 re") + "f",
	} {
		expect(t, name, func(d *pdftest.Document) {
			d.Page().Resource("/ColorSpace << /Spot [/Separation /Black /DeviceGray null] >>").Draw(content)
		}, address)
	}
}

func TestDrawingInAFormOrInParts(t *testing.T) {
	squares := eachRun(address, 0, 1, "X Y 1 1 re") + "f"
	expect(t, "form", func(d *pdftest.Document) {
		d.Page().Resource("/XObject << /F %v >>", d.AddStream("/Subtype /Form", []byte(squares))).Draw("/F Do")
	}, address)
	expect(t, "parts", func(d *pdftest.Document) {
		cut := 1000 + strings.IndexByte(squares[1000:], ' ')
		d.Page().Set("/Contents [%v %v]", d.AddStream("", []byte(squares[:cut])), d.AddStream("", []byte(squares[cut+1:])))
	}, address)
}

func TestPaddingAndClutterHideNoDrawnCode(t *testing.T) {
	code := eachRun(address, 0, 9, "X Y N 1 re") + "f"
	clutter := ""
	for i := range 2 * maxClusters {
		clutter += fmt.Sprintf("q 1 0 0 1 %d 400 cm 0 0 1 1 re 8 0 1 1 re 0 8 1 1 re 8 8 1 1 re 4 4 1 1 re 2 6 1 1 re f Q ", 36*i)
	}
	expect(t, "padding", compressed(strings.Repeat(" ", 20<<20)+code), address)
	expect(t, "clutter", drawing(clutter+code), address)
	expect(t, "after many words", drawing("BT /F1 9 Tf 9 TL 99 700 Td "+strings.Repeat("(so on and so on and so on and so on) ' ", 50)+"ET "+code), address)
}

func TestTwoDrawnCodes(t *testing.T) {
	for _, gap := range []int{40, 300} {
		content := eachRun(address, 0, 9, "X Y N 1 re f") + fmt.Sprintf("1 0 0 1 %d 0 cm ", gap) + eachRun("a decoy", 0, 9, "X Y N 1 re f")
		expect(t, fmt.Sprint(gap), drawing(content), "a decoy", address)
	}
}

func TestTablesAreNotPainted(t *testing.T) {
	var table strings.Builder
	for cell := range 200 {
		fmt.Fprintf(&table, "%[1]d %[2]d .5 .5 re f %[1]d %[2]d 60 .5 re f %[1]d %[2]d .5 14 re f %[1]d %[2]d 10 10 re S\n", cell%8*60, cell/8*14)
	}
	if found := clustersOf(firstPage(table.String()).Squares); found != nil {
		t.Errorf("found the clusters %v", found)
	}
}

func firstPage(content string) *page.Page {
	d, left := pdftest.New(), budget(1<<26)
	d.Page().Draw(content)
	return page.Read(open(d.Bytes(), &left), page.Options{Budget: &left}).Pages[0]
}

func FuzzDrawing(f *testing.F) {
	f.Add("q 1e9 0 0 -99999999999 0 0 cm 0 0 m 1 1 2 2 3 3 c h S Q /X cs 1 sc (a")
	f.Add("BI /W 33 /H 33 /IM true ID " + strings.Repeat("U", 170) + " EI")
	f.Add(eachRun("other", 0, 9, "X Y N 1 re") + "f")
	f.Add("999990 -99999 0 2 0 cm 0 0 m 3 c h 1 1 2 2 3 c h S") // a stroke wide enough to cover the code
	first := "q 1 0 0 1 500 700 cm " + eachRun("kept", 0, 9, "X Y N 1 re") + "f Q "
	place := page.Box{Min: page.Point{X: 490, Y: 60}, Max: page.Point{X: 530, Y: 100}}
	f.Fuzz(func(t *testing.T, content string) {
		if strings.Contains(content, "obj") || strings.Contains(content, "stream") {
			return // these would replace the other objects
		}
		paintsOver := false
		firstPage(content).Paint(func(s *page.Shape) { paintsOver = paintsOver || s.Box.Meets(place) })
		// What is drawn later and elsewhere does not hide a code.
		if texts := find(t, drawing(first+content)); !slices.Contains(texts, "kept") && !paintsOver {
			t.Errorf("found %q", texts)
		}
	})
}

// BenchmarkHostile shows the most that a page can cost.
func BenchmarkHostile(b *testing.B) {
	squares := eachRun(address, 0, 1, "X Y 1 1 re") + "f "
	finders := pdftest.QRCode("a")
	for name, build := range map[string]func(*pdftest.Document){
		"codes":      compressed(strings.Repeat(squares+"1 0 0 1 99 0 cm ", 300)),
		"long edges": compressed(squares + "0 0 m " + strings.Repeat("9 99 l 0 -99 l ", 1<<19) + "f"),
		"overpaint":  compressed(squares + strings.Repeat("1 -9 99 99 re f ", 1<<19)),
		"colours":    compressed(strings.Repeat("/A cs ", 1<<21)),
		"inline":     compressed(strings.Repeat("BI ID EI ", 1<<20)),
		"finders":    showingGrey(tiled(finders, 8, 1296)),
	} {
		d := pdftest.New()
		build(d)
		data := d.Bytes()
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				findIn(b, data, 1<<28)
			}
		})
	}
}

func compressed(content string) func(*pdftest.Document) {
	return func(d *pdftest.Document) {
		d.Page().Resource("/XObject << /F %v >>", d.AddStream("/Subtype /Form /Filter /FlateDecode", pdftest.Deflate([]byte(content)))).Draw("/F Do")
	}
}

// tiled repeats a corner of a picture.
func tiled(picture *image.Gray, corner, side int) *image.Gray {
	sheet := image.NewGray(image.Rect(0, 0, side, side))
	for i := range sheet.Pix {
		sheet.Pix[i] = picture.GrayAt(i%side%corner, i/side%corner).Y
	}
	return sheet
}
