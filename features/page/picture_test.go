package page

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"math/rand/v2"
	"strings"
	"testing"

	"pdfverdict/features/pdftest"
)

const wholePage = "0 0 612 792"

// screenshot is white, with a black top left quarter.
func screenshot() *image.Gray {
	picture := image.NewGray(image.Rect(0, 0, 612, 792))
	for i := range picture.Pix {
		if i%612 >= 306 || i/612 >= 396 {
			picture.Pix[i] = 0xff
		}
	}
	return picture
}

// quarters says which quarters of a page's pixels are dark, row by row.
func quarters(p *Page) string {
	pixels, err := p.Pixels()
	if err != nil {
		return err.Error()
	}
	text := ""
	for i := range 4 {
		text += string("#."[pixels.GrayAt(pixels.Rect.Dx()*(1+i%2*2)/4, pixels.Rect.Dy()*(1+i/2*2)/4).Y/128])
	}
	return text
}

func TestWhatIsAPicture(t *testing.T) {
	for name, c := range map[string]struct {
		build func(*pdftest.Page)
		want  bool
	}{
		"whole":            {func(p *pdftest.Page) { p.JPEG(screenshot(), wholePage) }, true},
		"strips":           {func(p *pdftest.Page) { p.Strips(screenshot(), 200) }, true},
		"with a caption":   {func(p *pdftest.Page) { p.Picture(screenshot(), "72 400 540 700").Text(72, 20, "Page 1 of 1") }, true},
		"over hidden text": {func(p *pdftest.Page) { p.Draw(filler(700)).Picture(screenshot(), wholePage) }, true},
		"letterhead":       {func(p *pdftest.Page) { p.Picture(screenshot(), wholePage).Draw(filler(100)) }, false},
		"logo":             {func(p *pdftest.Page) { p.Picture(screenshot(), "72 600 172 700") }, false},
	} {
		if got := readDocument(func(d *pdftest.Document) { c.build(d.AddPage()) }).Picture() != nil; got != c.want {
			t.Errorf("%s: picture is %t", name, got)
		}
	}
}

func TestPixelsAreAsOnThePage(t *testing.T) {
	for _, c := range []struct{ entries, before, after, want string }{
		{"", "", "", "#..."},
		{"/Rotate 90", "", "", ".#.."},
		{"/Rotate 180", "", "", "...#"},
		{"", "1 0 0 -1 0 792 cm", "", "..#."},
		{"/CropBox [0 198 612 792]", "", "306 198 306 297 re f", "#..#"},
	} {
		for _, strips := range []int{1, 7} {
			p := readPage(func(_ *pdftest.Document, p *pdftest.Page) {
				p.Set("%s", c.entries).Draw(c.before).Strips(screenshot(), strips).Draw(c.after)
			})
			if got := quarters(p); got != c.want {
				t.Errorf("%+v in %d strips: %s", c, strips, got)
			}
		}
	}
}

// withImage fills a page with an image of 2 by 2 pixels. MASK refers to one whose left half is 0.
func withImage(entries, data string) *Page {
	return readPage(func(d *pdftest.Document, p *pdftest.Page) {
		const size = "/Subtype /Image /Width 2 /Height 2 "
		mask := d.AddStream(size+"/BitsPerComponent 8", []byte("\x00\xff\x00\xff"))
		image := d.AddStream(size+strings.Replace(entries, "MASK", mask.String(), 1), []byte(data))
		p.Resource("/XObject << /I %v >>", image).Draw("600 0 0 600 0 0 cm /I Do")
	})
}

func TestDarkIsDark(t *testing.T) {
	for entries, data := range map[string]string{
		"/BitsPerComponent 8 /Decode [1 0]":                               "\x00\xff\x00\x00",
		"/BitsPerComponent 1":                                             "\x80\xc0",
		"/ImageMask true":                                                 "\x80\xc0",
		"/ImageMask true /Decode [1 0]":                                   "\x40\x00",
		"/BitsPerComponent 1 /ColorSpace /DeviceCMYK":                     "\x01\x00",
		"/BitsPerComponent 1 /ColorSpace [/Separation /Black /G null]":    "\x40\x00",
		"/BitsPerComponent 1 /ColorSpace [/Indexed /DeviceGray 1 <ff00>]": "\x40\x00",
		"/BitsPerComponent 8 /SMask MASK":                                 "\x00\x00\x00\xff",
	} {
		if got := quarters(withImage(entries, data)); got != ".#.." {
			t.Errorf("%s: %s", entries, got)
		}
	}
}

func TestWhyThereAreNoPixels(t *testing.T) {
	for entries, want := range map[string]error{
		"/Filter /JPXDecode":                  ErrCodec,
		"/Filter [/FlateDecode /JBIG2Decode]": ErrCodec,
		"/Filter /DCTDecode":                  ErrDamaged,
		"/Filter /FlateDecode":                ErrDamaged,
		"/Width 9000 /Height 9000":            ErrLimit,
	} {
		if _, err := withImage(entries, "junk").Pixels(); !errors.Is(err, want) {
			t.Errorf("%s: %v, want %v", entries, err, want)
		}
	}
}

func TestScreenshotsAreToldFromScans(t *testing.T) {
	scan, random := screenshot(), rand.New(rand.NewPCG(1, 2))
	for i, grey := range scan.Pix {
		scan.Pix[i] = grey&0xe0 | uint8(random.UintN(32))
	}
	for picture, want := range map[*image.Gray]bool{screenshot(): true, scan: false} {
		for name, show := range map[string]func(*pdftest.Page, *image.Gray, string) *pdftest.Page{"Flate": (*pdftest.Page).Picture, "JPEG": (*pdftest.Page).JPEG} {
			if got := readPage(func(_ *pdftest.Document, p *pdftest.Page) { show(p, picture, wholePage) }).Rendered(); got != want {
				t.Errorf("%s: rendered is %t", name, got)
			}
		}
	}
}

func TestOutlinedLettersArePainted(t *testing.T) {
	var letters strings.Builder
	for i := range 40 {
		fmt.Fprintf(&letters, "q 1 0 0 1 %d 700 cm 0 0 m 9 0 9 9 0 9 c f Q\n", 72+10*i)
	}
	p := readContent(letters.String())
	pixels, err := p.Pixels()
	if !p.Outlined || err != nil {
		t.Fatalf("outlined is %t: %v", p.Outlined, err)
	}
	const areaOfLetter = 48.6
	scale := float64(pixels.Rect.Dx()) / 612
	if area := float64(bytes.Count(pixels.Pix, []byte{0})) / scale / scale / 40; area < 0.85*areaOfLetter || area > 1.05*areaOfLetter {
		t.Errorf("a letter takes %.1f square points", area)
	}
	if readContent(letters.String() + filler(100)).Outlined {
		t.Error("a page with text is outlined")
	}
}

func TestBitsAreUnpackedInTheirOrder(t *testing.T) {
	for b := range 256 {
		samples := make([]uint8, 13) // a whole byte and a part of one
		unpack(samples, []uint8{uint8(b), uint8(b)}, 1, true)
		for i, got := range samples {
			if want := uint8(b>>(7-i%8)&1) * 0xff; got != want {
				t.Fatalf("sample %d of %08b is %d", i, b, got)
			}
		}
	}
}
