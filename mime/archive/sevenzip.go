package archive

import (
	"bytes"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io"

	"github.com/bodgit/sevenzip"

	"pdfverdict/mime/container"
)

// SevenZipMagic starts a 7z archive.
const SevenZipMagic = "7z\xbc\xaf\x27\x1c"

// SevenZip lists a 7z archive.
func SevenZip(data []byte, unlock container.Unlock) container.Members {
	return func(yield func(container.Member, error) bool) {
		z := sevenZipReader{source: &refusableSource{data: data}, lock: lock{unlock: unlock, rounds: 2}, stream: -1}
		if err := z.readHeader(); err != nil {
			yield(container.Member{}, err)
			return
		}
		streamSizes := map[int]int64{}
		for _, f := range z.files {
			streamSizes[f.Stream] += sizeOf(f.UncompressedSize)
		}
		var offset int64
		for i, f := range z.files {
			if f.UncompressedSize == 0 {
				continue
			}
			if f.Stream != z.stream {
				z.stream, z.first, z.position, z.current, z.started, offset = f.Stream, i, 0, nil, false, 0
			}
			m := container.Member{Name: f.Name, Size: sizeOf(f.UncompressedSize), Slow: true, Detour: offset - z.position}
			if !z.started {
				m.Detour += min(streamSizes[f.Stream], maxDictionary) / clearFactor
			}
			m.Open = func() (io.Reader, error) { return z.open(i, offset) }
			if !yield(m, nil) {
				return
			}
			offset += m.Size
		}
	}
}

// sevenZipReader goes through the streams of an archive in order. A solid
// stream holds many members, and is unpacked at most once.
type sevenZipReader struct {
	source   *refusableSource
	lock     lock
	files    []*sevenzip.File
	unlocked bool

	stream   int
	first    int // the stream's first member
	started  bool
	failure  error
	position int64
	current  io.Closer
}

func (z *sevenZipReader) readHeader() error {
	if err := checkSevenZipHeader(z.source.data); err != nil {
		return err
	}
	err := z.reopen("")
	if isEncrypted(err) {
		err = z.lock.open(func(password string) bool { return z.reopen(password) == nil })
		z.unlocked = err == nil
	}
	return err
}

// checkSevenZipHeader comes first because the library compares the checksum
// only after it has allocated whatever a damaged header asks for. A header
// that is packed or encrypted gets past this, since the checksum covers only
// the pointer to it; there the caller's memory limit is the bound.
func checkSevenZipHeader(data []byte) error {
	const startSize = 32
	if len(data) < startSize {
		return io.ErrUnexpectedEOF
	}
	offset, size := sizeOf(binary.LittleEndian.Uint64(data[12:])), sizeOf(binary.LittleEndian.Uint64(data[20:]))
	if offset+size > int64(len(data)-startSize) {
		return io.ErrUnexpectedEOF
	}
	if crc32.ChecksumIEEE(data[startSize+offset:][:size]) != binary.LittleEndian.Uint32(data[28:]) {
		return errChecksum
	}
	return nil
}

func (z *sevenZipReader) reopen(password string) error {
	r, err := sevenzip.NewReaderWithPassword(z.source, int64(len(z.source.data)), password)
	if err == nil {
		z.files = r.File
	}
	return err
}

func isEncrypted(err error) bool {
	var failure *sevenzip.ReadError
	return errors.As(err, &failure) && failure.Encrypted
}

func (z *sevenZipReader) open(index int, offset int64) (io.Reader, error) {
	if !z.started {
		z.started, z.failure = true, z.unlockStream()
	}
	if z.failure != nil {
		return nil, z.failure
	}
	if z.current != nil {
		// Closing hands the decoder on to the next member. The last of a
		// stream stays open, or the library would keep its dictionary.
		_ = z.current.Close()
	}
	r, closer, err := openChecked(z.files[index])
	z.current, z.position, z.failure = closer, offset, err
	return countingReader{r, &z.position}, err
}

func openChecked(f *sevenzip.File) (io.Reader, io.Closer, error) {
	r, err := f.Open()
	if err != nil || f.CRC32 == 0 {
		return r, r, err
	}
	return &checkedReader{Reader: r, want: f.CRC32}, r, nil
}

// unlockStream finds the password of the current stream, if it has one.
func (z *sevenZipReader) unlockStream() error {
	if z.unlocked || !z.streamIsEncrypted() {
		return nil
	}
	err := z.lock.open(func(password string) bool {
		if z.reopen(password) != nil {
			return false
		}
		r, _, err := openChecked(z.files[z.first])
		// The library overwrites the stream's IV when it derives a new key, so
		// the header is read once more.
		return err == nil && readsWell(r, len(z.source.data)) && z.reopen(password) == nil
	})
	z.unlocked = err == nil
	return err
}

// streamIsEncrypted provokes a read error, since only in one does the library
// tell. Without that, a stored member would decrypt to noise in silence.
func (z *sevenZipReader) streamIsEncrypted() bool {
	z.source.refusing = true
	defer func() { z.source.refusing = false }()
	r, err := z.files[z.first].Open()
	if err == nil {
		_, err = r.Read(make([]byte, 1))
	}
	return isEncrypted(err)
}

// A refusableSource fails every read while it is refusing.
type refusableSource struct {
	data     []byte
	refusing bool
}

func (s *refusableSource) ReadAt(p []byte, offset int64) (int, error) {
	if s.refusing {
		return 0, io.ErrNoProgress
	}
	return bytes.NewReader(s.data).ReadAt(p, offset)
}
