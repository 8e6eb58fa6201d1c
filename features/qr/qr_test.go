package qr

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"image"
	"image/draw"
	"image/jpeg"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"pdfverdict/features/page"
	"pdfverdict/features/pdftest"
	"pdfverdict/features/raw"
	"pdfverdict/features/reader"
)

const address = "https://portal.example/view#" + pdftest.Recipient

type budget int64

func (b *budget) Remaining() int64 { return int64(*b) }

func (b *budget) Spend(n int64) error {
	if *b -= budget(n); *b < 0 {
		return errors.New("the budget is spent")
	}
	return nil
}

func open(data []byte, left *budget) *reader.File {
	return reader.Open(data, raw.Pass(data), reader.Options{Budget: left, MaxObjects: 1 << 20, MaxNesting: 64})
}

func findIn(t testing.TB, data []byte, left budget) (texts []string) {
	t.Helper()
	for _, code := range Find(page.Read(open(data, &left), page.Options{Budget: &left})) {
		texts = append(texts, code.Text)
	}
	return texts
}

func find(t testing.TB, build func(*pdftest.Document)) []string {
	t.Helper()
	d := pdftest.New()
	build(d)
	return findIn(t, d.Bytes(), 1<<26)
}

func expect(t *testing.T, name string, build func(*pdftest.Document), want ...string) {
	t.Helper()
	if got := find(t, build); !slices.Equal(slices.Sorted(slices.Values(got)), want) {
		t.Errorf("%s: found %q, want %q", name, got, want)
	}
}

// photograph returns the code for a text with so many pixels to a module,
// turned by so many degrees.
func photograph(text string, scale, degrees float64) *image.Gray {
	code := pdftest.QRCode(text)
	side := int(float64(code.Stride) * scale * 1.5)
	picture := image.NewGray(image.Rect(0, 0, side, side))
	sin, cos := math.Sincos(degrees * math.Pi / 180)
	for i := range picture.Pix {
		x, y, middle := (float64(i%side-side/2)+0.25)/scale, (float64(i/side-side/2)+0.25)/scale, float64(code.Stride)/2
		at := image.Pt(int(math.Floor(x*cos-y*sin+middle)), int(math.Floor(x*sin+y*cos+middle)))
		if !at.In(code.Rect) || code.GrayAt(at.X, at.Y).Y != 0 {
			picture.Pix[i] = 0xff
		}
	}
	return picture
}

// samples writes each pixel as one of two strings of binary digits.
func samples(picture *image.Gray, dark, light string) (data []byte) {
	for row := range slices.Chunk(picture.Pix, picture.Stride) {
		n := 0
		for _, grey := range row {
			bits := light
			if grey == 0 {
				bits = dark
			}
			for _, bit := range bits {
				if n%8 == 0 {
					data = append(data, 0)
				}
				data[len(data)-1] |= byte(bit-'0') << (7 - n%8)
				n++
			}
		}
	}
	return data
}

func addImage(d *pdftest.Document, picture *image.Gray, entries string, data []byte) pdftest.Ref {
	return d.AddStream(fmt.Sprintf("/Subtype /Image /Width %d /Height %d %s", picture.Stride, picture.Rect.Dy(), entries), data)
}

func showing(picture *image.Gray, entries string, data []byte) func(*pdftest.Document) {
	return func(d *pdftest.Document) {
		d.Page().Resource("/XObject << /I %v >>", addImage(d, picture, entries, data)).Draw("q 150 0 0 150 72 400 cm /I Do Q")
	}
}

const grey = "/ColorSpace /DeviceGray /BitsPerComponent 8"

func showingGrey(picture *image.Gray) func(*pdftest.Document) {
	return showing(picture, grey+" /Filter /FlateDecode", pdftest.Deflate(picture.Pix))
}

