package page

import (
	"context"
	"fmt"
	"sync"

	corefont "github.com/pdfcpu/pdfcpu/pkg/font"
	"github.com/pdfcpu/pdfcpu/pkg/pdfcpu/types"
)

// widths returns the numbers and brackets of a font's /Widths or /W as operands,
// without the outer brackets. They last until the next font is read.
func (d *Document) widths(o types.Object) lexer {
	const depth = 2
	s := d.scratch
	if s.widths = d.appendWidths(s.widths[:0], o, depth); !d.afford(len(s.widths)) {
		return lexer{}
	}
	l := lexer{content: s.widths, operands: s.fontOperands}
	l.next()
	if s.fontOperands = l.operands; len(l.operands) < len("[]") {
		return lexer{}
	}
	l.operands = l.operands[1 : len(l.operands)-1]
	return l
}

// numbers returns the first so many operands.
func (l *lexer) numbers(most int) []float64 {
	numbers := make([]float64, min(len(l.operands), most))
	for i := range numbers {
		numbers[i] = l.operands[i].number
	}
	return numbers
}

// appendWidths writes out the few arrays that the reader has parsed, because they hold references.
func (d *Document) appendWidths(syntax []byte, o types.Object, depth int) []byte {
	switch o := d.file.ResolveFont(o).(type) {
	case types.StringLiteral:
		if d.afford(len(o)) {
			return append(syntax, o...)
		}
	case types.Array:
		syntax = append(syntax, '[')
		for _, item := range o {
			if depth > 0 && d.afford(4*lookUpCost) {
				syntax = d.appendWidths(syntax, item, depth-1)
			}
		}
		return append(syntax, ']')
	case types.Integer, types.Float:
		return fmt.Appendf(syntax, " %.4f ", d.number(o, 0))
	}
	return append(syntax, " 0 "...)
}

// A widthRun says where the widths of a range of CIDs are.
type widthRun struct {
	first int
	each  bool // else they share the first
}

// widthRuns reads the ranges of a /W, which are "first [widths]" or "first last width".
func (l *lexer) widthRuns() (runs codeRanges[widthRun]) {
	for i := 0; i+2 < len(l.operands); i++ {
		low := l.code(i)
		if l.token(i + 1)[0] != '[' {
			runs.add(low, l.code(i+1), widthRun{first: i + 2})
			i += 2
			continue
		}
		first, end := i+2, low
		for i = first; i < len(l.operands) && l.token(i)[0] != ']'; i++ {
			end++
		}
		if end > low {
			runs.add(low, end-1, widthRun{first, true})
		}
	}
	runs.sort()
	return runs
}

// standardWidths has those of the standard fonts by their codes on Windows. Asking pdfcpu takes four look-ups for each.
var standardWidths = func() map[string]func() *[256]float64 {
	fonts := map[string]func() *[256]float64{}
	for _, name := range corefont.CoreFontNames() {
		fonts[name] = sync.OnceValue(func() *[256]float64 {
			var widths [256]float64
			for code := range rune(len(widths)) {
				width, _ := corefont.CharWidth(context.Background(), name, code) // no standard font fails
				widths[code] = float64(width)
			}
			return &widths
		})
	}
	return fonts
}()
