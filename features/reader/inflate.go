package reader

import (
	"bytes"
	"errors"
	"io"
	"sync"

	"github.com/klauspost/compress/flate"
	"github.com/pdfcpu/pdfcpu/pkg/filter"
)

// gatheredBytes of a stream are collected as they come. The rest of a larger
// one is first only counted, so that a bomb costs no memory.
const gatheredBytes = 8 << 20

const headerSize = 2

type inflater struct {
	source   bytes.Reader
	flate    io.Reader
	gathered bytes.Buffer
}

var inflaters = sync.Pool{New: func() any { return &inflater{flate: flate.NewReader(nil)} }}

// inflate ignores zlib's header and checksum, as viewers do.
func inflate(data []byte, limit int64) ([]byte, error) {
	z := inflaters.Get().(*inflater)
	defer inflaters.Put(z)
	defer z.source.Reset(nil)

	z.gathered.Reset()
	size, err := z.gathered.ReadFrom(io.LimitReader(z.start(data), min(gatheredBytes, limit+1)))
	if size == gatheredBytes && err == nil {
		var more int64
		more, err = io.Copy(io.Discard, io.LimitReader(z.flate, limit+1-size))
		size += more
	}
	// Some producers flush and never close, or write nothing. Neither loses data.
	if errors.Is(err, io.ErrUnexpectedEOF) && (len(data) <= headerSize || bytes.HasSuffix(data, []byte("\x00\x00\xff\xff"))) {
		err = nil
	}
	switch {
	case size > limit:
		return nil, filter.ErrDecodeLimitExceeded
	case size <= gatheredBytes:
		return bytes.Clone(z.gathered.Bytes()), err
	}
	plain := make([]byte, size)
	_, _ = io.ReadFull(z.start(data), plain) // it gave this much before
	return plain, err
}

func (z *inflater) start(data []byte) io.Reader {
	z.source.Reset(data[min(headerSize, len(data)):])
	_ = z.flate.(flate.Resetter).Reset(&z.source, nil) // cannot fail
	return z.flate
}
