package archive

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/binary"
	"io"
	"math/bits"
	"path"
	"slices"
	"strings"

	"pdfverdict/mime/container"
)

const (
	xzMagic        = "\xfd7zXZ\x00"
	lzmaHeaderSize = lzmaPropertiesSize + 8
)

func isGzip(head []byte) bool { return bytes.HasPrefix(head, []byte(gzipMagic)) }
func isXZ(head []byte) bool   { return bytes.HasPrefix(head, []byte(xzMagic)) }

// isBzip2 also takes an empty stream, which others may follow.
func isBzip2(head []byte) bool {
	return len(head) > 10 && string(head[:3]) == "BZh" && (string(head[4:10]) == "1AY&SY" || string(head[4:10]) == "\x17rE8P\x90")
}

// isZstd also takes the frames of early versions, and those that are skipped.
func isZstd(head []byte) bool {
	return len(head) > 4 && (string(head[1:4]) == "\xb5\x2f\xfd" && head[0]&0xf0 == 0x20 || string(head[1:4]) == "\x2a\x4d\x18" && head[0]&0xf0 == 0x50)
}

func isLZ4(head []byte) bool {
	return bytes.HasPrefix(head, []byte("\x04\x22\x4d\x18")) || bytes.HasPrefix(head, []byte("\x02\x21\x4c\x18"))
}

// isLZMA has no magic number to go by. Like xz, it asks for a header that an
// encoder would write, unless the name leaves no doubt.
func isLZMA(name string, head []byte) bool {
	const maxProperties, maxSize = 9 * 5 * 5, 1 << 38
	if len(head) <= lzmaHeaderSize+1 || head[0] >= maxProperties || head[lzmaHeaderSize] != 0 {
		return false
	}
	if ending := strings.ToLower(path.Ext(name)); ending == ".lzma" || ending == ".tlz" {
		return true
	}
	dictionary, size := binary.LittleEndian.Uint32(head[1:]), binary.LittleEndian.Uint64(head[lzmaPropertiesSize:])
	leading := dictionary >> bits.TrailingZeros32(dictionary)
	return dictionary >= 1<<12 && (leading == 1 || leading == 3) &&
		(size == unknownSize || head[0] == 0x5d && size > 0 && size < maxSize && head[lzmaHeaderSize+1] != 0)
}

func hasCompressorMagic(head []byte) bool {
	return isGzip(head) || isXZ(head) || isBzip2(head) || isZstd(head) || isLZ4(head)
}

// IsCompressed reports whether head starts a gzip, bzip2, xz, lzma, zstd or lz4 file.
func IsCompressed(name string, head []byte) bool {
	return hasCompressorMagic(head) || isLZMA(name, head)
}

// Compressed lists the one member of a file that IsCompressed accepts. The
// reader gives all of the file, with its head.
func (o *Opener) Compressed(name string, head []byte, packed io.Reader) container.Members {
	return func(yield func(container.Member, error) bool) {
		decoder := o.idleXZ
		o.idleXZ = xzDecoder{}
		m := o.decompression(head, packed, &decoder)
		if ending := path.Ext(name); slices.Contains([]string{".gz", ".gzip", ".bz2", ".xz", ".lzma", ".zst", ".lz4"}, strings.ToLower(ending)) {
			name = strings.TrimSuffix(name, ending)
		}
		m.Name = cmp.Or(m.Name, name)
		yield(m, nil)
		if decoder.dictionary == usualDictionary {
			o.idleXZ = decoder
		}
	}
}

func (o *Opener) decompression(head []byte, packed io.Reader, decoder *xzDecoder) (m container.Member) {
	const bzip2Block = 4 << 20
	switch {
	case isGzip(head):
		// Archive managers go by the name that gzip recorded.
		m.Name, _ = readGzipHeader(bufio.NewReaderSize(bytes.NewReader(head), 256))
		m.Open = func() (io.Reader, error) { return &gzipReader{opener: o, packed: bufio.NewReader(packed)}, nil }
	case isBzip2(head):
		m.Dictionary = bzip2Block
		m.Open = func() (io.Reader, error) { return bzip2Reader(packed), nil }
	case isXZ(head):
		m.Dictionary = xzDictionary(head)
		m.Open = func() (io.Reader, error) { return decoder.open(packed, m.Dictionary) }
		if decoder.dictionary == m.Dictionary {
			return m
		}
	case isZstd(head):
		m.Dictionary = zstdWindow(head)
		m.Open = func() (io.Reader, error) { return zstdReader(packed, m.Dictionary) }
	case isLZ4(head):
		m.Open = func() (io.Reader, error) { return lz4Reader(packed), nil }
	default:
		m = lzmaFile(head, packed)
	}
	m.Setup = m.Dictionary / clearFactor
	return m
}

func lzmaFile(head []byte, packed io.Reader) container.Member {
	size := binary.LittleEndian.Uint64(head[lzmaPropertiesSize:])
	m := container.Member{Dictionary: int64(dictionarySize(uint64(binary.LittleEndian.Uint32(head[1:])), size))}
	m.Open = func() (io.Reader, error) {
		if _, err := io.CopyN(io.Discard, packed, lzmaHeaderSize); err != nil {
			return nil, err
		}
		return lzmaReader(head[:lzmaPropertiesSize], size, packed)
	}
	return m
}
