package reader

import (
	"bytes"
	"cmp"
	"encoding/ascii85"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/andybalholm/brotli"
	"github.com/pdfcpu/pdfcpu/pkg/filter"
	"github.com/pdfcpu/pdfcpu/pkg/pdfcpu/types"
)

// maxFilters is far above the three that a producer may chain.
const maxFilters = 16

// step is a filter with its parameters.
type step struct {
	name       string
	parameters types.Dict
}

// chain pairs the filters with their parameters. Viewers ignore parameters that
// are an array beside a single filter, or the other way round. Whatever is not
// a name in an array of filters becomes an unknown filter.
func (f *File) chain(filters, parameters types.Object, of *entry) (chain []step) {
	filters, parameters = f.resolveUnique(filters, of), f.resolveUnique(parameters, of)
	if name, single := filters.(types.Name); single {
		return []step{{string(name), f.Dict(parameters)}}
	}
	names, given := f.Array(filters), f.Array(parameters)
	for i, name := range names[:min(len(names), maxFilters+1)] {
		chain = append(chain, step{name: f.Name(f.resolveUnique(name, of))})
		if i < len(given) {
			chain[i].parameters = f.Dict(f.resolveUnique(given[i], of))
		}
	}
	return chain
}

// usualChain accepts the short keys of inline images too, as most viewers do.
func (f *File) usualChain(dict types.Dict, of *entry) []step {
	either := func(key, short string) types.Object {
		if value := f.resolveUnique(dict[key], of); value != nil && value != types.Boolean(false) {
			return value
		}
		return dict[short]
	}
	return f.chain(either("Filter", "F"), either("DecodeParms", "DP"), of)
}

// undoChain stops at an image codec.
func (f *File) undoChain(chain []step, data []byte, of *entry) *decoded {
	if len(chain) > maxFilters {
		return &decoded{err: errors.New("it has too many filters")}
	}
	d := &decoded{data: data}
	for _, s := range chain {
		if d.codec = imageCodec(s.name); d.codec != "" {
			break
		}
		f.undo(s, d, of)
	}
	// PDFium hands on the encoded data if nothing comes out of it.
	const longestEmpty = 16
	if len(d.data) == 0 && d.err == nil && len(data) > longestEmpty {
		d.dispute = cmp.Or(d.dispute, errors.New("much data decodes to nothing"))
	}
	return d
}

func imageCodec(name string) string {
	switch name {
	case "DCTDecode", "DCT":
		return "DCTDecode"
	case "CCITTFaxDecode", "CCF":
		return "CCITTFaxDecode"
	case "JPXDecode", "JBIG2Decode":
		return name
	}
	return ""
}

func (f *File) undo(s step, d *decoded, of *entry) {
	if s.name == "Crypt" {
		return
	}
	limit := f.options.Budget.Remaining()
	settings, dispute := f.settingsOf(s, of)
	d.dispute = cmp.Or(d.dispute, dispute, disputeOver(s.name, d.data))
	plain, err := f.expand(s.name, settings.earlyChange, d.data, limit)
	size := int64(len(plain))
	if errors.Is(err, filter.ErrDecodeLimitExceeded) {
		size = limit + 1
	}
	if spent := f.options.Budget.Spend(size); spent != nil {
		f.fail("%v", spent)
		d.data, d.err = nil, cmp.Or(d.err, spent)
		return
	}
	if f.steps >= 0 {
		f.steps += stepsPerByte * len(plain)
	}
	plain, wrong := settings.undo(plain)
	d.data, d.err = plain, cmp.Or(d.err, err, wrong)
}

func (f *File) expand(name string, earlyChange int, data []byte, limit int64) ([]byte, error) {
	switch name {
	case "FlateDecode", "Fl":
		return f.inflate(data, limit)
	case "LZWDecode", "LZW":
		return undoWithPdfcpu(filter.LZW, map[string]int{"EarlyChange": earlyChange}, data, limit)
	case "RunLengthDecode", "RL":
		return undoWithPdfcpu(filter.RunLength, nil, data, limit)
	case "ASCII85Decode", "A85":
		text, _, _ := bytes.Cut(bytes.TrimPrefix(bytes.TrimSpace(data), []byte("<~")), []byte("~"))
		return readUpTo(ascii85.NewDecoder(bytes.NewReader(text)), limit)
	case "ASCIIHexDecode", "AHx":
		text, _, _ := bytes.Cut(data, []byte(">"))
		return unhex(text), nil
	case "BrotliDecode":
		return readUpTo(brotli.NewReader(bytes.NewReader(data)), min(limit, mostByDoubling))
	}
	return nil, fmt.Errorf("it has the unknown filter %.40q", name)
}

var errNoHeader = errors.New("its compressed data has no header")

// disputeOver finds a fault in encoded data from which viewers recover in different ways.
func disputeOver(name string, data []byte) error {
	isSpace := func(c byte) bool { return c == ' ' || c == '\n' || c == '\r' || c == '\t' }
	switch name {
	case "FlateDecode", "Fl":
		if !hasZlibHeader(data) && len(bytes.TrimSpace(data)) > 0 {
			return errNoHeader
		}
	case "ASCII85Decode", "A85":
		text, _, _ := bytes.Cut(data, []byte("~"))
		if string(bytes.TrimSpace(text)) == "<" || slices.ContainsFunc(text, func(c byte) bool { return (c < ' ' || c > 'z') && !isSpace(c) }) {
			return errors.New("its ASCII85 data has stray bytes")
		}
	case "ASCIIHexDecode", "AHx":
		text, _, _ := bytes.Cut(data, []byte(">"))
		if slices.ContainsFunc(text, func(c byte) bool { return hexValue(c) < 0 && !isSpace(c) }) {
			return errors.New("its hexadecimal data has stray bytes")
		}
	}
	return nil
}

// mostByDoubling bounds the output of the libraries that collect it in a buffer
// which doubles as it grows, and so takes several times the memory.
const mostByDoubling = 64 << 20

func readUpTo(decoder io.Reader, limit int64) ([]byte, error) {
	plain, err := io.ReadAll(io.LimitReader(decoder, limit+1))
	if int64(len(plain)) > limit {
		return nil, filter.ErrDecodeLimitExceeded
	}
	return plain, err
}

func undoWithPdfcpu(name string, parameters map[string]int, data []byte, limit int64) ([]byte, error) {
	decoder, err := filter.NewFilter(name, parameters, min(limit+1, mostByDoubling))
	if err != nil {
		return nil, err
	}
	plain, err := decoder.Decode(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	return io.ReadAll(plain)
}
