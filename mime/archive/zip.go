package archive

import (
	"archive/zip"
	"bytes"
	"compress/bzip2"
	"errors"
	"io"
	"strings"

	"github.com/klauspost/compress/flate"

	"pdfverdict/mime/container"
)

const (
	zipLocal      = "PK\x03\x04"
	zipCentral    = "PK\x01\x02"
	zipEnd        = "PK\x05\x06"
	zipDescriptor = "PK\x07\x08"

	flagEncrypted  = 1 << 0
	flagDescriptor = 1 << 3

	methodBzip2 = 12
	methodLZMA  = 14
	methodZstd  = 93
	methodXZ    = 95
	methodAES   = 99

	// maxZipEntries keeps the directory, which is read whole, near 60 MB.
	maxZipEntries = 200_000
)

var errElsewhere = errors.New("is listed, but its data is missing or in another volume")

// IsZip reports whether head starts a zip archive, or its first volume.
func IsZip(head []byte) bool {
	head = bytes.TrimPrefix(bytes.TrimPrefix(head, []byte(zipDescriptor)), []byte("PK00"))
	return bytes.HasPrefix(head, []byte(zipLocal))
}

// HasZipEnd reports whether data ends as a zip archive does, whatever it
// starts with.
func HasZipEnd(data []byte) bool {
	const maxEnd = 22 + 1<<16
	return bytes.Contains(data[max(0, len(data)-maxEnd):], []byte(zipEnd)) && bytes.Contains(data, []byte(zipLocal))
}

// zipEntry is a member as the directory or its own header describes it.
type zipEntry struct {
	name          string
	flags, method uint16
	time          uint16
	crc           uint32 // 0 if not known
	size          int64  // 0 if not known
	extra         []byte
	packed        []byte
	cut           bool // packed is not all of it
}

// Zip lists a zip archive. Some programs go by its directory and others by the
// headers before each member, so it lists what either would extract.
func Zip(data []byte, unlock container.Unlock) container.Members {
	return func(yield func(container.Member, error) bool) {
		if len(data) > maxZipEntries*zipLocalSize && bytes.Count(data, []byte(zipCentral)) > maxZipEntries {
			yield(container.Member{}, container.ErrTooLarge)
			return
		}
		z := zipReader{lock: lock{unlock: unlock, rounds: 8}}
		dir, damage := readDirectory(data)
		for _, e := range dir.entries {
			if !e.isFolder() && !yield(z.member(e), nil) {
				return
			}
		}
		seen := map[string]bool{}
		for e := range unlistedEntries(data, dir.spans) {
			seen[e.name] = true
			if !e.isFolder() && !yield(z.member(e), nil) {
				return
			}
		}
		for _, name := range dir.missing {
			if !seen[name] && !yield(container.Member{Name: name, Open: func() (io.Reader, error) { return nil, errElsewhere }}, nil) {
				return
			}
		}
		if damage != nil {
			yield(container.Member{}, damage)
		}
	}
}

func (e zipEntry) isFolder() bool { return strings.HasSuffix(e.name, "/") && e.size == 0 }

type zipDirectory struct {
	entries []zipEntry
	spans   map[int]int // from the start of each member's data to its length
	missing []string
}

func readDirectory(data []byte) (zipDirectory, error) {
	dir := zipDirectory{spans: map[int]int{}}
	r, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) {
		return dir, err
	}
	for _, f := range r.File {
		start, err := f.DataOffset()
		if err != nil || start < 0 || start > int64(len(data)) {
			dir.missing = append(dir.missing, f.Name)
			continue
		}
		e := zipEntry{
			name: f.Name, flags: f.Flags, method: f.Method, crc: f.CRC32, size: sizeOf(f.UncompressedSize64), extra: f.Extra,
			time: f.ModifiedTime,
		}
		e.take(data[start:], sizeOf(f.CompressedSize64))
		dir.spans[int(start)] = len(e.packed)
		if isLink := f.Mode().Type() != 0 && e.size < maxLinkSize; !isLink {
			dir.entries = append(dir.entries, e)
		}
	}
	return dir, nil
}

// maxLinkSize is less than any PDF. Programs that know no links extract a
// member that is marked as one as a file.
const maxLinkSize = 100

func (e *zipEntry) take(rest []byte, packedSize int64) {
	e.packed, e.cut = rest[:min(packedSize, int64(len(rest)))], packedSize > int64(len(rest))
}

type zipReader struct {
	lock     lock
	inflater io.ReadCloser // reused, as Office files have many small members
}

func (z *zipReader) member(e zipEntry) container.Member {
	if e.flags&flagEncrypted == 0 && (e.method == zip.Store || len(e.packed) == 0) && !e.cut {
		return container.Member{Name: e.name, Data: e.packed}
	}
	m := container.Member{Name: e.name, Size: e.size, Open: func() (io.Reader, error) { return z.open(e) }}
	method := e.method
	if method == methodAES {
		_, method, _ = aesParameters(e.extra)
	}
	if m.Slow = method != zip.Store && method != zip.Deflate; m.Slow {
		m.Detour = min(e.size, maxDictionary) / clearFactor
	}
	return m
}

func (z *zipReader) open(e zipEntry) (io.Reader, error) {
	if e.flags&flagEncrypted == 0 {
		return z.unpack(e, bytes.NewReader(e.packed))
	}
	var right string
	err := z.lock.open(func(password string) bool {
		right = password
		r, err := z.decrypt(e, password)
		return errors.Is(err, container.ErrMethod) || err == nil && readsWell(r, len(e.packed))
	})
	if err != nil {
		return nil, err
	}
	return z.decrypt(e, right)
}

func (z *zipReader) decrypt(e zipEntry, password string) (io.Reader, error) {
	decrypter := zipCryptoReader
	if e.method == methodAES {
		decrypter = aesReader
	}
	plain, err := decrypter(&e, password)
	if err != nil {
		return nil, err
	}
	return z.unpack(e, plain)
}

func (z *zipReader) unpack(e zipEntry, packed io.Reader) (io.Reader, error) {
	r, err := z.decompressor(e, packed)
	if err != nil || e.crc == 0 && !e.cut {
		return r, err
	}
	return &checkedReader{Reader: r, want: e.crc}, nil
}

func (z *zipReader) decompressor(e zipEntry, packed io.Reader) (io.Reader, error) {
	switch e.method {
	case zip.Store:
		return packed, nil
	case zip.Deflate:
		if resetter, ok := z.inflater.(flate.Resetter); ok {
			return z.inflater, resetter.Reset(packed, nil)
		}
		z.inflater = flate.NewReader(packed)
		return z.inflater, nil
	case methodBzip2:
		return bzip2.NewReader(packed), nil
	case methodLZMA:
		var header [4 + lzmaPropertiesSize]byte
		if _, err := io.ReadFull(packed, header[:]); err != nil {
			return nil, io.ErrUnexpectedEOF
		}
		return lzmaReader(header[4:], uint64(e.size), packed)
	case methodZstd:
		return zstdReader(packed)
	case methodXZ:
		return xzReader(packed)
	}
	return nil, container.ErrMethod
}
