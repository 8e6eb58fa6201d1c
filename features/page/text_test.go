package page

import (
	"fmt"
	"math"
	"testing"

	"pdfverdict/features/pdftest"
)

func TestWordsAndLines(t *testing.T) {
	for operators, want := range map[string]string{
		"(Sign in) Tj":                    "Sign in",
		"[(Si) 30 (gn) -280 (in)] TJ":     "Sign in",
		"(Si) Tj (gn) Tj 30 0 Td (in) Tj": "Sign in",
		`(Sign\040\(\151\
n\)) Tj`: "Sign (in)",
		"<53 69676E2> Tj (in) Tj":                               "Sign in",
		"14 TL (one) Tj T* (two) Tj (three) ' 0 0 (four) \"":    "one|two|three|four",
		"0 -14 TD (one) Tj T* (two) Tj":                         "one|two",
		"(below) Tj 0 20 Td (above) Tj":                         "above|below",
		"(left) Tj 200 0 Td (right) Tj":                         "left|right",
		"10.67 0 Td (gn) Tj -10.67 0 Td (Si) Tj":                "Sign",
		"3 Tc (SIGN UP) Tj":                                     "SIGN UP",
		"[(S) -250 (I) -250 (G) -250 (N) -900 (U) -250 (P)] TJ": "SIGN UP",
		"(a b c) Tj":                                           "a b c",
		"(Si) Tj 1 0 0 rg (gn) Tj":                             "Sign",
		"(bold) Tj .3 0 Td (bold) Tj":                          "bold",
		"(m) Tj 3 Ts (2) Tj":                                   "m2",
		"50 Tz (Sign) Tj 14 0 Td (in) Tj":                      "Sign in",
		"0 1 -1 0 300 300 Tm (Sign in) Tj 0 -14 Td (today) Tj": "Sign in|today",
		"/F1 -12 Tf -1 0 0 -1 300 300 Tm (Sign in) Tj":         "Sign in",
		"/F#31 12 Tf % (not this) Tj\n (Sign) Tj":              "Sign",
	} {
		expectText(t, operators, readContent("BT /F1 12 Tf 72 700 Td "+operators+" ET"), want, "")
	}
}

func TestPlaceAndSizeOfALine(t *testing.T) {
	for entries, want := range map[string]Box{
		"":                           {Point{100, 76}, Point{140, 96}},
		"/CropBox [50 50 500 750]":   {Point{50, 34}, Point{90, 54}},
		"/Rotate 90":                 {Point{696, 100}, Point{716, 140}},
		"/Rotate -90":                {Point{76, 472}, Point{96, 512}},
		"/MediaBox [612 792 0 -100]": {Point{100, 76}, Point{140, 96}},
	} {
		lines := readPage(func(_ *pdftest.Document, p *pdftest.Page) {
			p.Set("%s", entries).Draw("2 0 0 2 0 0 cm BT /F1 10 Tf 50 350 Td (Sign) Tj ET")
		}).Lines
		if len(lines) != 1 || lines[0].Box.Min.Minus(want.Min).Length()+lines[0].Box.Max.Minus(want.Max).Length() > 0.2 || math.Abs(lines[0].Size-20) > 0.01 {
			t.Errorf("%s: %+v, want %v", entries, lines, want)
		}
	}
}

