package page

import (
	"errors"
	"fmt"
	"testing"

	"pdfverdict/features/pdftest"
)

const codestream = "\xff\x4f\xff\x51 and the rest of it"

func TestWhichJPEG2000IsHandedOn(t *testing.T) {
	const (
		upright   = "q 600 0 0 800 0 0 cm /I Do Q "
		signature = "\x00\x00\x00\x0cjP  \r\n\x87\n"
		lastBox   = "\x00\x00\x00\x00jp2c" + codestream
	)
	for name, c := range map[string]struct {
		content, entries, file string
		want                   error
	}{
		"bare":               {upright, "", codestream, nil},
		"in boxes":           {upright, "", signature + "\x00\x00\x00\x0crreqjp2c" + lastBox, nil},
		"in a long box":      {upright, "", signature + "\x00\x00\x00\x01jp2c\x00\x00\x00\x00\x00\x00\x00\x27" + codestream, nil},
		"turned":             {"0 600 -800 0 612 0 cm /I Do", "", codestream, nil},
		"mirrored":           {"-600 0 0 800 600 0 cm /I Do", "", codestream, ErrCodec},
		"stretched":          {"600 0 0 200 0 0 cm /I Do", "", codestream, ErrCodec},
		"in pieces":          {upright + upright + upright + upright + upright, "", codestream, ErrCodec},
		"with a palette":     {upright, "", signature + "\x00\x00\x00\x10jp2h\x00\x00\x00\x08pclr" + lastBox, ErrCodec},
		"with a PDF palette": {upright, "/ColorSpace [/Indexed /DeviceGray 1 <ff00>]", codestream, ErrCodec},
	} {
		p := readPage(func(d *pdftest.Document, p *pdftest.Page) {
			picture := d.AddStream("/Subtype /Image /Width 600 /Height 800 /Filter /JPXDecode "+c.entries, []byte(c.file))
			p.Resource("/XObject << /I %v >>", picture).Draw(c.content)
		})
		got, err := p.JPEG2000()
		if _, undecoded := p.Pixels(); !errors.Is(errors.Join(err, undecoded), c.want) {
			t.Errorf("%s: %v and %v, want %v", name, err, undecoded, c.want)
		}
		if c.want == nil && (fmt.Sprintf("%s", got) != "["+codestream+"]" || !p.Rendered()) {
			t.Errorf("%s: got %q, and rendered is %t", name, got, p.Rendered())
		}
	}
}

func TestBoxesWithFalseSizesAreNoContainer(t *testing.T) {
	for _, size := range []string{"\x00\x00\x00\x00free", "\xff\xff\xff\xfffree", "\x00\x00\x00\x01free\xff\xff\xff\xff\xff\xff\xff\xff"} {
		file := size + "\x00\x00\x00\x00jp2c" + codestream
		if _, got := splitJP2([]byte(file)); string(got) != file {
			t.Errorf("%q: got %q", size, got)
		}
	}
}
