package archive

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"io"
)

const gzipMagic = "\x1f\x8b\x08"

// gzipReader reads the streams of a gzip file. The libraries refuse a name or
// comment of more than 512 bytes, which gunzip takes. Checksums are not
// compared, since all that comes out is searched.
type gzipReader struct {
	opener   *Opener
	packed   *bufio.Reader
	inflater io.ReadCloser // nil between streams
}

func (g *gzipReader) Read(p []byte) (int, error) {
	const trailerSize = 8
	for {
		if g.inflater == nil {
			// Like gunzip, ignore padding after the last stream.
			if magic, _ := g.packed.Peek(len(gzipMagic)); string(magic) != gzipMagic {
				return 0, endOf(g.packed)
			}
			if _, err := readGzipHeader(g.packed); err != nil {
				return 0, err
			}
			g.inflater = g.opener.inflate(g.packed)
		}
		n, err := g.inflater.Read(p)
		if !errors.Is(err, io.EOF) {
			return n, err
		}
		g.opener.inflater, g.inflater = g.inflater, nil
		if _, _ = g.packed.Discard(trailerSize); n > 0 {
			return n, nil
		}
	}
}

// endOf returns io.EOF, unless the container around r has failed.
func endOf(r *bufio.Reader) error {
	if _, err := r.Peek(len(gzipMagic)); err != nil {
		return err
	}
	return io.EOF
}

// readGzipHeader returns the start of the recorded name.
func readGzipHeader(r *bufio.Reader) (name string, err error) {
	const hasSum, hasExtra, hasName, hasComment = 2, 4, 8, 16
	var fixed [10]byte
	_, err = io.ReadFull(r, fixed[:])
	flags := fixed[3]
	if err == nil && flags&hasExtra != 0 {
		var size uint16
		if err = binary.Read(r, binary.LittleEndian, &size); err == nil {
			_, err = r.Discard(int(size))
		}
	}
	if err == nil && flags&hasName != 0 {
		name, err = readToNUL(r)
	}
	if err == nil && flags&hasComment != 0 {
		_, err = readToNUL(r)
	}
	if err == nil && flags&hasSum != 0 {
		_, err = r.Discard(2)
	}
	return name, err
}

// readToNUL returns no more of the text than the reader's buffer holds.
func readToNUL(r *bufio.Reader) (string, error) {
	piece, err := r.ReadSlice(0)
	text := string(bytes.TrimSuffix(piece, []byte{0}))
	for errors.Is(err, bufio.ErrBufferFull) {
		_, err = r.ReadSlice(0)
	}
	return text, err
}
