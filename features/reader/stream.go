package reader

import (
	"bytes"
	"cmp"
	"encoding/ascii85"
	"errors"
	"fmt"
	"io"

	"github.com/pdfcpu/pdfcpu/pkg/filter"
	"github.com/pdfcpu/pdfcpu/pkg/pdfcpu/types"
)

// maxFilters is far above the three that a producer may chain.
const maxFilters = 16

// Stream is a stream object.
type Stream struct {
	types.Dict
	Number int
	entry  *entry
}

// Size returns the length of the encoded data.
func (s *Stream) Size() int { return s.entry.dataEnd - s.entry.dataStart }

type decoded struct {
	of    *Stream
	data  []byte
	codec string
	err   error
}

// Decode decrypts a stream and undoes its filters, once. It stops at an image
// codec and names it. Damaged data gives what could be decoded and an error.
func (f *File) Decode(s *Stream) (data []byte, codec string, err error) {
	e := s.entry
	if e.decoded == nil || e.decoded.of != s {
		d := &decoded{of: s}
		d.data, d.codec, d.err = f.DecodeInline(s.Dict, f.decryptStream(s))
		e.decoded = d
	}
	return e.decoded.data, e.decoded.codec, e.decoded.err
}

// Contents decodes a stream that may hold active content, so a failure makes the file Unread.
func (f *File) Contents(s *Stream) (data []byte, ok bool) {
	data, codec, err := f.Decode(s)
	if err != nil && f.isDueToTheCut(s, err) {
		err = nil
	}
	if codec != "" {
		err = fmt.Errorf("it is encoded as an image (%s)", codec)
	}
	// A string or dictionary under /F names a file instead.
	if s.Dict["Filter"] != nil && (f.Name(s.Dict["F"]) != "" || f.Array(s.Dict["F"]) != nil) || s.Dict["DecodeParms"] != nil && s.Dict["DP"] != nil {
		err = errors.New("it gives its filters twice, and viewers choose differently")
	}
	if err != nil {
		f.failUnlessLocked("stream %d cannot be decoded: %v", s.Number, err)
	}
	return data, err == nil || !f.Locked && codec == ""
}

// DecodeInline is Decode for the data of an image in a page's content.
func (f *File) DecodeInline(dict types.Dict, data []byte) (_ []byte, codec string, damage error) {
	filters, parameters := f.filters(dict)
	if len(filters) > maxFilters {
		return nil, "", errors.New("it has too many filters")
	}
	for i, name := range filters {
		if codec = imageCodec(name); codec != "" {
			break
		}
		var err error
		data, err = f.undo(name, parameters[i], data)
		damage = cmp.Or(damage, err)
	}
	return data, codec, damage
}

// CodecParameters returns the parameters of a stream's last filter.
func (f *File) CodecParameters(s *Stream) types.Dict {
	if _, parameters := f.filters(s.Dict); len(parameters) > 0 {
		return parameters[len(parameters)-1]
	}
	return nil
}

// filters accepts the short keys of inline images too, as viewers do.
func (f *File) filters(dict types.Dict) (names []string, parameters []types.Dict) {
	list := func(key, short string) types.Array {
		value := f.sole(dict[key])
		if value == nil {
			value = f.sole(dict[short])
		}
		if array, isArray := value.(types.Array); isArray {
			return array[:min(len(array), maxFilters+1)]
		}
		return types.Array{value}
	}
	given := list("DecodeParms", "DP")
	for i, item := range list("Filter", "F") {
		if name, isName := f.sole(item).(types.Name); isName {
			names, parameters = append(names, string(name)), append(parameters, nil)
			if i < len(given) {
				parameters[len(names)-1] = f.Dict(f.sole(given[i]))
			}
		} else if i == maxFilters {
			f.fail("a stream has too many filters")
		}
	}
	return names, parameters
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

func (f *File) undo(name string, parameters types.Dict, data []byte) (plain []byte, err error) {
	limit := f.options.Budget.Remaining()
	switch name {
	case "FlateDecode", "Fl":
		plain, err = f.inflate(data, limit)
	case "LZWDecode", "LZW":
		plain, err = undoWithPdfcpu(filter.LZW, map[string]int{"EarlyChange": f.integer(parameters["EarlyChange"], 1)}, data, limit)
	case "RunLengthDecode", "RL":
		plain, err = undoWithPdfcpu(filter.RunLength, nil, data, limit)
	case "ASCII85Decode", "A85":
		text, _, _ := bytes.Cut(bytes.TrimPrefix(bytes.TrimSpace(data), []byte("<~")), []byte("~"))
		plain, err = io.ReadAll(io.LimitReader(ascii85.NewDecoder(bytes.NewReader(text)), limit+1))
	case "ASCIIHexDecode", "AHx":
		text, _, _ := bytes.Cut(data, []byte(">"))
		plain = unhex(text)
	case "Crypt":
		return data, nil
	default:
		return nil, fmt.Errorf("it has the unknown filter %.40q", name)
	}
	size := int64(len(plain))
	if errors.Is(err, filter.ErrDecodeLimitExceeded) {
		size = limit + 1
	}
	if spent := f.options.Budget.Spend(size); spent != nil {
		f.fail("%v", spent)
		return nil, spent
	}
	if f.steps >= 0 {
		f.steps += stepsPerByte * len(plain)
	}
	plain, wrong := f.predictorOf(parameters).undo(plain)
	return plain, cmp.Or(err, wrong)
}

func undoWithPdfcpu(name string, parameters map[string]int, data []byte, limit int64) ([]byte, error) {
	// These filters grow their output by doubling, and no producer uses them for much.
	const most = 64 << 20
	decoder, err := filter.NewFilter(name, parameters, min(limit+1, most))
	if err != nil {
		return nil, err
	}
	plain, err := decoder.Decode(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	return io.ReadAll(plain)
}
