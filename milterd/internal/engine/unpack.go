package engine

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/klauspost/compress/zstd"

	"pdfverdict/milterd/internal/engine/dovecot"
	"pdfverdict/mime"
	"pdfverdict/mime/archive"
)

const fixByDovecot = "have Dovecot write a plain copy with '" + dovecot.CopyCommand + "', and scan that"

// unpacker keeps its decompressors from one file for the next: to set one up
// costs several times as much as to unpack a message. So a reader that it
// returns is valid until the next call.
type unpacker struct {
	opener archive.Opener
	zstd   *zstd.Decoder
}

// unpackMail undoes the compression of a message or an mbox, so that each
// message is judged by itself and under the daemon's limits. Any other file
// comes back as it is, for a worker to unpack.
func (u *unpacker) unpackMail(file *bufio.Reader) (content *bufio.Reader, isUnpacked bool, err error) {
	switch head := headOf(file); {
	case dovecot.IsEncrypted(head):
		return nil, false, dovecot.ErrEncrypted
	case dovecot.IsLZ4(head):
		plain, err := dovecot.NewLZ4Reader(file)
		return buffered(plain), true, notUnpacked(err)
	case archive.IsCompressed("", head):
		trial := &recorder{from: file, isOn: true}
		if plain := u.decompress(bytes.Clone(head), trial); plain != nil && startsMail(headOf(plain)) {
			trial.isOn = false
			return plain, true, nil
		}
		return bufio.NewReaderSize(io.MultiReader(&trial.seen, file), headSize), false, nil
	}
	return file, false, nil
}

// decompress returns nil for a file that it cannot open.
func (u *unpacker) decompress(head []byte, packed io.Reader) *bufio.Reader {
	if new(zstd.Header).Decode(head) == nil {
		return u.decompressZstd(packed)
	}
	for member, err := range u.opener.Compressed("", head, packed) {
		if err != nil {
			return nil
		}
		if plain, err := member.Open(); err == nil {
			return buffered(plain)
		}
	}
	return nil
}

// decompressZstd starts no goroutines, so the decoder need not be closed.
func (u *unpacker) decompressZstd(packed io.Reader) *bufio.Reader {
	const largestWindow = 128 << 20 // as the zstd program allows
	var err error
	if u.zstd == nil {
		u.zstd, err = zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), zstd.WithDecoderLowmem(false), zstd.WithDecoderMaxWindow(largestWindow))
	}
	if err != nil || u.zstd.Reset(packed) != nil {
		return nil
	}
	return buffered(u.zstd)
}

func buffered(plain io.Reader) *bufio.Reader {
	return bufio.NewReaderSize(&stickyReader{plain: plain}, headSize)
}

// stickyReader repeats its first error. bufio's Peek reports an error only once, and
// on the next read a decompressor may act as if the file had ended well.
type stickyReader struct {
	plain io.Reader
	err   error
}

func (r *stickyReader) Read(p []byte) (n int, err error) {
	if r.err == nil {
		n, r.err = r.plain.Read(p)
	}
	return n, notUnpacked(r.err)
}

func notUnpacked(err error) error {
	if err == nil || errors.Is(err, io.EOF) {
		return err
	}
	return fmt.Errorf("not read, as it cannot be unpacked: %w", err)
}

// recorder keeps what is read while it is on, since a pipe cannot be read twice.
type recorder struct {
	from io.Reader
	seen bytes.Buffer
	isOn bool
}

func (r *recorder) Read(p []byte) (int, error) {
	const longestTrial = 4 << 20 // more than a block of any of the formats
	if r.isOn && r.seen.Len() > longestTrial {
		return 0, io.ErrNoProgress
	}
	n, err := r.from.Read(p)
	if r.isOn {
		r.seen.Write(p[:n])
	}
	return n, err
}

// startsMail is stricter than a worker, which would also take a tar archive of
// messages for one. The first line of such a binary file has a NUL.
func startsMail(data []byte) bool {
	firstLine, _, _ := bytes.Cut(data, []byte("\n"))
	return bytes.IndexByte(firstLine, 0) < 0 && mime.LooksLikeMessage(data)
}

func mayBeMailOrPDF(head []byte) bool {
	return startsMail(head) || bytes.Contains(head, []byte("%PDF-")) ||
		archive.IsCompressed("", head) || dovecot.IsLZ4(head) || dovecot.IsEncrypted(head)
}
