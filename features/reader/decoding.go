package reader

import (
	"errors"
	"slices"

	"github.com/pdfcpu/pdfcpu/pkg/pdfcpu/types"
)

// decoding is one way to get at a stream's contents. Where viewers would follow
// different ones, the stream has a variant for each.
type decoding struct {
	end    int // of the data
	crypt  *crypt
	method string
	chain  []step
	// undecoded says that this is what PDFium hands on when it cannot decode.
	undecoded bool
	// padding is the viewer whose way with the cipher's wrong padding is followed.
	padding dialect
}

// decodingOf returns a variant's decoding, or the one that the standard describes.
func (f *File) decodingOf(s *Stream) decoding {
	if s.decoding != nil {
		return *s.decoding
	}
	r := decoding{end: s.entry.dataEnd, chain: f.usualChain(s.Dict, s.entry)}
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
	decodings := f.decodings(s)
	if len(decodings) == 1 && decodings[0].end == s.entry.dataEnd && !f.PartlyLocked {
		return s.variants
	}
	s.variants = s.variants[:0]
	for _, r := range decodings {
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

// variant decodes s in one of the ways. With the wrong cipher the data is noise, which
// most viewers refuse and PDFium takes as it is.
func (f *File) variant(s *Stream, r decoding) *Stream {
	v := &Stream{Dict: s.Dict, Number: s.Number, entry: s.entry, decoding: &r}
	f.Decode(v) //nolint:errcheck // it is kept in v
	if errors.Is(v.decoded.dispute, errNoHeader) && (len(f.crypts) > 0 || f.PartlyLocked) && !r.undecoded {
		r.chain, r.undecoded = nil, true
		return f.variant(s, r)
	}
	return v
}

// decodings combines the ends, ciphers and filters that viewers may choose. The
// first has the usual cipher and filters.
func (f *File) decodings(s *Stream) (decodings []decoding) {
	usual := f.decodingOf(s)
	ciphers := f.otherCiphers(s, []decoding{usual})
	ends := f.ends(s)
	for _, filters := range f.otherChains(s, []decoding{usual}) {
		for _, cipher := range ciphers {
			for _, end := range ends {
				decodings = append(decodings, decoding{end, cipher.crypt, cipher.method, filters.chain, filters.undecoded, common})
			}
		}
	}
	return f.otherPaddings(s, decodings)
}

func (f *File) otherPaddings(s *Stream, decodings []decoding) []decoding {
	for _, r := range decodings {
		if f.hasWrongPadding(s.entry, r) {
			for _, r.padding = range []dialect{pdfium, poppler} {
				decodings = append(decodings, r)
			}
		}
	}
	return decodings
}

// otherCiphers adds those of the viewers that decrypt all streams alike,
// whatever a stream's type or its /Crypt filter says.
func (f *File) otherCiphers(s *Stream, decodings []decoding) []decoding {
	if s.inTheClear {
		return decodings
	}
	for _, c := range f.crypts {
		if c != decodings[0].crypt || c.streams != decodings[0].method {
			decodings = append(decodings, decoding{crypt: c, method: c.streams})
		}
	}
	if len(f.crypts) > 0 && f.Name(s.Dict["Type"]) == "Metadata" { // which may be left in the clear
		decodings = append(decodings, decoding{})
	}
	return decodings
}

func (f *File) otherChains(s *Stream, decodings []decoding) []decoding {
	usual := decodings[0].chain
	filters, parameters := f.resolveUnique(s.Dict["Filter"], s.entry), f.resolveUnique(s.Dict["DecodeParms"], s.entry)
	if s.Dict["F"] != nil || s.Dict["DP"] != nil { // PDFium knows no short keys
		decodings = append(decodings, decoding{chain: f.chain(filters, parameters, s.entry)})
	}
	if s.Dict["F"] != nil && len(usual) > 0 { // pdf.js prefers /F, even if it names no filter
		decodings = append(decodings, decoding{})
	}
	if _, isArray := parameters.(types.Array); parameters != nil && len(usual) > 0 && isArray != (f.Array(filters) != nil) {
		decodings = append(decodings, decoding{chain: f.chain(asArray(filters), asArray(parameters), s.entry)}) // as the producer meant it
	}
	if i := slices.IndexFunc(usual, func(s step) bool { return s.name == "BrotliDecode" }); i >= 0 { // PDFium does not know it
		decodings = append(decodings, decoding{chain: usual[:i], undecoded: true}, decoding{undecoded: true})
	}
	return decodings
}

func asArray(o types.Object) types.Array {
	if array, isArray := o.(types.Array); isArray {
		return array
	}
	return types.Array{o}
}
