package reader

import (
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/klauspost/compress/flate"
	"github.com/pdfcpu/pdfcpu/pkg/pdfcpu/types"
)

// Stream is a stream object, and one way to decode it.
type Stream struct {
	types.Dict
	Number int
	entry  *entry

	decoding   *decoding // nil for the usual one
	decoded    *decoded
	variants   []*Stream
	table      *Stream // the same data, read as a cross-reference table
	inTheClear bool
}

// Size returns the length of the encoded data.
func (s *Stream) Size() int { return s.entry.dataEnd - s.entry.dataStart }

type decoded struct {
	data  []byte
	codec string
	err   error
	// dispute is why some viewer may get other data, which we cannot predict.
	dispute error
}

// covers reports whether judging d leaves nothing to learn from other. The same
// data is not enough if a viewer may get something else in its place.
func (d *decoded) covers(other *decoded) bool {
	return bytes.Equal(d.data, other.data) && (d.isDoubtful() || !other.isDoubtful())
}

func (d *decoded) isDoubtful() bool { return d.dispute != nil || d.err != nil && len(d.data) == 0 }

// Decode decrypts a stream and undoes its filters, once. It stops at an image
// codec and names it. Damaged data gives what could be decoded and an error.
func (f *File) Decode(s *Stream) (data []byte, codec string, err error) {
	if s.decoded == nil {
		r := f.decodingOf(s)
		s.decoded, s.entry.read = f.undoChain(r.chain, f.encoded(s.entry, r), s.entry), true
	}
	return s.decoded.data, s.decoded.codec, s.decoded.err
}

// DecodeStart returns what the first so many bytes of a stream decode to. The result is not kept.
func (f *File) DecodeStart(s *Stream, size int) []byte {
	r := f.decodingOf(s)
	encoded := f.encoded(s.entry, r)
	return f.undoChain(r.chain, encoded[:min(size, len(encoded))], nil).data
}

// encoded returns a stream's data as its first filter gets it.
func (f *File) encoded(e *entry, r decoding) []byte {
	if !f.Afford(r.end - e.dataStart) {
		return nil
	}
	data, _ := r.crypt.decrypt(r.method, e, f.data[e.dataStart:r.end], r.padding)
	return data
}

// Contents decodes a stream that may hold active content, so a failure makes the
// file Unread. Take the stream from Versions, which lists each way to decode it.
func (f *File) Contents(s *Stream) (data []byte, ok bool) {
	data, codec, err := f.Decode(s)
	if f.isDueToTheCut(s, err) {
		return data, true
	}
	if codec != "" {
		err = fmt.Errorf("it is encoded as an image (%s)", codec)
	}
	if err != nil {
		f.failUnlessLocked("stream %d cannot be decoded: %v", s.Number, err)
	}
	f.checkDispute(s)
	return data, err == nil || !f.Locked && codec == ""
}

func (f *File) checkDispute(s *Stream) {
	f.checkFlaws(s.entry)
	if dispute := f.disputeOf(s); dispute != nil {
		f.failUnlessLocked("viewers decode stream %d in different ways: %v", s.Number, dispute)
	}
}

func (f *File) disputeOf(s *Stream) error {
	// A string or dictionary under /F names a file instead.
	twoFilters := s.Dict["Filter"] != nil && (f.Name(s.Dict["F"]) != "" || f.Array(s.Dict["F"]) != nil)
	switch {
	case twoFilters, s.Dict["DecodeParms"] != nil && s.Dict["DP"] != nil:
		return errors.New("it gives its filters twice")
	case s.entry.textAfterKeyword && len(bytes.TrimSpace(f.data[s.entry.dataStart:s.entry.dataEnd])) > 0:
		return errors.New("text follows its keyword on the same line")
	case s.Dict["Length"] == types.Boolean(false):
		return errors.New("its length is not a number")
	case s.decoded == nil:
		return nil
	}
	return s.decoded.dispute
}

// Inflater returns a reader of a stream that is only compressed, and may be too
// large to keep; otherwise nil. What is read from it is not charged to the budget.
func (f *File) Inflater(s *Stream) io.Reader {
	const highestRatio = 1032 // of the deflate format
	if s.decoded != nil || int64(s.Size())*highestRatio <= f.options.Budget.Remaining() || f.disputeOf(s) != nil {
		return nil
	}
	r := f.decodingOf(s)
	if len(r.chain) != 1 || r.chain[0].name != "FlateDecode" || r.chain[0].parameters != nil {
		return nil
	}
	if data := f.encoded(s.entry, r); hasZlibHeader(data) {
		return flate.NewReader(bytes.NewReader(data[zlibHeaderSize:]))
	}
	return nil
}

// DecodeInline is Decode for the data of an image in a page's content.
func (f *File) DecodeInline(dict types.Dict, data []byte) (_ []byte, codec string, damage error) {
	d := f.undoChain(f.usualChain(dict, nil), data, nil)
	return d.data, d.codec, d.err
}

// CodecParameters returns the parameters of a stream's last filter.
func (f *File) CodecParameters(s *Stream) types.Dict {
	if chain := f.usualChain(s.Dict, s.entry); len(chain) > 0 {
		return chain[len(chain)-1].parameters
	}
	return nil
}
