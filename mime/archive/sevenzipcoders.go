package archive

import (
	"bufio"
	"encoding/binary"
	"fmt"
	"io"
	"math"

	"github.com/bodgit/sevenzip"
	"github.com/stangelandcl/ppmd"

	"pdfverdict/mime/container"
)

// The library's own decoders allocate whatever an archive asks for, and its
// Delta filter never returns at a distance of 256. Its registry is the only
// way to give it others.
func init() {
	sevenzip.RegisterDecompressor([]byte{0x03}, lazily(newDeltaReader))
	sevenzip.RegisterDecompressor([]byte{0x03, 0x01, 0x01}, lazily(lzmaReader))
	sevenzip.RegisterDecompressor([]byte{0x21}, lazily(lzma2Reader))
	sevenzip.RegisterDecompressor([]byte{0x03, 0x04, 0x01}, lazily(ppmdReader))
	sevenzip.RegisterDecompressor([]byte{0x04, 0xf7, 0x11, 0x01}, lazily(func(_ []byte, _ uint64, packed io.Reader) (io.Reader, error) {
		return zstdReader(packed)
	}))
}

func ppmdReader(properties []byte, size uint64, packed io.Reader) (io.Reader, error) {
	if len(properties) != 5 || binary.LittleEndian.Uint32(properties[1:]) > maxDictionary {
		return nil, container.ErrMethod
	}
	r, err := ppmd.NewH7zReader(packed, int(properties[0]), int(binary.LittleEndian.Uint32(properties[1:])), int(min(size, math.MaxInt32)))
	return &r, err
}

// deltaReader adds to each byte the one that came a fixed distance before it.
type deltaReader struct {
	io.Reader
	previous []byte // a ring, as long as the distance
	oldest   int
}

func newDeltaReader(properties []byte, _ uint64, packed io.Reader) (io.Reader, error) {
	if len(properties) != 1 {
		return nil, container.ErrMethod
	}
	return &deltaReader{Reader: packed, previous: make([]byte, int(properties[0])+1)}, nil
}

func (d *deltaReader) Read(p []byte) (int, error) {
	n, err := d.Reader.Read(p)
	for i := range p[:n] {
		p[i] += d.previous[d.oldest]
		d.previous[d.oldest] = p[i]
		if d.oldest++; d.oldest == len(d.previous) {
			d.oldest = 0
		}
	}
	return n, err
}

// lazily puts off making a decoder, and its dictionary, until there is
// something to decode.
func lazily(decoder func(properties []byte, size uint64, packed io.Reader) (io.Reader, error)) sevenzip.Decompressor {
	return func(properties []byte, size uint64, inputs []io.ReadCloser) (io.ReadCloser, error) {
		if len(inputs) != 1 {
			return nil, container.ErrMethod
		}
		return io.NopCloser(&lazyReader{open: func() (io.Reader, error) {
			packed := bufio.NewReader(inputs[0])
			if _, err := packed.Peek(1); err != nil {
				return nil, err
			}
			return decoder(properties, size, packed)
		}}), nil
	}
}

type lazyReader struct {
	open func() (io.Reader, error)
	r    io.Reader
	err  error
}

func (l *lazyReader) Read(p []byte) (n int, err error) {
	// The PPMd decoder panics on damaged data, and on a wrong password.
	defer func() {
		if cause := recover(); cause != nil {
			l.open, l.err = nil, fmt.Errorf("damaged data: %v", cause)
			n, err = 0, l.err
		}
	}()
	if l.open != nil {
		l.r, l.err = l.open()
		l.open = nil
	}
	if l.err != nil {
		return 0, l.err
	}
	return l.r.Read(p)
}
