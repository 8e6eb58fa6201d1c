// Package archive lists the members of zip, 7z, RAR and tar archives, of CD
// images and of compressed files. Each format has a file, with a function that
// recognises it and one that returns its [container.Members]. Nothing is
// unpacked until a member is opened. Start with Opener.
package archive

import (
	"bytes"
	"errors"
	"hash/crc32"
	"io"
	"time"

	"pdfverdict/mime/container"
)

const (
	// maxDictionary bounds the window of a decompressor. It is more than the
	// strongest presets of xz, zstd and WinRAR use.
	maxDictionary = 192 << 20
	// maxMembers keeps a list of members, which is read whole, near 60 MB.
	maxMembers = 200_000
)

// Opener opens the archives of one message. It keeps keys and decompressors
// from one archive for the next, so do not use it for another message.
type Opener struct {
	Unlock container.Unlock

	inflater io.ReadCloser // not in use
	idleXZ   xzDecoder
	keys     map[keyRecipe]string
}

var errChecksum = errors.New("has a wrong checksum")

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

// translatedReader replaces the errors of a library's reader.
type translatedReader struct {
	io.Reader
	translate func(error) error
}

func (r translatedReader) Read(p []byte) (int, error) {
	n, err := r.Reader.Read(p)
	if err != nil {
		err = r.translate(err)
	}
	return n, err
}

// passwordFits reports whether r was opened with the right password. A wrong one
// soon derails a decompressor, but shows in a stored member only by the
// checksum, so the trial goes as far as a member of packedSize bytes can.
func passwordFits(r io.Reader, packedSize int) bool {
	head, err := io.ReadAll(io.LimitReader(r, 1024))
	// A wrong password does not produce these by chance, so they count even if the checksum is false.
	if bytes.Contains(head, []byte("%PDF-")) || IsZip(head) || Find(head) == 0 || IsTar(head) || hasCompressorMagic(head) ||
		errors.Is(err, container.ErrMethod) {
		return true
	}
	if err == nil {
		_, err = io.Copy(io.Discard, io.LimitReader(r, int64(max(packedSize, 1<<20))))
	}
	return err == nil
}

// fixedCost is the Cost of a lock on which every password takes as long.
func fixedCost(cost time.Duration) func(string) time.Duration {
	return func(string) time.Duration { return cost }
}

// sizeOf converts a stated size, which may be anything.
func sizeOf(stated uint64) int64 { return int64(min(stated, 1<<40)) }

// Find returns where the first 7z or RAR archive in data starts, or -1. It
// passes over a program's mention of their magic numbers.
func Find(data []byte) int {
	start := index(data, SevenZipMagic, startsSevenZip)
	if rar := index(data, RARMagic, startsRAR); rar >= 0 && (start < 0 || rar < start) {
		return rar
	}
	return start
}

func index(data []byte, magic string, isReal func([]byte) bool) int {
	for start := 0; ; start++ {
		at := bytes.Index(data[start:], []byte(magic))
		if at < 0 {
			return -1
		}
		if start += at; isReal(data[start:]) {
			return start
		}
	}
}