func TestTextInFormsAndAnnotations(t *testing.T) {
	const text = "BT /F1 12 Tf 5 5 Td (Sign in) Tj ET"
	annotated := func(entries string) func(*pdftest.Document, *pdftest.Page) {
		return func(d *pdftest.Document, p *pdftest.Page) {
			p.Annotate("<< /Rect [100 100 300 140] "+entries+" /Own %[1]v >>", d.AddStream("/BBox [0 0 100 20]", []byte(text)))
		}
	}
	for name, build := range map[string]func(*pdftest.Document, *pdftest.Page){
		"form": func(d *pdftest.Document, p *pdftest.Page) {
			form := d.AddStream("/BBox [0 0 100 20] /Matrix [1 0 0 1 900 0]", []byte("Q Q /X Do "+text))
			p.Resource("/XObject << /X %v >>", form).Draw("q 1 0 0 1 -800 0 cm /X Do Q")
		},
		"split content": func(d *pdftest.Document, p *pdftest.Page) {
			p.Set("/Contents [%v %v]", d.AddStream("", []byte(text[:12])), d.AddStream("", []byte(text[12:])))
		},
		"stamp":     annotated("/Subtype /Stamp /AP << /N %[1]v >>"),
		"state":     annotated("/Subtype /Widget /AS /On /AP << /N << /On %[1]v >> >>"),
		"free text": annotated("/Subtype /FreeText /Contents (Sign in)"),
		"button":    annotated("/Subtype /Widget /MK << /CA (Sign in) >>"),
	} {
		expectText(t, name, readPage(build), "Sign in", "")
	}
	expectText(t, "hidden stamp", readPage(annotated("/F 2 /AP << /N %[1]v >>")), "", "")
}

func TestAFormHasItsOwnFontNames(t *testing.T) {
	const show = " BT /F1 12 Tf 72 %d Td (a) Tj ET "
	p := readPage(func(d *pdftest.Document, p *pdftest.Page) {
		form := d.AddStream("/Resources << /Font << /F1 << /Encoding << /Differences [97 /b] >> >> >> >>", fmt.Appendf(nil, show, 600))
		p.Resource("/XObject << /X %v >>", form).Draw(fmt.Sprintf(show+"/X Do"+show, 700, 500))
	})
	expectText(t, "three fonts of one name", p, "a|b|a", "")
}

func TestEachChangeOfSizeIsFollowed(t *testing.T) {
	for _, shrink := range []string{"/F1 1 Tf", "5 Tz", ".1 0 0 .1 72 600 Tm", "ET .1 0 0 .1 0 0 cm BT 720 6000 Td"} {
		expectText(t, shrink, readContent("BT /F1 12 Tf 72 700 Td (seen) Tj 0 -50 Td "+shrink+" (tiny) Tj ET"), "seen", "tiny")
	}
}

func TestLabel(t *testing.T) {
	p := readPage(func(_ *pdftest.Document, p *pdftest.Page) {
		p.Text(72, 714, "The line above").Text(72, 700, "Please view document now").Draw("3 Tr").Text(120, 700, "unseen")
		p.Link("111 697 194 711", "https://portal.example/")
	})
	if got := p.Label(p.AreaOf(p.Annotations()[0])); got != "view document" {
		t.Errorf("the label is %q", got)
	}
}

func FuzzContent(f *testing.F) {
	f.Add("BT /F1 1e9 Tf 0 0 0 0 0 0 Tm [(a) 1 <4>] TJ 7 Tr (b) ' ET 0 0 9 9 re W f /X Do")
	f.Add("q /P cs /X scn 0 0 m 1 2 3 4 5 6 c b* BI /W 2 /H 2 /BPC 8 ID abcd EI /OC /X BDC EMC Q Q")
	f.Add(filler(500))
	f.Fuzz(func(t *testing.T, content string) {
		p := readPage(func(d *pdftest.Document, p *pdftest.Page) {
			form := d.AddStream("/BBox [0 0 99 99]", []byte("/X Do 0 0 9 9 re f"))
			p.Resource("/XObject << /X %v >> /Pattern << /X %[1]v >>", form).Draw("BT /F1 12 Tf 72 700 Td (kept) Tj ET " + content)
		})
		if string(p.text[:min(len(p.text), 4)]) != "kept" && p.Unread == "" || p.Unknown > p.Glyphs || p.PictureShare > 1 {
			t.Errorf("%+v", p)
		}
		if len(p.Images) == 0 && !p.Outlined { // a whole page of pixels would take most of the time
			p.Paint(p.NewCanvas(p.Box, Point{0.1, 0.1}, p.doc.affordPixels).Fill)
		} else if pixels, err := p.Pixels(); pixels == nil && err == nil {
			t.Error("neither pixels nor an error")
		}
	})
}
