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
// registry is the only way to give it bounded ones.
func init() {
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
