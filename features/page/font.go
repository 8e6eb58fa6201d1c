package page

import (
	"math"
	"reflect"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/pdfcpu/pdfcpu/pkg/pdfcpu/types"
	"golang.org/x/text/unicode/norm"
)

// unknownText stands for a glyph whose character is not known.
const unknownText = "\ufffd"

// A glyph is what one code in a string shows.
type glyph struct {
	text  string
	width float64 // in units of the font's size
	code  uint32
	space bool
}

// A font turns codes into glyphs. Each is worked out when it is first shown.
type font struct {
	glyphSource
	toUnicode cmap
	codes     *cmap   // nil if each byte is a code
	height    float64 // of its letters, in units of its size
	vertical  bool
	known     [128]glyph // the latest, by the low bits of their codes
}

// A glyphSource knows the glyphs of one kind of font.
type glyphSource interface {
	width(code uint32) float64
	// text is asked only where the font's ToUnicode map is silent.
	text(code uint32) string
}

func (d *Document) font(o types.Object) *font {
	var id any
	switch o.(type) {
	case types.IndirectRef:
		id = o
	case types.Dict:
		id = reflect.ValueOf(o).Pointer()
	}
	f := d.fonts[id]
	if f == nil {
		f = d.newFont(o)
		d.fonts[id] = f
	}
	return f
}

func (d *Document) newFont(o types.Object) *font {
	dict, _ := d.file.ResolveFont(o).(types.Dict)
	d.afford(fontCost)
	f := emptyFonts.Get().(*font)
	f.height, f.toUnicode = 1, d.scratch.parseCMap(d.decoded(dict["ToUnicode"]))
	if descendants, _ := d.file.ResolveFont(dict["DescendantFonts"]).(types.Array); len(descendants) > 0 {
		descendant, _ := d.file.ResolveFont(descendants[0]).(types.Dict)
		composite := d.compositeFont(dict, descendant)
		f.glyphSource, f.codes, f.vertical = composite, &composite.encoding, composite.vertical
	} else {
		simple := d.simpleFont(dict)
		f.glyphSource, f.height = simple, simple.height()
	}
	return f
}

func (f *font) glyph(code uint32) *glyph {
	g := &f.known[code%uint32(len(f.known))]
	if g.code != code || g.text == "" {
		f.describe(g, code)
	}
	return g
}

func (f *font) describe(g *glyph, code uint32) {
	text := plain(f.toUnicode.text(code))
	if text == unknownText {
		text = plain(f.text(code))
	}
	width := f.width(code)
	if math.Abs(width) > 1e4 {
		width = 0
	}
	*g = glyph{text, width, code, text == " "}
}

// runeText is string(r), without an allocation for ASCII.
func runeText(r rune) string {
	if uint32(r) < utf8.RuneSelf {
		return string([]byte{byte(r)}) //nolint:gosec // it is ASCII
	}
	return string(r)
}

// plain spells out ligatures, and makes one space of any kind of it.
func plain(text string) string {
	if len(text) == 1 && ' ' <= text[0] && text[0] <= '~' {
		return text
	}
	if text == "" {
		return unknownText
	}
	if strings.TrimSpace(text) == "" {
		return " "
	}
	text = strings.Map(func(r rune) rune {
		const softHyphen = 0xad // if it is drawn, it shows
		switch {
		case r == softHyphen:
			return '-'
		case unicode.In(r, unicode.Cc, unicode.Co, unicode.White_Space):
			return -1
		}
		return r
	}, text)
	if strings.ContainsFunc(text, func(r rune) bool { return 'ﬀ' <= r && r <= 'ﬆ' }) {
		return norm.NFKC.String(text)
	}
	if text == "" {
		return unknownText
	}
	return text
}
