package reader

import (
	"errors"
	"slices"

	"github.com/pdfcpu/pdfcpu/pkg/pdfcpu/types"
)

// recipe is one way to get at a stream's contents. Where viewers would follow
// different ones, the stream has a variant for each.
type recipe struct {
	end    int // of the data
	crypt  *crypt
	method string
	chain  []step
	// undecoded says that this is what PDFium hands on when it cannot decode.
	undecoded bool
	// padding is the viewer whose way with the cipher's wrong padding is followed.
	padding dialect
}

// recipeOf returns a variant's recipe, or the one that the standard describes.
func (f *File) recipeOf(s *Stream) recipe {
	if s.recipe != nil {
		return *s.recipe
	}
	r := recipe{end: s.entry.dataEnd, chain: f.usualChain(s.Dict, s.entry)}
	if len(f.crypts) > 0 && !s.inTheClear {
		r.crypt, r.method = f.crypts[0], f.streamMethod(s, r.chain)
	}
	return r
}

// variants returns s once for each content that some viewer gets from it.
// Nearly always that is s alone, and nothing is decoded to find out.
func (f *File) variants(s *Stream) []*Stream {
	if s.variants != nil {
		return s.variants
	}
	s.variants = []*Stream{s}
	recipes := f.recipes(s)
	if len(recipes) == 1 && recipes[0].end == s.entry.dataEnd && !f.PartlyLocked {
		return s.variants
	}
	s.variants = s.variants[:0]
	for _, r := range recipes {
		v := f.variant(s, r)
		same := func(other *Stream) bool {
			return f.Afford(len(v.decoded.data)/lookUpSteps) && other.decoded.covers(v.decoded)
		}
		if f.steps >= 0 && !slices.ContainsFunc(s.variants, same) {
			v.variants = []*Stream{v}
			s.variants = append(s.variants, v)
		}
	}
	return s.variants
}

// variant decodes s by a recipe. With the wrong cipher the data is noise, which
// most viewers refuse and PDFium takes as it is.
func (f *File) variant(s *Stream, r recipe) *Stream {
	v := &Stream{Dict: s.Dict, Number: s.Number, entry: s.entry, recipe: &r}
	f.Decode(v) //nolint:errcheck // it is kept in v
	if errors.Is(v.decoded.dispute, errNoHeader) && (len(f.crypts) > 0 || f.PartlyLocked) && !r.undecoded {
		r.chain, r.undecoded = nil, true
		return f.variant(s, r)
	}
	return v
}

// recipes combines the ends, ciphers and filters that viewers may choose. The
// first has the usual cipher and filters.
func (f *File) recipes(s *Stream) (recipes []recipe) {
	usual := f.recipeOf(s)
	ciphers := f.otherCiphers(s, []recipe{usual})
	ends := f.ends(s)
	for _, filters := range f.otherChains(s, []recipe{usual}) {
		for _, cipher := range ciphers {
			for _, end := range ends {
				recipes = append(recipes, recipe{end, cipher.crypt, cipher.method, filters.chain, filters.undecoded, common})
			}
		}
	}
	return f.otherPaddings(s, recipes)
}

func (f *File) otherPaddings(s *Stream, recipes []recipe) []recipe {
	for _, r := range recipes {
		if f.hasWrongPadding(s.entry, r) {
			for _, r.padding = range []dialect{pdfium, poppler} {
				recipes = append(recipes, r)
			}
		}
	}
	return recipes
}

// otherCiphers adds those of the viewers that decrypt all streams alike,
// whatever a stream's type or its /Crypt filter says.
func (f *File) otherCiphers(s *Stream, recipes []recipe) []recipe {
	if s.inTheClear {
		return recipes
	}
	for _, c := range f.crypts {
		if c != recipes[0].crypt || c.streams != recipes[0].method {
			recipes = append(recipes, recipe{crypt: c, method: c.streams})
		}
	}
	if len(f.crypts) > 0 && f.Name(s.Dict["Type"]) == "Metadata" { // which may be left in the clear
		recipes = append(recipes, recipe{})
	}
	return recipes
}

func (f *File) otherChains(s *Stream, recipes []recipe) []recipe {
	usual := recipes[0].chain
	filters, parameters := f.sole(s.Dict["Filter"], s.entry), f.sole(s.Dict["DecodeParms"], s.entry)
	if s.Dict["F"] != nil || s.Dict["DP"] != nil { // PDFium knows no short keys
		recipes = append(recipes, recipe{chain: f.chain(filters, parameters, s.entry)})
	}
	if s.Dict["F"] != nil && len(usual) > 0 { // pdf.js prefers /F, even if it names no filter
		recipes = append(recipes, recipe{})
	}
	if _, isArray := parameters.(types.Array); parameters != nil && len(usual) > 0 && isArray != (f.Array(filters) != nil) {
		recipes = append(recipes, recipe{chain: f.chain(asArray(filters), asArray(parameters), s.entry)}) // as the producer meant it
	}
	if i := slices.IndexFunc(usual, func(s step) bool { return s.name == "BrotliDecode" }); i >= 0 { // PDFium does not know it
		recipes = append(recipes, recipe{chain: usual[:i], undecoded: true}, recipe{undecoded: true})
	}
	return recipes
}

func asArray(o types.Object) types.Array {
	if array, isArray := o.(types.Array); isArray {
		return array
	}
	return types.Array{o}
}
