package reader

import (
	"cmp"
	"slices"

	"github.com/pdfcpu/pdfcpu/pkg/pdfcpu/types"
)

// scheme is what an encryption dictionary says about the ciphers.
type scheme struct {
	settings          types.Dict
	version, revision int
	standard          crypt // without a key
	// oneFilter says that strings and streams name the same crypt filter.
	oneFilter, identity bool
	// bits and filterLength are the two /Length entries, or 0. Producers give
	// the crypt filter's in bytes or in bits.
	bits, filterLength int
	// wholeNumbers says that /V, /R, /P and /Length are integers, as poppler demands.
	wholeNumbers bool
}

func (f *File) schemeOf(settings types.Dict) *scheme {
	s := &scheme{settings: settings, standard: crypt{strings: "V2", streams: "V2", files: "V2"}, wholeNumbers: true}
	number := func(dict types.Dict, key string, required bool) int {
		value := f.resolveUnique(dict[key], nil)
		n, whole := value.(types.Integer)
		s.wholeNumbers = s.wholeNumbers && (whole && n >= -1<<31 && n < 1<<32 || value == nil && !required)
		return f.integer(value, 0)
	}
	s.version, s.revision, s.bits = number(settings, "V", true), number(settings, "R", true), number(settings, "Length", false)
	number(settings, "P", true)
	if s.version < 4 {
		return s
	}
	c, name := &s.standard, f.Name(f.resolveUnique(settings["StmF"], nil))
	c.filters = f.Dict(f.resolveUnique(settings["CF"], nil))
	c.strings, c.streams = f.method(c.filters, settings["StrF"]), f.method(c.filters, settings["StmF"])
	if c.files = c.streams; settings["EFF"] != nil {
		c.files = f.method(c.filters, settings["EFF"])
	}
	s.oneFilter, s.identity = name == f.Name(f.resolveUnique(settings["StrF"], nil)), name == "Identity"
	s.filterLength = number(f.Dict(f.resolveUnique(c.filters[name], nil)), "Length", false)
	return s
}

// isIgnoredBySome reports whether poppler does not know the scheme, and so reads
// the file as if it were not encrypted. PDFium does the same for /Identity.
func (s *scheme) isIgnoredBySome() bool {
	if s.version >= 4 {
		known := s.version <= 5 && s.revision >= 4 && s.revision <= 6 && s.standard.streams != "AESV4"
		return !s.wholeNumbers || !known || !s.oneFilter || s.identity || s.standard.streams == ""
	}
	return !s.wholeNumbers || s.version < 1 || s.version > 2 || s.revision < 2 || s.revision > 3
}

// mixesRevisions reports whether parts of the 256-bit scheme and of the older
// ones are combined. Each viewer then goes by another entry.
func (s *scheme) mixesRevisions() bool {
	long := s.revision >= 5
	for _, method := range []string{s.standard.strings, s.standard.streams} {
		if method != "" && long != (method == "AESV3" || method == "AESV4") {
			return true
		}
	}
	if s.version == 5 && s.revision > 6 { // pdf.js hashes the password as in revision 5
		return true
	}
	const keySize = 32
	return long != (s.version >= 5) || s.revision < 2 ||
		long && (cmp.Or(s.bits, 8*keySize) != 8*keySize || cmp.Or(s.filterLength, keySize) < keySize)
}

// keySizes returns each length of the key that a viewer may assume before revision 5.
func (s *scheme) keySizes() (sizes []int) {
	for _, size := range []int{s.bits / 8, s.bits, s.filterLength, s.filterLength / 8, 16, 5} {
		if size >= 1 && size <= 16 && !slices.Contains(sizes, size) {
			sizes = append(sizes, size)
		}
	}
	return sizes
}

// crypts lists the ways in which viewers would use the key.
func (s *scheme) crypts(key []byte) []*crypt {
	standard := s.standard
	standard.key = key
	crypts := []*crypt{&standard}
	add := func(key []byte, strings, streams string) {
		if strings != standard.strings || streams != standard.streams || len(key) != len(standard.key) {
			crypts = append(crypts, &crypt{key: key, strings: strings, streams: streams})
		}
	}
	if s.isIgnoredBySome() {
		add(key, "", "")
	}
	if s.oneFilter && !s.identity && standard.streams == "" { // PDFium takes any method but AES for RC4
		add(key, "V2", "V2")
	}
	const fullKey = 16
	if s.version == 4 && len(key) < fullKey { // pdf.js fills the key up
		add(append(slices.Clone(key), make([]byte, fullKey-len(key))...), standard.strings, standard.streams)
	}
	return crypts
}
