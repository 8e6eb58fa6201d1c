package pdftest

import (
	"bytes"
	"compress/lzw"
	"compress/zlib"
	"encoding/ascii85"
	"fmt"
	"io"
	"slices"
	"strings"
)

// Deflate encodes data for /FlateDecode.
func Deflate(data []byte) []byte {
	return encodeWith(data, func(w io.Writer) io.WriteCloser { return zlib.NewWriter(w) })
}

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
			if o.stream && !strings.Contains(o.body, "/Filter") {
				d.objects[i] = object{strings.TrimSuffix(o.body, ">>") + "/Filter " + filter + " >>", encode(o.data), true}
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
	return fmt.Appendf(nil, "% x>", append(encodeWith(append(runs, end), ascii85.NewEncoder), "~>"...))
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