func TestSampleFormats(t *testing.T) {
	const off, on = "00000000", "11111111"
	for _, c := range []struct{ entries, dark, light string }{
		{grey, off, on},
		{grey, on, off},
		{grey, "10100000", on},
		{"/ImageMask true", "0", "1"},
		{"/ColorSpace /DeviceGray /BitsPerComponent 2", "01", "11"},
		{"/ColorSpace /DeviceGray /BitsPerComponent 16", off + on, on + off},
		{"/ColorSpace /DeviceRGB /BitsPerComponent 8", off + off + on, on + on + on},
		{"/ColorSpace [/CalRGB <<>>] /BitsPerComponent 4", "000000000000", "111111111111"},
		{"/ColorSpace /DeviceCMYK /BitsPerComponent 8", off + off + off + on, off + off + off + off},
		{"/ColorSpace [/Indexed /DeviceRGB 2 <808080ffffff000080>] /BitsPerComponent 4", "0010", "0001"},
		{"/ColorSpace [/Indexed /DeviceRGB 1 <feffff000000>] /BitsPerComponent 8", "00000001", off},
	} {
		for _, picture := range []*image.Gray{pdftest.QRCode(address), photograph(address, 3, 0)} {
			data := pdftest.Deflate(samples(picture, c.dark, c.light))
			expect(t, fmt.Sprint(c, picture.Rect), showing(picture, c.entries+" /Filter /FlateDecode", data), address)
		}
	}
}

func TestJPEG(t *testing.T) {
	picture := photograph(address, 4.3, 0)
	colour := image.NewRGBA(picture.Rect)
	draw.Draw(colour, colour.Rect, picture, image.Point{}, draw.Src)
	for _, source := range []image.Image{picture, colour} {
		var data bytes.Buffer
		if err := jpeg.Encode(&data, source, &jpeg.Options{Quality: 40}); err != nil {
			t.Fatal(err)
		}
		expect(t, fmt.Sprintf("%T", source), showing(picture, grey+" /Filter /DCTDecode", data.Bytes()), address)
		expect(t, "a header larger than the dictionary says", showing(pdftest.QRCode(address), grey+" /Filter /DCTDecode", data.Bytes()))
	}
}

// The Group 3 data has a run for each pixel, and an empty run
// between pixels of one colour.
func TestFax(t *testing.T) {
	const endOfLine = "000000000001"
	code, bits := pdftest.QRCode(address), endOfLine
	for row := range slices.Chunk(code.Pix, code.Stride) {
		for x, grey := range row {
			switch {
			case grey == 0:
				bits += "00110101" + "010"
			case x+1 < len(row):
				bits += "000111" + "0000110111"
			default:
				bits += "000111"
			}
		}
		bits += endOfLine
	}
	data := samples(image.NewGray(image.Rect(0, 0, 1, 1)), bits+strings.Repeat(endOfLine, 5), "")
	expect(t, "Group 3", showing(code, "/ImageMask true /Filter /CCITTFaxDecode /DecodeParms << /K 0 >>", data), address)
}

func TestAnyTextScaleAndAngle(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for i := range 60 {
		text := fmt.Sprintf("https://a.example/%x/%s", random.Uint64(), strings.Repeat("aB", random.IntN(100)))
		scale, degrees := 2+3*random.Float64(), float64(i%4*90)
		if i%3 == 0 {
			scale, degrees = scale+2, 360*random.Float64()
		}
		expect(t, fmt.Sprint(scale, degrees), showingGrey(photograph(text, scale, degrees)), text)
	}
}

