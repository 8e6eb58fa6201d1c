package archive

import (
	"bufio"
	"bytes"
	"compress/bzip2"
	"encoding/binary"
	"errors"
	"io"
	"strings"

	"github.com/klauspost/compress/flate"
	"github.com/klauspost/compress/zstd"
	"github.com/mikelolasagasti/xz"
	"github.com/pierrec/lz4/v4"
	"github.com/ulikunitz/xz/lzma"

	"pdfverdict/mime/container"
)

const (
	lzmaPropertiesSize = 5
	// clearFactor is how much faster a dictionary is cleared than filled.
	clearFactor = 64
	// usualDictionary is the most that the default presets of xz and zstd need.
	usualDictionary = 8 << 20
	unknownSize     = 1<<64 - 1
)

// inflate reuses the last inflater that was given back, as Office files and
// archives of logs have many small members.
func (o *Opener) inflate(packed io.Reader) io.ReadCloser {
	r := o.inflater
	if resetter, ok := r.(flate.Resetter); ok && resetter.Reset(packed, nil) == nil {
		o.inflater = nil
		return r
	}
	return flate.NewReader(packed)
}

// bzip2Reader ignores padding after the last stream, as bunzip2 does.
func bzip2Reader(packed io.Reader) io.Reader {
	return translatedReader{bzip2.NewReader(packed), func(err error) error {
		if strings.Contains(err.Error(), "continuation file") {
			return io.EOF
		}
		return err
	}}
}

// dictionarySize trims what a stream asks for. One that really reaches further
// back then fails as damaged, without having cost the memory.
func dictionarySize(stated, unpackedSize uint64) int {
	return int(max(min(stated, unpackedSize, maxDictionary), lzma.MinDictCap))
}

func lzmaReader(properties []byte, size uint64, packed io.Reader) (io.Reader, error) {
	if len(properties) != lzmaPropertiesSize {
		return nil, container.ErrMethod
	}
	dictionary := dictionarySize(uint64(binary.LittleEndian.Uint32(properties[1:])), size)
	header := binary.LittleEndian.AppendUint32([]byte{properties[0]}, uint32(dictionary))
	header = binary.LittleEndian.AppendUint64(header, size)
	// The library stops decoding for good only at io.EOF. It reads a byte ahead,
	// so of a cut stream it may give one literal or one repetition less than xz.
	packed = replacing(packed, io.ErrUnexpectedEOF, io.EOF)
	r, err := lzma.ReaderConfig{DictCap: dictionary}.NewReader(bufio.NewReader(io.MultiReader(bytes.NewReader(header), packed)))
	if errors.Is(err, io.EOF) {
		err = io.ErrUnexpectedEOF
	}
	return drained(r), err
}

func lzma2Reader(properties []byte, size uint64, packed io.Reader) (io.Reader, error) {
	if len(properties) != 1 {
		return nil, container.ErrMethod
	}
	stated, err := lzma.DecodeDictCap(properties[0])
	if err != nil {
		return nil, err
	}
	return lzma.Reader2Config{DictCap: dictionarySize(uint64(stated), size)}.NewReader2(packed)
}

// xzDictionary returns what the first block of an xz file asks for. The
// decoder refuses a later block that asks for more.
func xzDictionary(head []byte) int64 {
	const streamHeader, lzma2Filter = 12, "\x21\x01"
	if len(head) <= streamHeader {
		return usualDictionary
	}
	block := head[streamHeader:]
	block = block[:min(len(block), 4*int(block[0]))]
	at := bytes.LastIndex(block, []byte(lzma2Filter)) + len(lzma2Filter)
	if at < len(lzma2Filter) || at >= len(block) {
		return usualDictionary
	}
	size, _ := lzma.DecodeDictCap(block[at])
	return min(max(size, usualDictionary), maxDictionary)
}

// xzDecoder is kept for the next file, since its dictionary is costly to clear.
type xzDecoder struct {
	*xz.Reader
	dictionary int64
}

func (d *xzDecoder) open(packed io.Reader, dictionary int64) (r io.Reader, err error) {
	// The library drops the streams that are left in its buffer if it gets
	// io.EOF together with data. A larger buffer keeps the two apart.
	packed = bufio.NewReaderSize(packed, 16<<10)
	if d.dictionary == dictionary {
		err = d.Reset(packed)
	} else {
		d.Reader, err = xz.NewReader(packed, uint32(dictionary))
		d.dictionary = dictionary
	}
	return translatedReader{d.Reader, translateXZ}, err
}

func translateXZ(err error) error {
	switch {
	case errors.Is(err, xz.ErrBuf):
		return io.ErrUnexpectedEOF
	case errors.Is(err, xz.ErrMemlimit):
		return container.ErrTooLarge
	case errors.Is(err, xz.ErrOptions):
		return container.ErrMethod
	}
	return err
}

// zstdWindow returns what the first frame of a zstd file asks for. The decoder
// refuses a later frame that asks for more.
func zstdWindow(head []byte) int64 {
	var frame zstd.Header
	for frame.Decode(head) == nil && frame.Skippable {
		head = head[min(frame.HeaderSize+int(frame.SkippableSize), len(head)):]
	}
	window := frame.WindowSize
	if frame.SingleSegment {
		window = frame.FrameContentSize
	}
	return min(sizeOf(window), maxDictionary)
}

// zstdReader starts no goroutines, so it need not be closed. In its mode for
// low memory the decoder would copy the whole window for each megabyte.
func zstdReader(packed io.Reader, window int64) (io.Reader, error) {
	blocks := &blockSource{packed: packed, storedSize: zstdStoredSize}
	r, err := zstd.NewReader(blocks, zstd.WithDecoderConcurrency(1), zstd.WithDecoderLowmem(false),
		zstd.WithDecoderMaxWindow(uint64(max(window, usualDictionary))))
	return blocks.completing(r), err
}

func lz4Reader(packed io.Reader) io.Reader {
	blocks := &blockSource{packed: packed, storedSize: lz4StoredSize, needsChecksum: true}
	return blocks.completing(lz4.NewReader(blocks))
}

// IsCorrupt reports whether err is about Deflate or bzip2 data that breaks the
// rules of its format.
func IsCorrupt(err error) bool {
	return errors.As(err, new(flate.CorruptInputError)) || errors.As(err, new(bzip2.StructuralError))
}
