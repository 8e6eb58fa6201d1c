package pdftest

import (
	"bytes"
	"compress/lzw"
	"compress/zlib"
	"encoding/ascii85"
	"encoding/binary"
	"fmt"
	"io"
	"slices"
	"sync"

	"github.com/andybalholm/brotli"
)

// Deflate encodes data for /FlateDecode.
func Deflate(data []byte) []byte {
	deflater := deflaters.Get().(*zlib.Writer)
	defer deflaters.Put(deflater)
	return encodeWith(data, func(w io.Writer) io.WriteCloser {
		deflater.Reset(w)
		return deflater
	})
}

var deflaters = sync.Pool{New: func() any { return zlib.NewWriter(nil) }}

func encodeWith(data []byte, newEncoder func(io.Writer) io.WriteCloser) []byte {
	var encoded bytes.Buffer
	encoder := newEncoder(&encoded)
	_, _ = encoder.Write(data) // a buffer does not fail
	encoder.Close()
	return encoded.Bytes()
}

// encoding gives a filter to every stream that has none.
func encoding(filter string, encode func([]byte) []byte) func(*Document) {
	return func(d *Document) {
		for i, o := range d.objects {
			if o.stream && !o.hasFilter() {
				adding("/Filter " + filter)(&d.objects[i])
				d.objects[i].data = encode(o.data)
			}
		}
	}
}

func encodeChain(data []byte) []byte {
	const longestRun, end = 128, 128
	var runs []byte
	for run := range slices.Chunk(Deflate(data), longestRun) {
		runs = append(append(runs, byte(len(run)-1)), run...)
	}
	return encodeHex(append(encodeWith(append(runs, end), ascii85.NewEncoder), "~>"...))
}

func encodeHex(data []byte) []byte { return fmt.Appendf(nil, "% x>", data) }

func encodeBrotli(data []byte) []byte {
	return encodeWith(data, func(w io.Writer) io.WriteCloser { return brotli.NewWriterLevel(w, brotli.BestSpeed) })
}

// inRows fills the last row up with spaces.
func inRows(data []byte, size int) [][]byte {
	return slices.Collect(slices.Chunk(slices.Concat(data, bytes.Repeat([]byte(" "), (size-len(data)%size)%size)), size))
}

// encodeWords applies the TIFF predictor to samples of 16 bits.
func encodeWords(columns int) func([]byte) []byte {
	return func(data []byte) []byte {
		var encoded []byte
		for _, row := range inRows(data, 2*columns) {
			left := uint16(0)
			for sample := range slices.Chunk(row, 2) {
				value := binary.BigEndian.Uint16(sample)
				encoded, left = binary.BigEndian.AppendUint16(encoded, value-left), value
			}
		}
		return Deflate(encoded)
	}
}

// encodeBits applies it to rows of 16 samples of one bit.
func encodeBits(data []byte) []byte {
	var encoded []byte
	for _, row := range inRows(data, 2) {
		bits := binary.BigEndian.Uint16(row)
		encoded = binary.BigEndian.AppendUint16(encoded, bits^bits>>1)
	}
	return Deflate(encoded)
}

func encodeLZW(data []byte) []byte {
	return encodeWith(data, func(w io.Writer) io.WriteCloser { return lzw.NewWriter(w, lzw.MSB, 8) })
}

func encodePredicted(data []byte) []byte {
	const up = 2
	var rows []byte
	above := byte(0)
	for _, c := range data {
		rows, above = append(rows, up, c-above), c
	}
	return Deflate(rows)
}

func encodeWithBadChecksum(data []byte) []byte {
	encoded := Deflate(data)
	encoded[len(encoded)-1]++
	return encoded
}