func TestPlacesThatHoldAnImage(t *testing.T) {
	code := pdftest.QRCode(address)
	inForm := func(d *pdftest.Document) pdftest.Ref {
		return d.AddStream(fmt.Sprintf("/BBox [0 0 99 99] /Resources << /XObject << /I %v /Self %v >> >>", addImage(d, code, grey, code.Pix), d.Next()),
			[]byte("/Self Do 99 0 0 99 0 0 cm /I Do"))
	}
	inline := func(entries string, data []byte) func(*pdftest.Document) {
		return func(d *pdftest.Document) {
			d.Page().Draw(fmt.Sprintf("q 99 0 0 99 0 0 cm BI /W %d /H %[1]d %s ID %s EI Q", code.Stride, entries, data))
		}
	}
	for name, build := range map[string]func(*pdftest.Document){
		"form": func(d *pdftest.Document) { d.Page().Resource("/XObject << /F %v >>", inForm(d)).Draw("/F Do") },
		"pattern": func(d *pdftest.Document) {
			d.Page().Resource("/Pattern << /P %v >>", inForm(d)).Draw("/Pattern cs /P scn 0 0 99 99 re f")
		},
		"stamp": func(d *pdftest.Document) {
			d.Page().Annotate("<< /Subtype /Stamp /Rect [9 9 99 99] /AP << /N %v >> >>", inForm(d))
		},
		"soft mask": func(d *pdftest.Document) {
			showing(code, fmt.Sprintf("%s /SMask %v", grey, addImage(d, code, grey, code.Pix)), make([]byte, len(code.Pix)))(d)
		},
		"inline mask":  inline("/IM true", samples(code, "0", "1")),
		"inline Flate": inline("/CS /G /BPC 8 /F /Fl", pdftest.Deflate(code.Pix)),
		"inline hex":   inline("/CS [/I /RGB 1 <000000ffffff>] /BPC 1 /F [/AHx]", fmt.Appendf(nil, "%x>", samples(code, "0", "1"))),
	} {
		expect(t, name, build, address)
	}
}

func TestTwoCodesInOneImage(t *testing.T) {
	sheet := image.NewGray(image.Rect(0, 0, 400, 400))
	draw.Draw(sheet, sheet.Rect, image.White, image.Point{}, draw.Src)
	draw.Draw(sheet, sheet.Rect, photograph("a decoy", 4, 0), image.Point{}, draw.Src)
	draw.Draw(sheet, sheet.Rect.Add(image.Pt(200, 0)), photograph(address, 4, 0), image.Point{}, draw.Src)
	expect(t, "sheet", showingGrey(sheet), "a decoy", address)
}

func sheetWithCode(width, height int) *image.Gray {
	sheet := image.NewGray(image.Rect(0, 0, width, height))
	draw.Draw(sheet, sheet.Rect, image.White, image.Point{}, draw.Src)
	draw.Draw(sheet, sheet.Rect.Add(image.Pt(300, height/2-100)), photograph(address, 4, 0), image.Point{}, draw.Src)
	return sheet
}

func TestCodeInAPictureOfAPage(t *testing.T) {
	sheet := sheetWithCode(1654, 2339)
	for name, build := range map[string]func(*pdftest.Document){
		"Flate":  func(d *pdftest.Document) { d.Page().Picture(sheet, "0 0 612 792") },
		"JPEG":   func(d *pdftest.Document) { d.Page().JPEG(sheet, "0 0 612 792") },
		"strips": func(d *pdftest.Document) { d.Page().Strips(sheet, 50) },
		"turned": func(d *pdftest.Document) { d.Page().Set("/Rotate 90").Strips(sheet, 2) },
		"before blank pages": func(d *pdftest.Document) {
			d.Page().Picture(sheet, "0 0 612 792")
			for range 9 {
				d.AddPage()
			}
		},
	} {
		expect(t, name, build, address)
	}
	expect(t, "in a longer document", func(d *pdftest.Document) {
		d.Page().Picture(sheet, "0 0 612 792")
		d.AddPage().Text(72, 720, "More")
	})
}

func TestImagesAreChargedToTheBudget(t *testing.T) {
	d := pdftest.New()
	picture := photograph(address, 4, 0)
	showingGrey(picture)(d)
	if got := findIn(t, d.Bytes(), budget(len(picture.Pix)-1)); got != nil {
		t.Errorf("found %q without the budget for its pixels", got)
	}
}

