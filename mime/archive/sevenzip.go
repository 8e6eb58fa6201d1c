package archive

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io"
	"slices"
	"time"

	"github.com/bodgit/sevenzip"
	"go4.org/readerutil"

	"pdfverdict/mime/container"
)

// SevenZipMagic starts a 7z archive.
const SevenZipMagic = "7z\xbc\xaf\x27\x1c"

const (
	sevenZipStartSize = 32
	maxSevenZipHeader = 32 << 20
)

func startsSevenZip(data []byte) bool {
	return len(data) >= sevenZipStartSize && crc32.ChecksumIEEE(data[12:sevenZipStartSize]) == binary.LittleEndian.Uint32(data[8:])
}

// SevenZip lists a 7z archive.
func (o *Opener) SevenZip(data []byte) container.Members {
	return func(yield func(container.Member, error) bool) {
		z := sevenZipReader{opener: o, stream: -1}
		if err := z.readHeader(data); err != nil {
			yield(container.Member{}, err)
			return
		}
		for i, f := range z.files {
			if f.UncompressedSize == 0 || f.Stream >= len(z.folders) {
				continue
			}
			m := container.Member{Name: f.Name, Size: sizeOf(f.UncompressedSize), Dictionary: z.folders[f.Stream].dictionary}
			if f.Stream != z.stream {
				z.stream, z.first, z.current, z.started, m.Setup = f.Stream, i, nil, false, m.Dictionary/clearFactor
			}
			m.Open = func() (io.Reader, error) { return z.open(i) }
			if !yield(m, nil) {
				return
			}
		}
	}
}

// sevenZipReader goes through the streams of an archive in order. A solid
// stream holds many members, and is unpacked at most once.
type sevenZipReader struct {
	opener *Opener
	packed []byte
	header []byte // not packed, and checked
	sevenZipHeader
	files []*sevenzip.File

	stream  int
	first   int // the stream's first member
	started bool
	failure error
	current io.Closer
}

func (z *sevenZipReader) readHeader(data []byte) error {
	if len(data) < sevenZipStartSize {
		return container.ErrNoList
	}
	offset, size := sizeOf(binary.LittleEndian.Uint64(data[12:])), sizeOf(binary.LittleEndian.Uint64(data[20:]))
	rest := data[sevenZipStartSize:]
	switch {
	case !startsSevenZip(data):
		return errBadHeader
	case offset+size > int64(len(rest)):
		return container.ErrNoList
	case size == 0:
		return nil
	}
	z.packed, z.header = rest[:offset], rest[offset:][:size]
	if streams, ok := bytes.CutPrefix(z.header, []byte{tagPackedHeader}); ok {
		if err := z.unpackHeader(streams); err != nil {
			return err
		}
	}
	z.sevenZipHeader = sevenZipHeader{rest: z.header}
	if z.checkPlain(); z.err != nil {
		return z.err
	}
	return z.list("")
}

// unpackHeader has the library unpack the header as if it were the only member.
func (z *sevenZipReader) unpackHeader(streams []byte) error {
	z.sevenZipHeader = sevenZipHeader{rest: streams}
	if z.streams(); z.err != nil || len(z.rest) > 0 || len(z.folders) != 1 {
		return cmp.Or(z.err, errBadHeader)
	}
	if max(z.folders[0].size, z.folders[0].dictionary) > maxSevenZipHeader {
		return container.ErrTooLarge
	}
	z.header = slices.Concat([]byte{tagHeader, tagStreams}, streams, []byte{tagFiles, 1, tagEnd, tagEnd})
	var plain []byte
	unpack := func(r io.Reader) bool {
		var err error
		plain, err = io.ReadAll(r)
		return bytes.HasPrefix(plain, []byte{tagHeader, tagStreams}) && (err == nil || errors.Is(err, errChecksum) && isSevenZipHeader(plain))
	}
	if z.recipe != nil {
		if err := z.unlock(0, unpack); err != nil {
			return err
		}
	} else if !z.try("", unpack) && !bytes.HasPrefix(plain, []byte{tagHeader, tagFiles}) {
		return errBadHeader
	}
	z.header = plain
	return nil
}

func isSevenZipHeader(plain []byte) bool {
	h := sevenZipHeader{rest: plain}
	h.checkPlain()
	return h.err == nil
}

// list gives the library the archive with the header that was checked.
func (z *sevenZipReader) list(key string) error {
	le := binary.LittleEndian
	place := le.AppendUint32(le.AppendUint64(le.AppendUint64(nil, uint64(len(z.packed))), uint64(len(z.header))), crc32.ChecksumIEEE(z.header))
	start := append(le.AppendUint32([]byte(SevenZipMagic+"\x00\x04"), crc32.ChecksumIEEE(place)), place...)
	source := readerutil.NewMultiReaderAt(bytes.NewReader(start), bytes.NewReader(z.packed), bytes.NewReader(z.header))
	r, err := sevenzip.NewReaderWithPassword(source, source.Size(), key)
	if err != nil {
		return errBadHeader
	}
	z.files = r.File
	return nil
}

// unlock finds the key with which a stream's first member passes the trial.
func (z *sevenZipReader) unlock(stream int, trial func(io.Reader) bool) error {
	// Each trial parses the header and clears the dictionary, which take these times for each byte.
	setup := time.Duration(50*len(z.header)) + time.Duration(z.folders[stream].dictionary/8) + 100*time.Microsecond
	err := z.opener.Unlock(container.Lock{
		Cost:  func(password string) time.Duration { return setup + z.opener.keyCost(*z.recipe, password) },
		Opens: func(password string) bool { return z.try(z.opener.key(*z.recipe, password), trial) },
	})
	if err != nil && z.unsupported {
		return container.ErrMethod
	}
	return err
}

func (z *sevenZipReader) try(key string, trial func(io.Reader) bool) bool {
	if z.list(key) != nil {
		return false
	}
	r, _, err := openChecked(z.files[z.first])
	return err == nil && trial(r)
}

func (z *sevenZipReader) open(index int) (io.Reader, error) {
	if !z.started {
		if z.started, z.failure = true, nil; z.folders[z.stream].locked && !z.keyFits() {
			z.failure = z.unlock(z.stream, func(r io.Reader) bool { return passwordFits(r, len(z.packed)) })
		}
	}
	if z.failure != nil {
		return nil, z.failure
	}
	if z.current != nil {
		// Closing hands the decoder on to the next member. The last of a
		// stream stays open, or the library would keep its dictionary.
		_ = z.current.Close()
	}
	var r io.Reader
	if r, z.current, z.failure = openChecked(z.files[index]); z.failure != nil && z.unsupported {
		z.failure = container.ErrMethod
	}
	return failingIfCut(r), z.failure
}

// keyFits tries the key of the last stream, which spares parsing the header again.
func (z *sevenZipReader) keyFits() bool {
	r, _, err := openChecked(z.files[z.first])
	return err == nil && passwordFits(r, len(z.packed))
}

func openChecked(f *sevenzip.File) (io.Reader, io.Closer, error) {
	r, err := f.Open()
	if errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.EOF) {
		err = errEndsEarly
	}
	if err != nil || f.CRC32 == 0 {
		return r, r, err
	}
	return &checkedReader{Reader: r, want: f.CRC32}, r, nil
}
