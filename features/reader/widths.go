package reader

import (
	"bytes"

	"github.com/pdfcpu/pdfcpu/pkg/pdfcpu/model"
	"github.com/pdfcpu/pdfcpu/pkg/pdfcpu/types"
)

// ResolveFont is Resolve for a font or a part of one, but an array of widths
// may come as a string that holds its syntax. Parsing those numbers would cost
// more than all the rest of a page's text. The result is not kept.
func (f *File) ResolveFont(o types.Object) types.Object {
	ref, indirect := o.(types.IndirectRef)
	e := f.newest.get(int(ref.ObjectNumber))
	if !indirect || e == nil || e.parsed != nil || e.dataStart > 0 || e.depth > f.options.MaxNesting || !f.Afford(e.size) {
		return f.Resolve(o)
	}
	l := lexer{data: e.text}
	if numbers := l.numbers(); numbers != nil {
		return types.StringLiteral(numbers)
	}
	apart := *e
	text := f.normalise(e, &normaliser{decrypt: f.stringCipher(e), quotesWidths: true})
	if f.parse(&apart, text, model.ValidationStrict) != nil {
		return f.Resolve(o)
	}
	return f.Resolve(apart.parsed[0])
}

// quoteWidths writes the value of the key as a string, if it is an array of widths.
func (t *normaliser) quoteWidths(key []byte) bool {
	if !t.quotesWidths || string(key) != "Widths" && string(key) != "W" {
		return false
	}
	numbers := t.numbers()
	if numbers != nil {
		t.out = append(append(append(t.out, '('), numbers...), ") "...)
		t.uncounted += len(numbers)
	}
	return numbers != nil
}

// numbers takes the next value if it is an array of only numbers and such arrays.
func (l *lexer) numbers() []byte {
	l.skipBlanks()
	rest, depth := l.data[l.at:], 0
	if !bytes.HasPrefix(rest, []byte("[")) {
		return nil
	}
	for i, c := range rest {
		switch {
		case isDigit(c) || classOf[c] == blank || c == '.' || c == '-':
		case c == '[':
			depth++
		case c != ']':
			return nil
		case depth == 1:
			l.at += i + 1
			return rest[:i+1]
		default:
			depth--
		}
	}
	return nil
}
