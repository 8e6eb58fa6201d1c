package page

import (
	"math"
	"strings"

	"github.com/pdfcpu/pdfcpu/pkg/pdfcpu/types"
	"golang.org/x/text/encoding/charmap"
)

// A simpleFont has one byte to a code: Type 1, TrueType or Type 3.
type simpleFont struct {
	doc      *Document
	dict     types.Dict
	widths   []float64
	first    int
	scale    float64       // of the widths
	standard *[256]float64 // if it has no widths
	// These are read when a character is first asked for.
	base        func(code byte) rune
	differences map[uint32]string
}

func (d *Document) simpleFont(dict types.Dict) *simpleFont {
	widths := d.widths(dict["Widths"])
	f := &simpleFont{doc: d, dict: dict, widths: widths.numbers(256), first: d.integer(dict["FirstChar"], 255), scale: 0.001}
	if len(f.widths) == 0 {
		f.standard = standardWidths[standardFont(d.file.Name(dict["BaseFont"]))]()
	}
	if f.isType3() {
		f.scale = d.matrix(dict["FontMatrix"]).x.X
	}
	return f
}

func (f *simpleFont) isType3() bool { return f.dict["CharProcs"] != nil }

// height guesses it for a Type 3 font, whose glyphs have any size, from their widths.
func (f *simpleFont) height() float64 {
	if !f.isType3() {
		return 1
	}
	sum, n := 0.0, 0.0
	for _, width := range f.widths {
		if width > 0 {
			sum, n = sum+width, n+1
		}
	}
	const usualWidth = 0.55
	if guess := math.Abs(sum*f.scale) / n / usualWidth; guess < 0.4 || guess > 2.5 {
		return guess
	}
	return 1
}

func (f *simpleFont) width(code uint32) float64 {
	d := f.doc
	if i := int(code) - f.first; 0 <= i && i < len(f.widths) {
		return f.widths[i] * f.scale
	}
	if f.standard == nil {
		return d.number(d.file.Dict(f.dict["FontDescriptor"])["MissingWidth"], 0) * f.scale
	}
	windows := byte('n')
	for _, r := range f.text(code) {
		if b, ok := charmap.Windows1252.EncodeRune(r); ok {
			windows = b
		}
	}
	return f.standard[windows] * f.scale
}

// standardFont returns the font that viewers substitute for one without widths.
func standardFont(name string) string {
	has := func(part string) bool { return strings.Contains(name, part) }
	switch {
	case has("Courier"):
		return "Courier"
	case !has("Times") && has("Bold"):
		return "Helvetica-Bold"
	case !has("Times"):
		return "Helvetica"
	case has("Bold") && has("Italic"):
		return "Times-BoldItalic"
	case has("Bold"):
		return "Times-Bold"
	case has("Italic"):
		return "Times-Italic"
	}
	return "Times-Roman"
}

func (f *simpleFont) text(code uint32) string {
	if f.base == nil {
		f.readEncoding()
	}
	name, differs := f.differences[code]
	if differs {
		// Producers that number their glyphs, as in /a65, mostly keep the usual codes.
		if text := glyphText(name); text != "" || !numbersCode(name, code) {
			return text
		}
	}
	return runeText(f.base(byte(code))) //nolint:gosec // the codes of this font are bytes
}

func (f *simpleFont) readEncoding() {
	file := f.doc.file
	encoding := file.Dict(f.dict["Encoding"])
	f.base = baseEncoding(file.Name(f.dict["Encoding"])+file.Name(encoding["BaseEncoding"]), file.Name(f.dict["Subtype"]), file.Name(f.dict["BaseFont"]))
	differences := file.Array(encoding["Differences"])
	if len(differences) == 0 || !f.doc.afford(lookUpCost*len(differences)) {
		return
	}
	f.differences = make(map[uint32]string, min(len(differences), 256))
	code := 0
	for _, item := range differences {
		if name := file.Name(item); name == "" {
			code = f.doc.integer(item, 255)
		} else if code++; code <= 256 {
			f.differences[uint32(code-1)] = name //nolint:gosec // from 0 to 255
		}
	}
}
