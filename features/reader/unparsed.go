package reader

import (
	"bytes"

	"github.com/pdfcpu/pdfcpu/pkg/pdfcpu/model"
	"github.com/pdfcpu/pdfcpu/pkg/pdfcpu/types"
)

// Much of a dictionary only says how something is drawn. Few of those values are
// ever asked for, and many are the same from page to page and from link to link. So
// they stay syntax until Resolve or Versions gets to them, and equal ones are parsed once.

// unparsed stands in a dictionary for such a value.
type unparsed struct {
	key    string
	syntax []byte // its strings are decrypted
	number int    // of the object that holds it
	entry  *entry // once it is asked for
}

func (u *unparsed) String() string      { return string(u.syntax) }
func (u *unparsed) PDFString() string   { return string(u.syntax) }
func (u *unparsed) Clone() types.Object { return u }

// entryOf makes an object of the value.
func (f *File) entryOf(u *unparsed) *entry {
	if u.entry == nil {
		u.entry = f.bySyntax[string(u.syntax)]
	}
	if u.entry == nil {
		e, syntax := f.scratch.newEntry(), string(u.syntax)
		e.number, e.text, e.packed = u.number, u.syntax, true
		u.entry, f.bySyntax[syntax] = e, e
		if syntax[0] == '<' { // it is normalised already
			_ = f.parse(e, syntax, model.ValidationStrict) // readings deals with a repeated key
		}
	}
	return u.entry
}

// parseLeanly adds the only reading of an object on whose syntax all viewers
// agree, and reports false for any other.
func (f *File) parseLeanly(e *entry) bool {
	if f.opening || len(f.crypts) > 1 {
		return false
	}
	before := f.parsedBytes
	t := normaliser{decrypt: f.stringCipher(e), lean: true, passive: e.marks&markActive == 0}
	text := f.normalise(e, &t)
	if t.flaws == 0 && !t.varies && f.parse(e, text, model.ValidationStrict) == nil && f.putBack(e, t.leftOut) {
		return true
	}
	e.parsed, f.parsedBytes = e.parsed[:0], before
	return false
}

// putBack reports false if a key is repeated.
func (f *File) putBack(e *entry, values []unparsed) bool {
	if len(values) == 0 {
		return true
	}
	dict := f.dictOf(e)
	size := len(dict)
	for i := range values {
		values[i].number, dict[values[i].key] = e.number, &values[i]
	}
	return len(dict) == size+len(values)
}

// leaveOutNumbers passes over the value of the key if that is a place or a colour.
func (t *normaliser) leaveOutNumbers(key []byte) bool {
	switch string(key) {
	case "Rect", "QuadPoints", "Border", "C", "MediaBox", "CropBox", "BleedBox", "TrimBox", "ArtBox", "BBox", "FontBBox", "Matrix", "Mask":
		before := t.at
		if numbers := t.numbers(); numbers != nil && !hasOverlongNumber(numbers) {
			t.leftOut = append(t.leftOut, unparsed{key: string(key), syntax: numbers})
			return true
		}
		t.at = before
	}
	return false
}

// leaveOutDict takes the dictionary that was just written, if it only serves the drawing.
// An active object keeps them all, since each is searched for actions.
func (t *normaliser) leaveOutDict(key, written []byte) bool {
	switch string(key) {
	case "Resources", "Group", "PieceInfo", "DR", "MK", "BS":
		if t.passive {
			t.leftOut = append(t.leftOut, unparsed{key: string(key), syntax: bytes.Clone(written)})
			t.uncounted -= len(written)
			return true
		}
	}
	return false
}
