package page

import (
	"fmt"

	"github.com/pdfcpu/pdfcpu/pkg/pdfcpu/types"
)

// widths holds the numbers and brackets of a font's /Widths or /W as operands,
// without the outer brackets. Only those of the glyphs shown are converted.
type widths struct{ lexer }

func (d *Document) widths(o types.Object) (w widths) {
	const depth = 2
	if w.content = d.appendWidths(nil, o, depth); !d.afford(len(w.content)) {
		return widths{}
	}
	w.operands = make([]span, 0, min(len(w.content)/3, maxOperands))
	if w.next(); len(w.operands) < len("[]") {
		return widths{}
	}
	w.operands = w.operands[1 : len(w.operands)-1]
	return w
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

func (w *widths) at(i int) float64 { return parseNumber(w.token(i)) }

// A widthRun says where the widths of a range of CIDs are.
type widthRun struct {
	first int
	each  bool // else they share the first
}

// byCID reads the ranges of a /W, which are "first [widths]" or "first last width".
func (w *widths) byCID() (runs codeRanges[widthRun]) {
	for i := 0; i+2 < len(w.operands); i++ {
		low := w.code(i)
		if w.token(i + 1)[0] != '[' {
			runs.add(low, w.code(i+1), widthRun{first: i + 2})
			i += 2
			continue
		}
		first, end := i+2, low
		for i = first; i < len(w.operands) && w.token(i)[0] != ']'; i++ {
			end++
		}
		if end > low {
			runs.add(low, end-1, widthRun{first, true})
		}
	}
	runs.sort()
	return runs
}
