package xfa

import (
	"bytes"
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"image"
	"image/gif"
	"image/jpeg"
	"image/png"
	"io"
	"slices"
	"strings"

	"golang.org/x/image/tiff"
)

const (
	minOversized  = 64 << 10 // of base64; smaller images cannot fill a heap
	maxImage      = 16 << 20
	maxMetadata   = 1 << 20 // colour profiles and thumbnails
	bytesPerPixel = 8

	chunkEnd = '=' // each chunk is encoded on its own
)

// readData looks at the long text of an element for an image or a PDF.
func (f *form) readData(e *element) {
	content := bytes.TrimSpace(e.content)
	isImage := string(e.name) == "image" || slices.ContainsFunc(e.attributes("contentType"), func(t string) bool {
		return strings.HasPrefix(t, "image/")
	})
	head := decodeBase64(content[:min(len(content), 64)])
	switch {
	case bytes.HasPrefix(head, []byte("%PDF")):
		f.embed(decodeBase64(content))
	case isTIFF(head) && hasLongDotRange(decodeBase64(content)):
		f.fault(&OversizedImage, "a TIFF image has an overlong DotRange", e.body)
	case isImage && len(content) >= minOversized:
		if data := decodeBase64(content); len(data) > min(plausibleSize(data), maxImage) {
			f.fault(&OversizedImage, fmt.Sprintf("an image of %d bytes does not fit its header", len(data)), e.body)
		}
	}
}

func (f *form) embed(file []byte) {
	if len(file) > 0 {
		f.visitor.File(file)
	}
}

// decodeBase64 skips what does not belong, and starts afresh after padding.
func decodeBase64(text []byte) (data []byte) {
	if regular, err := base64.StdEncoding.AppendDecode(nil, text); err == nil {
		return regular
	}
	digits := make([]byte, 0, len(text))
	for part := range bytes.SplitSeq(text, []byte{chunkEnd}) {
		digits = digits[:0]
		for _, c := range part {
			if isLetter(c) || isDigit(c) || c == '+' || c == '/' {
				digits = append(digits, c)
			}
		}
		data, _ = base64.RawStdEncoding.AppendDecode(data, digits) // fails only on a lone last digit
	}
	return data
}

// plausibleSize is the most that an image with this header could need, and 0
// for data that is no image.
func plausibleSize(data []byte) int {
	const bmpWidth, bmpHeight, bmpHeaders = 18, 22, 4096
	if bytes.HasPrefix(data, []byte("BM")) && len(data) > bmpHeaders {
		side := func(offset int) int {
			n := int(int32(binary.LittleEndian.Uint32(data[offset:]))) // negative if stored top down
			return min(max(n, -n), maxImage)
		}
		return (side(bmpWidth)+1)*side(bmpHeight)*4 + bmpHeaders
	}
	for _, header := range []func(io.Reader) (image.Config, error){
		png.DecodeConfig, jpeg.DecodeConfig, gif.DecodeConfig, tiff.DecodeConfig,
	} {
		if c, err := header(bytes.NewReader(data)); err == nil {
			return min(c.Width, maxImage)*min(c.Height, maxImage)*bytesPerPixel + maxMetadata
		}
	}
	if isTIFF(data) { // the library refuses CMYK and other honest variants
		return maxMetadata
	}
	return 0
}

func isTIFF(data []byte) bool {
	return bytes.HasPrefix(data, []byte("II*\x00")) || bytes.HasPrefix(data, []byte("MM\x00*"))
}

// hasLongDotRange looks in the first directory for the tag that overflowed
// Reader's stack. It has two values for each ink.
func hasLongDotRange(data []byte) bool {
	const dotRange, entrySize, mostValues = 336, 12, 16
	var order binary.ByteOrder = binary.LittleEndian
	if data[0] == 'M' {
		order = binary.BigEndian
	}
	if len(data) < 8 || int64(order.Uint32(data[4:]))+2 > int64(len(data)) {
		return false
	}
	directory := data[order.Uint32(data[4:]):]
	entries := directory[2:min(len(directory), 2+entrySize*int(order.Uint16(directory)))]
	for entry := range slices.Chunk(entries, entrySize) {
		if len(entry) == entrySize && order.Uint16(entry) == dotRange && order.Uint32(entry[4:]) > mostValues {
			return true
		}
	}
	return false
}
