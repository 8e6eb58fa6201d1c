package reader

import (
	"bytes"
	"errors"
	"io"
	"sync"

	"github.com/pdfcpu/pdfcpu/pkg/filter"

	"pdfverdict/features/reader/inflate"
)

// An inflater puts the streams of a file end to end in a block of memory, which
// serves the next file too. Fresh memory would cost as much as the inflating.
type inflater struct {
	decoder inflate.Decoder
	block   []byte // its spare capacity is free
}

const (
	firstBlock   = 256 << 10
	largestBlock = 8 << 20
)

var inflaters = sync.Pool{New: func() any { return new(inflater) }}

// Close lets the next file reuse the memory of this one's decoded streams,
// which must not be used afterwards. Without it, they are garbage like any other.
func (f *File) Close() {
	if z := f.inflater; z != nil {
		clear(z.block)
		z.block, f.inflater = z.block[:0], nil
		z.decoder.Reset(nil)
		inflaters.Put(z)
	}
}

// inflate ignores zlib's header and checksum, as viewers do.
func (f *File) inflate(data []byte, limit int64) ([]byte, error) {
	const headerSize = 2
	if f.inflater == nil {
		f.inflater = inflaters.Get().(*inflater)
	}
	data = data[min(headerSize, len(data)):]
	plain, err := f.inflater.inflate(data, limit)
	if int64(len(plain)) > limit {
		return nil, filter.ErrDecodeLimitExceeded
	}
	// Some producers flush and never close, or write nothing. Neither loses data.
	if errors.Is(err, io.ErrUnexpectedEOF) && (len(data) == 0 || bytes.HasSuffix(data, []byte("\x00\x00\xff\xff"))) {
		err = nil
	}
	return plain, err
}

func (z *inflater) inflate(data []byte, limit int64) ([]byte, error) {
	z.decoder.Reset(data)
	plain, err := z.decoder.Append(z.block[len(z.block):])
	for errors.Is(err, inflate.ErrFull) && int64(len(plain)) <= limit {
		if cap(plain) == largestBlock {
			return z.inflateHuge(data, plain, limit)
		}
		z.block = make([]byte, 0, min(max(4*cap(z.block), firstBlock), largestBlock))
		plain, err = z.decoder.Append(append(z.block, plain...))
	}
	z.block = z.block[:len(z.block)+len(plain)]
	return plain[:len(plain):len(plain)], err
}

// inflateHuge goes on with a stream whose start has filled the largest block.
// It first only counts the rest, so that a bomb costs no more memory.
func (z *inflater) inflateHuge(data, start []byte, limit int64) ([]byte, error) {
	z.block = nil // it serves as the window
	size, err := int64(len(start)), inflate.ErrFull
	for latest := start; errors.Is(err, inflate.ErrFull); {
		latest, err = z.decoder.Append(append(latest[:0], latest[len(latest)-inflate.Window:]...))
		if size += int64(len(latest) - inflate.Window); size > limit {
			return nil, filter.ErrDecodeLimitExceeded
		}
	}
	z.decoder.Reset(data)
	return z.decoder.Append(make([]byte, 0, size+inflate.Room))
}
