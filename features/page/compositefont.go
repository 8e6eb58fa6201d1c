package page

import (
	"strings"

	"github.com/pdfcpu/pdfcpu/pkg/pdfcpu/types"
	"golang.org/x/image/font/sfnt"
)

// A compositeFont maps codes of one or more bytes to numbered characters (CIDs).
type compositeFont struct {
	doc          *Document
	descendant   types.Dict
	encoding     cmap
	unicode      bool // the codes are UTF-16
	identity     bool // the codes are the CIDs
	vertical     bool
	widths       []float64
	runs         codeRanges[widthRun]
	defaultWidth float64
	// These are read from the embedded font when a character is first asked for.
	characters map[uint32]rune // by the index of their glyph
	glyphOfCID []byte
}

func (d *Document) compositeFont(dict, descendant types.Dict) *compositeFont {
	name := d.file.Name(dict["Encoding"])
	f := &compositeFont{
		doc: d, descendant: descendant, encoding: d.scratch.parseCMap(d.decoded(dict["Encoding"])),
		unicode:      strings.Contains(name, "UCS2") || strings.Contains(name, "UTF16") || strings.HasPrefix(d.file.Name(dict["ToUnicode"]), "Identity"),
		identity:     strings.HasPrefix(name, "Identity"),
		vertical:     strings.HasSuffix(name, "-V"),
		defaultWidth: d.number(descendant["DW"], 1000),
	}
	widths := d.widths(descendant["W"])
	f.widths, f.runs = widths.numbers(maxOperands), widths.widthRuns()
	return f
}

func (f *compositeFont) cid(code uint32) uint32 {
	if first, offset, ok := f.encoding.cids.find(code); ok {
		return first + offset
	}
	if f.unicode && !f.identity && ' ' <= code && code <= '~' {
		return code - ' ' + 1 // each of Adobe's collections starts with ASCII
	}
	return code
}

func (f *compositeFont) width(code uint32) float64 {
	if f.vertical {
		return 1
	}
	run, offset, ok := f.runs.find(f.cid(code))
	switch {
	case !ok:
		return f.defaultWidth / 1000
	case run.each:
		return f.widths[run.first+int(offset)] / 1000
	}
	return f.widths[run.first] / 1000
}

func (f *compositeFont) text(code uint32) string {
	file := f.doc.file
	if f.unicode {
		return string(rune(code)) //nolint:gosec // an invalid one is unknown
	}
	cid := f.cid(code)
	switch file.Text(file.Dict(f.descendant["CIDSystemInfo"])["Ordering"]) {
	case "Japan1", "GB1", "CNS1", "Korea1":
		if 1 <= cid && cid <= '~'-' '+1 {
			return string(rune(cid - 1 + ' '))
		}
		return "〓" // the collection says which character it is, and the geta mark stands for one that we have no table for
	}
	if f.characters == nil {
		f.readEmbedded()
	}
	if at := 2 * int(cid); at+2 <= len(f.glyphOfCID) {
		cid = bigEndian(f.glyphOfCID[at : at+2])
	}
	return string(f.characters[cid])
}

// readEmbedded turns round the font program's own map from characters to
// glyphs, for the alphabets of Europe and their punctuation.
func (f *compositeFont) readEmbedded() {
	const longestProgram, cost = 512 << 10, 64 << 10
	d := f.doc
	f.characters = map[uint32]rune{}
	program := d.file.Stream(d.file.Dict(f.descendant["FontDescriptor"])["FontFile2"])
	if program == nil || program.Size() > longestProgram || !d.afford(cost) {
		return
	}
	parsed, err := sfnt.Parse(d.decoded(program))
	if err != nil {
		return
	}
	f.glyphOfCID = d.decoded(f.descendant["CIDToGIDMap"])
	var buffer sfnt.Buffer
	for _, block := range [...][2]rune{{' ', '~'}, {0xa0, 0x17f}, {0x386, 0x45f}, {0x2010, 0x2026}, {'€', '€'}, {'ﬀ', 'ﬄ'}} {
		for r := block[0]; r <= block[1]; r++ {
			if index, _ := parsed.GlyphIndex(&buffer, r); index != 0 && f.characters[uint32(index)] == 0 {
				f.characters[uint32(index)] = r
			}
		}
	}
}
