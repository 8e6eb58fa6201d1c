package archive

import (
	"archive/tar"
	"bytes"
	"errors"
	"io"
	"strconv"
	"strings"

	"pdfverdict/mime/container"
)

const tarBlock = 512

// IsTar reports whether head starts a tar archive.
func IsTar(head []byte) bool {
	return isTarHeader(head) || len(head) >= tarBlock && (string(head[257:265]) == "ustar\x0000" || string(head[257:265]) == "ustar  \x00")
}

// isTarHeader goes by the checksum, since the oldest kind has no magic number.
func isTarHeader(block []byte) bool {
	const sumStart, sumEnd = 148, 156
	if len(block) < tarBlock {
		return false
	}
	digits := bytes.Trim(block[sumStart:sumEnd], " \x00")
	if len(digits) == 0 || len(bytes.Trim(digits, "01234567")) > 0 {
		return false
	}
	unsigned := int64(' ' * (sumEnd - sumStart))
	signed := unsigned
	for i, c := range block[:tarBlock] {
		if i < sumStart || i >= sumEnd {
			unsigned, signed = unsigned+int64(c), signed+int64(int8(c))
		}
	}
	stated, err := strconv.ParseInt(string(digits), 8, 32)
	return err == nil && (stated == unsigned || stated == signed)
}

// Tar lists a tar archive as it streams by, so a compressed one is never in
// memory as a whole. GNU tar goes on after a damaged header, and with -i after
// the end. So does this, and what lies between is a member without a name.
func Tar(r io.Reader) container.Members {
	return func(yield func(container.Member, error) bool) {
		blocks := &tarBlocks{source: r}
		for blocks.listMembers(yield) {
			if blocks.skipZeros() && !isTarHeader(blocks.unread) {
				gap := tarGap{blocks}
				if !yield(container.Member{Stored: true, Open: func() (io.Reader, error) { return gap, nil }}, nil) {
					return
				}
				_, _ = io.Copy(io.Discard, gap) // the error stays in blocks
			}
			if blocks.err != nil && len(blocks.unread) == 0 {
				if !errors.Is(blocks.err, io.EOF) {
					yield(container.Member{}, blocks.err)
				}
				return
			}
		}
	}
}

// tarBlocks reads a tar archive, and can take back the block that was read last.
type tarBlocks struct {
	source io.Reader
	err    error
	offset int64 // in source
	last   [tarBlock]byte
	unread []byte // of last
}

func (b *tarBlocks) Read(p []byte) (int, error) {
	if len(b.unread) == 0 && len(p) == tarBlock && b.offset%tarBlock == 0 {
		b.fetch()
	}
	if len(b.unread) > 0 {
		n := copy(p, b.unread)
		b.unread = b.unread[n:]
		return n, nil
	}
	return b.readSource(p)
}

func (b *tarBlocks) readSource(p []byte) (n int, err error) {
	if b.err == nil {
		n, b.err = b.source.Read(p)
		b.offset += int64(n)
	}
	return n, b.err
}

// fetch makes sure of something unread, up to the end of a block.
func (b *tarBlocks) fetch() bool {
	if len(b.unread) == 0 {
		n, _ := container.Fill(readerFunc(b.readSource), b.last[:tarBlock-b.offset%tarBlock])
		b.unread = b.last[:n]
	}
	return len(b.unread) > 0
}

func (b *tarBlocks) skipZeros() (more bool) {
	for b.fetch() && len(bytes.TrimLeft(b.unread, "\x00")) == 0 {
		b.unread = nil
	}
	return len(b.unread) > 0
}

// listMembers goes as far as the library does, and reports whether to go on.
func (b *tarBlocks) listMembers(yield func(container.Member, error) bool) bool {
	const continued = 'M'
	files, start := tar.NewReader(b), b.offset-int64(len(b.unread))
	for {
		h, err := files.Next()
		if err != nil && !errors.Is(err, tar.ErrInsecurePath) {
			// The block that it refused may be a file's first.
			if errors.Is(err, tar.ErrHeader) && b.offset > start+tarBlock && b.offset%tarBlock == 0 {
				b.unread = b.last[:]
			}
			return true
		}
		m := container.Member{Name: h.Name, Size: h.Size, Sparse: isSparse(h), Open: func() (io.Reader, error) { return files, nil }}
		if m.Stored = !m.Sparse; h.Typeflag == continued {
			m.Open = func() (io.Reader, error) { return nil, container.ErrElsewhere }
		}
		if h.Size > 0 && !yield(m, nil) {
			return false
		}
	}
}

func isSparse(h *tar.Header) bool {
	for key := range h.PAXRecords {
		if strings.HasPrefix(key, "GNU.sparse.") {
			return true
		}
	}
	return h.Typeflag == tar.TypeGNUSparse
}

// tarGap reads up to the next header.
type tarGap struct{ *tarBlocks }

func (g tarGap) Read(p []byte) (int, error) {
	if !g.fetch() {
		return 0, g.err
	}
	if isTarHeader(g.unread) {
		return 0, io.EOF
	}
	return g.tarBlocks.Read(p)
}

type readerFunc func([]byte) (int, error)

func (read readerFunc) Read(p []byte) (int, error) { return read(p) }