func TestPaleCodeBesideBlackText(t *testing.T) {
	sheet := sheetWithCode(800, 1200)
	for i, grey := range sheet.Pix {
		sheet.Pix[i] = max(grey, 160)
	}
	draw.Draw(sheet, image.Rect(0, 0, 800, 60), image.Black, image.Point{}, draw.Src)
	expect(t, "pale", func(d *pdftest.Document) { d.Page().JPEG(sheet, "0 0 612 792") }, address)
}

func TestCodeInAWideImageUnderSomeText(t *testing.T) {
	expect(t, "notice", func(d *pdftest.Document) {
		d.Page().Text(72, 700, strings.Repeat("do so ", 15)).Picture(sheetWithCode(1000, 400), "72 400 472 560")
	}, address)
}

func TestACostlyImageIsSearchedIfThePageSpeaksOfACode(t *testing.T) {
	for text, want := range map[string][]string{"Scan the QR code": {address}, "Our new logo": nil} {
		expect(t, text, func(d *pdftest.Document) {
			d.Page().Text(72, 700, text).JPEG(photograph(address, 30, 0), "72 400 222 550")
		}, want...)
	}
}

func TestLargePicturesAreSearchedOnRequest(t *testing.T) {
	d := pdftest.New()
	d.Page().Picture(sheetWithCode(2480, 3508), "0 0 612 792")
	left := budget(1 << 26)
	doc := page.Read(open(d.Bytes(), &left), page.Options{Budget: &left})
	if codes, spent := Find(doc), 1<<26-left; codes != nil || spent > 1000 {
		t.Errorf("found %v for %d bytes", codes, spent)
	}
	if codes, err := InPicture(doc.Picture()); len(codes) != 1 || codes[0].Text != address || err != nil {
		t.Errorf("on request: %v, %v", codes, err)
	}
}

func FuzzImage(f *testing.F) {
	code := pdftest.QRCode(address)
	f.Add(grey, code.Pix)
	f.Add("/ColorSpace [/Indexed /DeviceRGB 1 <000000ffffff>] /BitsPerComponent 1", samples(code, "0", "1"))
	f.Add("/Filter /CCITTFaxDecode /DecodeParms << /K -1 >>", bytes.Repeat([]byte{0xff}, 80))
	f.Fuzz(func(t *testing.T, entries string, data []byte) {
		if strings.ContainsAny(entries, "(%") || bytes.Contains(data, []byte("obj")) {
			return // these would swallow or replace the other objects
		}
		// No image keeps the code on the page from being read.
		got := find(t, func(d *pdftest.Document) {
			d.Page().QRSquares("kept")
			showing(code, entries, data)(d)
		})
		if !slices.Contains(got, "kept") {
			t.Errorf("found %q", got)
		}
	})
}

func TestEightPixelsCompareAsOneDoes(t *testing.T) {
	for threshold := range 256 {
		for grey := range 256 {
			row := []uint8{0, 255, uint8(grey), 0, uint8(grey), 255, 128, 127}
			got := darkPixels(binary.LittleEndian.Uint64(row), uint8(threshold))
			for i, pixel := range row {
				if dark := got>>(8*i+7)&1 == 1; dark != (int(pixel) <= threshold) {
					t.Fatalf("a pixel of %d is dark at the threshold %d: %v", pixel, threshold, dark)
				}
			}
		}
	}
}

func TestATinyImageIsSearchedUnlessItIsAJPEG(t *testing.T) {
	picture := photograph(address, 4, 0)
	const tenMillimetres, fourteen = "100 100 128 128", "100 100 140 140"
	expect(t, "lossless", func(d *pdftest.Document) { d.Page().Picture(picture, tenMillimetres) }, address)
	expect(t, "JPEG", func(d *pdftest.Document) { d.Page().JPEG(picture, tenMillimetres) })
	expect(t, "larger JPEG", func(d *pdftest.Document) { d.Page().JPEG(picture, fourteen) }, address)
}
