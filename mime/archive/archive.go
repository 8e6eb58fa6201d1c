// Package archive lists the members of zip, 7z, RAR and tar archives and of
// compressed files. Each format has a file, with a function that recognises it
// and one that returns its [container.Members]. Nothing is unpacked until a
// member is opened.
package archive

import (
	"errors"
	"hash/crc32"
	"io"

	"pdfverdict/mime/container"
)

// maxDictionary bounds the window of a decompressor. It is what the strongest
// common presets of 7-Zip, xz and WinRAR use.
const maxDictionary = 64 << 20

var errChecksum = errors.New("the checksum is wrong")

// checkedReader fails at the end of a member whose checksum is wrong.
type checkedReader struct {
	io.Reader
	want, sum uint32
}

func (r *checkedReader) Read(p []byte) (int, error) {
	n, err := r.Reader.Read(p)
	r.sum = crc32.Update(r.sum, crc32.IEEETable, p[:n])
	if errors.Is(err, io.EOF) && r.sum != r.want {
		err = errChecksum
	}
	return n, err
}

// countingReader keeps the position in a solid stream.
type countingReader struct {
	io.Reader
	position *int64
}

func (r countingReader) Read(p []byte) (int, error) {
	n, err := r.Reader.Read(p)
	*r.position += int64(n)
	return n, err
}

// readsWell reports whether r was opened with the right password. A wrong one
// soon derails a decompressor, but shows in a stored member only by the
// checksum, so the trial goes as far as a member of packedSize bytes can.
func readsWell(r io.Reader, packedSize int) bool {
	_, err := io.Copy(io.Discard, io.LimitReader(r, int64(max(packedSize, 1<<20))+1))
	return err == nil
}

// lock bounds the guessing on one archive, whose members may each have a
// password of their own.
type lock struct {
	unlock container.Unlock
	rounds int // that may still fail
}

func (l *lock) open(opens func(password string) bool) error {
	if l.rounds > 0 && l.unlock(opens) {
		return nil
	}
	l.rounds--
	return container.ErrLocked
}

// sizeOf converts a stated size, which may be anything.
func sizeOf(stated uint64) int64 { return int64(min(stated, 1<<40)) }
