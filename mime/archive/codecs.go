package archive

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"io"

	"github.com/klauspost/compress/zstd"
	"github.com/ulikunitz/xz"
	"github.com/ulikunitz/xz/lzma"

	"pdfverdict/mime/container"
)

const (
	lzmaPropertiesSize = 5
	// clearFactor is how much faster a dictionary is cleared than filled.
	clearFactor = 64
)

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
	return lzma.ReaderConfig{DictCap: dictionary}.NewReader(bufio.NewReader(io.MultiReader(bytes.NewReader(header), packed)))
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

// xzReader refuses a large dictionary, which the library would allocate. Only
// the first block can be checked; the caller's memory limit bounds the others.
func xzReader(packed io.Reader) (io.Reader, error) {
	const streamHeader, usualBlockHeader, lzma2Filter = 12, 32, "\x21\x01"
	in := bufio.NewReader(packed)
	if head, _ := in.Peek(streamHeader + usualBlockHeader); len(head) > streamHeader {
		block := head[streamHeader:]
		block = block[:min(len(block), 4*int(block[0]))]
		if at := bytes.LastIndex(block, []byte(lzma2Filter)); at >= 0 && at+2 < len(block) {
			if size, err := lzma.DecodeDictCap(block[at+2]); err == nil && size > maxDictionary {
				return nil, container.ErrMethod
			}
		}
	}
	return xz.ReaderConfig{DictCap: lzma.MinDictCap}.NewReader(in)
}

// zstdReader starts no goroutines, so it need not be closed.
func zstdReader(packed io.Reader) (io.Reader, error) {
	return zstd.NewReader(packed, zstd.WithDecoderConcurrency(1), zstd.WithDecoderLowmem(true), zstd.WithDecoderMaxWindow(maxDictionary))
}
