package mime

import (
	"bytes"
	"errors"
	"io"

	"pdfverdict/mime/container"
)

const (
	// chunkSize is how much of a member is searched at a time.
	chunkSize = 256 << 10
	// overlap is kept of the last chunk, so that no mark is cut in two.
	overlap = 4 << 10
)

var errWindowFull = errors.New("is in a file that is too large for limits.decoded_bytes")

// search reads a member whose head suggests nothing, a chunk at a time. Memory
// is spent only from a chunk on in which a PDF or a container may start.
func (w *Walker) search(outer openContainer, f file, r io.Reader) error {
	chunk := getBuffer(chunkSize)
	used := 0
	defer func() { putBuffer(chunk[:used]) }()
	for isFirst := true; !w.stopped; isFirst = false {
		n, err := container.Fill(r, chunk[len(chunk):chunkSize])
		chunk = chunk[:len(chunk)+n]
		used, f.data = max(used, len(chunk)), chunk
		if err != nil {
			r = container.Failing(err)
		}
		if isFirst && f.deservesUnpacking() || hasFileMark(chunk) || err != nil && isBuiltLikePDF(chunk) {
			// Half of the budget is left for what is found inside.
			window := &windowReader{Reader: io.MultiReader(bytes.NewReader(chunk), r), left: w.meter.Remaining() / 2}
			if err = w.unpack(outer, f, window, 0); !errors.Is(err, errWindowFull) {
				return err
			}
			if w.meter.Remaining()/2 < chunkSize || isFirst && f.format() != noFormat {
				return errTooBig
			}
			chunk = chunk[:0]
			continue
		}
		if err != nil {
			return ignoreEOF(err)
		}
		chunk = append(chunk[:0], chunk[chunkSize-overlap:]...)
	}
	return nil
}

// windowReader fails once it has given so many bytes.
type windowReader struct {
	io.Reader
	left int64
}

func (r *windowReader) Read(p []byte) (int, error) {
	if r.left <= 0 {
		return 0, errWindowFull
	}
	n, err := r.Reader.Read(p[:min(int64(len(p)), r.left)])
	r.left -= int64(n)
	return n, err
}
