package archive

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"

	"pdfverdict/mime/container"
)

var errEndsEarly = errors.New("ends early, and may hold more than could be unpacked")

// failingIfCut is for a decompressor that may keep back its last output when
// the input ends early.
func failingIfCut(r io.Reader) io.Reader { return replacing(r, io.ErrUnexpectedEOF, errEndsEarly) }

func replacing(r io.Reader, from, to error) io.Reader {
	return translatedReader{r, func(err error) error {
		if errors.Is(err, from) {
			return to
		}
		return err
	}}
}

// drained is for a decompressor that reports an early end before it has given
// its last output.
func drained(r io.Reader) io.Reader {
	isCut := false
	return translatedReader{r, func(err error) error {
		switch {
		case !isCut && errors.Is(err, io.ErrUnexpectedEOF):
			isCut = true
			return nil
		case isCut && errors.Is(err, io.EOF):
			return io.ErrUnexpectedEOF
		}
		return err
	}}
}

// blockSource feeds a zstd or lz4 decoder, which asks for each header and each
// block in one read. No program unpacks a compressed block that is cut, but
// zstd and lz4 give what there is of a stored one, and the libraries do not.
type blockSource struct {
	packed io.Reader
	// storedSize is 0 unless the bytes could be the header of a stored block.
	storedSize func(header []byte) int
	// needsChecksum says that the decoder drops a block whose checksum is cut.
	needsChecksum bool

	announced   int  // by the last read
	afterStored bool // the last read was a whole stored block
	rest        []byte
	mayLose     bool
}

func zstdStoredSize(header []byte) int {
	const typeBits = 0b110
	if len(header) != 3 || header[0]&typeBits != 0 {
		return 0
	}
	return (int(header[0]) | int(header[1])<<8 | int(header[2])<<16) >> 3
}

func lz4StoredSize(header []byte) int {
	const storedBit = 1 << 31
	if len(header) != 4 || binary.LittleEndian.Uint32(header) < storedBit {
		return 0
	}
	return int(binary.LittleEndian.Uint32(header) - storedBit)
}

func (b *blockSource) Read(p []byte) (int, error) {
	const checksumSize = 4
	n, err := container.Fill(b.packed, p)
	isStored := len(p) == b.announced
	if n < len(p) {
		if isStored {
			b.rest = bytes.Clone(p[:n])
		}
		b.mayLose = b.needsChecksum && b.afterStored && len(p) == checksumSize
	}
	b.announced, b.afterStored = b.storedSize(p[:n]), isStored
	return n, err
}

// completing adds the cut block to the output of the decoder that reads from b.
func (b *blockSource) completing(decoder io.Reader) io.Reader {
	decoder = drained(decoder)
	return readerFunc(func(p []byte) (int, error) {
		n, err := decoder.Read(p)
		switch {
		case !errors.Is(err, io.ErrUnexpectedEOF):
		case b.mayLose:
			err = errEndsEarly
		case len(b.rest) > 0:
			decoder, b.rest, err = io.MultiReader(bytes.NewReader(b.rest), container.Failing(err)), nil, nil
		}
		return n, err
	})
}
