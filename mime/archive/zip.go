package archive

import (
	"archive/zip"
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"slices"
	"strings"

	"pdfverdict/mime/container"
)

const (
	zipLocal      = "PK\x03\x04"
	zipCentral    = "PK\x01\x02"
	zipEnd        = "PK\x05\x06"
	zipDescriptor = "PK\x07\x08"

	zipEndSize = 22 // without the comment
	maxZipEnd  = zipEndSize + 1<<16

	flagEncrypted  = 1 << 0
	flagDescriptor = 1 << 3

	methodBzip2 = 12
	methodLZMA  = 14
	methodZstd  = 93
	methodXZ    = 95
	methodAES   = 99
)

// IsZip reports whether head starts a zip archive, or its first volume.
func IsZip(head []byte) bool {
	head = bytes.TrimPrefix(bytes.TrimPrefix(head, []byte(zipDescriptor)), []byte("PK00"))
	return bytes.HasPrefix(head, []byte(zipLocal))
}

// HasZipEnd reports whether data ends as a zip archive does, whatever it
// starts with.
func HasZipEnd(data []byte) bool {
	return bytes.Contains(data[max(0, len(data)-maxZipEnd):], []byte(zipEnd)) && bytes.Contains(data, []byte(zipLocal))
}

// IsLastZipVolume reports whether data ends a zip archive that starts in another file.
func IsLastZipVolume(data []byte) bool {
	const inZip64 = 0xffff
	end := finalRecord(data)
	if end == nil {
		return false
	}
	disk := binary.LittleEndian.Uint16(end[len(zipEnd):])
	return disk > 0 && disk != inZip64
}

// finalRecord returns the record that ends a zip archive, if nothing follows it.
func finalRecord(data []byte) []byte {
	tail := data[max(0, len(data)-maxZipEnd):]
	at := bytes.LastIndex(tail, []byte(zipEnd))
	if at < 0 || len(tail)-at < zipEndSize || len(tail)-at != zipEndSize+int(binary.LittleEndian.Uint16(tail[at+zipEndSize-2:])) {
		return nil
	}
	return tail[at:]
}

// HasZipMember reports whether data has the header of a zip archive's member.
func HasZipMember(data []byte) bool {
	const maxVersion = 63
	return index(data, zipLocal, func(h []byte) bool {
		_, _, headerSize := parseLocalHeader(h)
		return headerSize > 0 && h[4] <= maxVersion
	}) >= 0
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
	cut           bool   // packed is not all of it
	rest          []byte // from the start of packed to the end of the archive
}

// Zip lists a zip archive. Some programs go by its directory and others by the
// headers before each member, so it lists what either would extract.
func (o *Opener) Zip(data []byte) container.Members {
	return func(yield func(container.Member, error) bool) {
		if len(data) > maxMembers*zipLocalSize && bytes.Count(data, []byte(zipCentral)) > maxMembers {
			yield(container.Member{}, container.ErrTooLarge)
			return
		}
		z := zipReader{opener: o}
		defer z.giveBack()
		dir, damage := readDirectory(data)
		for _, e := range dir.entries {
			if !e.isFolder() && !yield(z.member(e), nil) {
				return
			}
		}
		seen := map[string]bool{}
		for e := range unlistedEntries(data, dir.byStart) {
			seen[e.name] = true
			if !e.isFolder() && !yield(z.member(e), nil) {
				return
			}
		}
		if damage == nil && slices.ContainsFunc(dir.missing, func(name string) bool { return !seen[name] }) {
			damage = container.ErrElsewhere
		}
		switch {
		case damage == nil, errors.Is(damage, io.ErrUnexpectedEOF):
		case !IsLastZipVolume(data) && headersExplain(data):
			damage = nil
		case finalRecord(data) == nil:
			damage = container.ErrNoList // the directory that we found may be a member's
		}
		if damage != nil {
			yield(container.Member{}, damage)
		}
	}
}

func (e *zipEntry) isFolder() bool {
	return strings.HasSuffix(e.name, "/") && e.size == 0 && len(e.packed) <= 2
}

type zipDirectory struct {
	entries []*zipEntry
	byStart map[int]*zipEntry // by the start of their data
	missing []string
}

var errDirectory = errors.New("has a damaged directory")

func readDirectory(data []byte) (zipDirectory, error) {
	dir := zipDirectory{byStart: map[int]*zipEntry{}}
	r, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) {
		if (IsZip(data) || HasZipMember(data)) && HasZipEnd(data) && bytes.Contains(data, []byte(zipCentral)) && !IsLastZipVolume(data) {
			return dir, errDirectory
		}
		return dir, io.ErrUnexpectedEOF
	}
	for _, f := range r.File {
		start, err := f.DataOffset()
		if err != nil || start < 0 || start > int64(len(data)) {
			dir.missing = append(dir.missing, f.Name)
			continue
		}
		e := &zipEntry{
			name: f.Name, flags: f.Flags, method: f.Method, crc: f.CRC32, size: sizeOf(f.UncompressedSize64), extra: f.Extra,
			time: f.ModifiedTime,
		}
		e.take(data[start:], sizeOf(f.CompressedSize64))
		dir.entries, dir.byStart[int(start)] = append(dir.entries, e), e
	}
	return dir, nil
}

func (e *zipEntry) take(rest []byte, packedSize int64) {
	e.rest, e.packed, e.cut = rest, rest[:min(packedSize, int64(len(rest)))], packedSize > int64(len(rest))
}
