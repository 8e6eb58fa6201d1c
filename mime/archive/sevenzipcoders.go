package archive

import (
	"bufio"
	"encoding/binary"
	"fmt"
	"io"
	"math"

	"github.com/bodgit/sevenzip"
	"github.com/stangelandcl/ppmd"
	"github.com/ulikunitz/xz/lzma"

	"pdfverdict/mime/container"
)

// The numbers of 7z's methods.
const (
	deltaCoder = "\x03"
	lzmaCoder  = "\x03\x01\x01"
	lzma2Coder = "\x21"
	ppmdCoder  = "\x03\x04\x01"
	zstdCoder  = "\x04\xf7\x11\x01"
	aesCoder   = "\x06\xf1\x07\x01"
)

// supportedCoders adds the library's own: Copy, Deflate, bzip2, Brotli, LZ4 and
// the filters for x86, PowerPC, ARM, SPARC and ARM64.
var supportedCoders = []string{
	deltaCoder, lzmaCoder, lzma2Coder, ppmdCoder, zstdCoder, aesCoder,
	"\x00", "\x04\x01\x08", "\x04\x02\x02", "\x04\xf7\x11\x02", "\x04\xf7\x11\x04",
	"\x03\x03\x01\x03", "\x03\x03\x01\x1b", "\x03\x03\x02\x05", "\x03\x03\x05\x01", "\x03\x03\x08\x05", "\x0a",
}

// The library's own decoders allocate whatever an archive asks for, and its
// Delta filter never returns at a distance of 256. Its registry is the only
// way to give it others.
func init() {
	sevenzip.RegisterDecompressor([]byte(deltaCoder), lazily(newDeltaReader))
	sevenzip.RegisterDecompressor([]byte(lzmaCoder), lazily(lzmaReader))
	sevenzip.RegisterDecompressor([]byte(lzma2Coder), lazily(lzma2Reader))
	sevenzip.RegisterDecompressor([]byte(ppmdCoder), lazily(ppmdReader))
	sevenzip.RegisterDecompressor([]byte(aesCoder), newSevenZipDecrypter)
	sevenzip.RegisterDecompressor([]byte(zstdCoder), lazily(func(_ []byte, size uint64, packed io.Reader) (io.Reader, error) {
		return zstdReader(packed, int64(min(size, maxDictionary)))
	}))
}

// dictionary returns the memory that the coder needs to give size bytes.
func (c sevenZipCoder) dictionary(size int64) int64 {
	stated := int64(0)
	switch id := string(c.id); {
	case id == lzma2Coder && len(c.properties) == 1:
		stated, _ = lzma.DecodeDictCap(c.properties[0])
	case id == lzmaCoder && len(c.properties) == lzmaPropertiesSize:
		stated = int64(binary.LittleEndian.Uint32(c.properties[1:]))
	case id == ppmdCoder && len(c.properties) == 5:
		return min(int64(binary.LittleEndian.Uint32(c.properties[1:])), maxDictionary)
	case id == zstdCoder:
		stated = maxDictionary
	}
	return min(stated, size, maxDictionary)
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
