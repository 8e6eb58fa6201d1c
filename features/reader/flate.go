package reader

import (
	"bytes"
	"errors"
	"io"

	"github.com/pdfcpu/pdfcpu/pkg/filter"

	"pdfverdict/features/reader/inflate"
)

const zlibHeaderSize = 2

func hasZlibHeader(data []byte) bool {
	const deflate, withDictionary, checkedBy = 8, 0x20, 31
	return len(data) >= zlibHeaderSize && data[0]&0xf == deflate && data[1]&withDictionary == 0 && bigEndian(data[:zlibHeaderSize])%checkedBy == 0
}

// inflate ignores zlib's header and checksum.
func (f *File) inflate(data []byte, limit int64) ([]byte, error) {
	data = data[min(zlibHeaderSize, len(data)):]
	plain, err := f.scratch.inflate(data, limit)
	if int64(len(plain)) > limit {
		return nil, filter.ErrDecodeLimitExceeded
	}
	// Some producers flush and never close, or write nothing. Neither loses data.
	if errors.Is(err, io.ErrUnexpectedEOF) && (len(data) == 0 || bytes.HasSuffix(data, []byte("\x00\x00\xff\xff"))) {
		err = nil
	}
	return plain, err
}

// inflate stops soon after the output has passed the limit.
func (s *scratch) inflate(data []byte, limit int64) ([]byte, error) {
	free := func() []byte {
		rest := s.block[len(s.block):]
		return rest[:0:min(int64(cap(rest)), limit+inflate.Margin)]
	}
	s.decoder.Reset(data)
	plain, err := s.decoder.Append(free())
	for errors.Is(err, inflate.ErrFull) && int64(len(plain)) <= limit {
		if cap(plain) == largestBlock {
			return s.inflateHuge(data, plain, limit)
		}
		s.replaceBlock()
		plain, err = s.decoder.Append(append(free(), plain...))
	}
	clear(plain[len(plain):min(len(plain)+inflate.Margin, cap(plain))]) // the decoder writes ahead, and Close wipes only what is kept
	if len(plain) > largestPart {
		if s.holdsLarge {
			defer clear(plain)
			return bytes.Clone(plain), err
		}
		s.holdsLarge = true
	}
	return s.keep(len(plain)), err
}

// inflateHuge goes on with a stream whose start has filled the largest block.
// It first only counts the rest, so that a bomb costs no more memory.
func (s *scratch) inflateHuge(data, start []byte, limit int64) ([]byte, error) {
	s.block = nil // it serves as the window
	size, err := int64(len(start)), inflate.ErrFull
	for latest := start; errors.Is(err, inflate.ErrFull); {
		latest, err = s.decoder.Append(append(latest[:0], latest[len(latest)-inflate.Window:]...))
		if size += int64(len(latest) - inflate.Window); size > limit {
			return nil, filter.ErrDecodeLimitExceeded
		}
	}
	s.decoder.Reset(data)
	return s.decoder.Append(make([]byte, 0, size+inflate.Margin))
}
