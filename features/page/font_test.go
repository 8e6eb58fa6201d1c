package page

import (
	"fmt"
	"strings"
	"testing"

	"golang.org/x/image/font/gofont/goregular"
	"golang.org/x/image/font/sfnt"

	"pdfverdict/features/pdftest"
)

// inFont shows strings in a font. In its entries, STREAM refers to the data.
func inFont(entries, data, operands string) *Page {
	return readPage(func(d *pdftest.Document, p *pdftest.Page) {
		font := d.Add("<< %s >>", strings.ReplaceAll(entries, "STREAM", d.AddStream("", []byte(data)).String()))
		p.Resource("/ExtGState << /G << /Font [%v 10] >> >>", font).Draw("/G gs BT 72 700 Td [" + operands + "] TJ ET")
	})
}

const identityFont = "/Subtype /Type0 /Encoding /Identity-H /DescendantFonts [<< /DW 500 >>] /ToUnicode STREAM"

func TestCharacters(t *testing.T) {
	for _, c := range []struct{ entries, data, operands, want string }{
		{"/Encoding /WinAnsiEncoding", "", `(\200 f\374r\240x)`, "€ für x"},
		{"/Encoding /MacRomanEncoding", "", `(f\237r \336x)`, "für fix"},
		{"/Subtype /Type1", "", `(it's \256ne \261 \320 \341\350\361\365\373)`, "it’s fine – — ÆŁæıß"},
		{"/Encoding << /Differences [1 /eacute /f_f_i /uni0416 /u1F512 /A.sc /Euro /g77 65 /a65 /zero] >>", "", `(\1\2\3\4\5\6\7ABC)`, "éffiЖ🔒A€\ufffdA0C"},
		{"/ToUnicode STREAM", "1 beginbfchar <41> <0058> endbfchar", "(AB)", "XB"},
		{"/ToUnicode STREAM", "1 beginbfchar <41> <f041> endbfchar", "(A)", "A"},
		{identityFont, "2 beginbfchar <0001> <fb01> <0102> <d835dc00> endbfchar", "<000101020002>", "fi𝐀\ufffd"},
		{identityFont, "2 beginbfrange <0010> <0020> <0061> <0001> <0002> [<00740069> <0020>] endbfrange", "<0001001200020010>", "tic a"},
		{"/Encoding /UniGB-UCS2-H /DescendantFonts [<< >>]", "", "<00414e2d>", "A中"},
		{"/Encoding /Identity-H /DescendantFonts [<< /CIDSystemInfo << /Ordering (Japan1) >> >>]", "", "<002200230bb8>", "AB〓"},
		{
			"/Encoding STREAM /ToUnicode STREAM /DescendantFonts [<< >>]",
			"2 begincodespacerange <00> <7f> <8000> <ffff> endcodespacerange 2 beginbfchar <01> <0061> <8001> <0062> endbfchar", "<01800101>", "aba",
		},
	} {
		p := inFont(c.entries, c.data, c.operands)
		if expectText(t, c.entries, p, c.want, ""); p.Unknown != strings.Count(c.want, "\ufffd") {
			t.Errorf("%s: %d unknown glyphs", c.entries, p.Unknown)
		}
	}
}

func TestCharactersFromAnEmbeddedFont(t *testing.T) {
	program, err := sfnt.Parse(goregular.TTF)
	if err != nil {
		t.Fatal(err)
	}
	codes := ""
	for _, r := range "Grüße 1" {
		index, _ := program.GlyphIndex(nil, r)
		codes += fmt.Sprintf("%04x", index)
	}
	p := inFont("/Encoding /Identity-H /DescendantFonts [<< /FontDescriptor << /FontFile2 STREAM >> >>]", string(goregular.TTF), "<"+codes+">")
	expectText(t, "embedded", p, "Grüße 1", "")
}

// Each font makes its two glyphs 300 and 900 wide.
func TestWidths(t *testing.T) {
	composite := func(widths string) string {
		return "/Encoding STREAM /DescendantFonts [<< " + widths + " >>]"
	}
	const cids = "1 begincodespacerange <00> <ff> endcodespacerange 1 begincidrange <41> <42> 7 endcidrange"
	for _, entries := range []string{
		"/FirstChar 65 /Widths [300 900.0]",
		"/FirstChar 65 /Widths [300 % a comment\n 900]",
		"/FirstChar 65 /Widths [300] /FontDescriptor << /MissingWidth 900 >>",
		"/CharProcs << >> /FontMatrix [0.1 0 0 0.1 0 0] /FirstChar 65 /Widths [3 9]",
		composite("/W [7 [300 900]]"), composite("/W [1 7 300 8[900]]"), composite("/DW 900 /W [7 [+300]]"),
	} {
		if lines := inFont(entries, cids, "(AB)").Lines; len(lines) != 1 || fmt.Sprintf("%.2f %.2f", lines[0].Box.Size().X, lines[0].Size) != "12.00 10.00" {
			t.Errorf("%s: %+v", entries, lines)
		}
	}
}

func FuzzCMap(f *testing.F) {
	f.Add("1 begincodespacerange <00> <ff> endcodespacerange 1 beginbfrange <00> <ff> [<41> /a] endbfrange", []byte("\x00\x01"))
	f.Add("1 begincidrange <0000> <ffff> 1 endcidrange 1 beginbfchar (ab) <d800> endbfchar", []byte("abc"))
	f.Fuzz(func(t *testing.T, data string, codes []byte) {
		m := new(scratch).parseCMap([]byte(data))
		for len(codes) > 0 {
			code, n := m.firstCode(codes)
			if text := plain(m.text(code)); n < 1 || text == "" || len(text) > 256 {
				t.Fatalf("%d bytes of %q are %q", n, codes, text)
			}
			codes = codes[n:]
		}
	})
}

func FuzzFont(f *testing.F) {
	f.Add("/Encoding << /Differences [1 /uni0041_a.x] >> /Widths [1 [2]] /CharProcs 1 /FontMatrix [0 0 0 0 0 0]", "")
	f.Add("/Encoding /Identity-V /DescendantFonts [<< /W [1 [2] 3 4] /CIDToGIDMap STREAM /FontDescriptor << /FontFile2 STREAM >> >>]", string(goregular.TTF[:400]))
	f.Fuzz(func(t *testing.T, entries, data string) {
		const codes = 6
		if p := inFont(entries, data, "<000100410120>"); p.Glyphs > codes || p.Unknown > p.Glyphs {
			t.Errorf("%d glyphs, %d unknown", p.Glyphs, p.Unknown)
		}
	})
}
