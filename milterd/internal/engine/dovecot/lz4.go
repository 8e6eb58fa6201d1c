package dovecot

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"slices"

	"github.com/pierrec/lz4/v4"
)

// Dovecot does not write LZ4's frames. After lz4Magic comes the most that a block
// unpacks to, and then each block after its length. The numbers have four bytes.
const (
	lz4Magic    = "Dovecot-LZ4\x0d\x2a\x9b\xc5"
	maxLZ4Block = 1 << 20 // as in Dovecot
)

var errLZ4Block = errors.New("an LZ4 block is too large")

// IsLZ4 reports whether head starts what Dovecot compressed with LZ4.
func IsLZ4(head []byte) bool { return bytes.HasPrefix(head, []byte(lz4Magic)) }

// NewLZ4Reader unpacks what IsLZ4 accepts.
func NewLZ4Reader(packed io.Reader) (io.Reader, error) {
	var header struct {
		_         [len(lz4Magic)]byte
		BlockSize uint32
	}
	if err := binary.Read(packed, binary.BigEndian, &header); err != nil {
		return nil, err
	}
	if header.BlockSize > maxLZ4Block {
		return nil, errLZ4Block
	}
	return &lz4Reader{packed: packed, plain: make([]byte, header.BlockSize)}, nil
}

type lz4Reader struct {
	packed       io.Reader
	block, plain []byte
	unread       []byte // of plain
}

func (r *lz4Reader) Read(p []byte) (int, error) {
	for len(r.unread) == 0 {
		if err := r.nextBlock(); err != nil {
			return 0, err
		}
	}
	n := copy(p, r.unread)
	r.unread = r.unread[n:]
	return n, nil
}

func (r *lz4Reader) nextBlock() error {
	var size uint32
	if err := binary.Read(r.packed, binary.BigEndian, &size); err != nil {
		return err
	}
	if size > maxLZ4Block {
		return errLZ4Block
	}
	r.block = slices.Grow(r.block[:0], int(size))[:size]
	if _, err := io.ReadFull(r.packed, r.block); errors.Is(err, io.EOF) {
		return io.ErrUnexpectedEOF
	} else if err != nil {
		return err
	}
	n, err := lz4.UncompressBlock(r.block, r.plain)
	r.unread = r.plain[:n]
	return err
}
