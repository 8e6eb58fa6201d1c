package archive

import (
	"bytes"
	"encoding/binary"
	"errors"
	"strings"
	"unicode/utf16"

	"pdfverdict/mime/container"
)

const (
	isoSector      = 2048
	isoDescriptors = 16 * isoSector
	isoRecordSize  = 33 // without the name
)

var errUDF = errors.New("is a disk image in UDF, which is not supported")

// IsISO reports whether head, which must be longer than 32 KiB, starts the
// image of a CD or DVD.
func IsISO(head []byte) bool {
	kind := descriptorKind(head, isoDescriptors)
	return kind == "CD001" || kind == "BEA01"
}

func descriptorKind(data []byte, at int) string {
	if at+isoSector > len(data) {
		return ""
	}
	return string(data[at+1 : at+6])
}

// ISO lists the files in each directory tree of an ISO 9660 image. Systems
// choose among the trees, and prefer a UDF one, which we cannot read.
func ISO(data []byte) container.Members {
	return func(yield func(container.Member, error) bool) {
		const primary, joliet, rootRecord = 1, 2, 156
		image := isoImage{data: data, yield: yield, seen: map[[2]int64]bool{}, left: len(data)}
		at := isoDescriptors
		for descriptorKind(data, at) == "CD001" {
			at += isoSector
		}
		// Joliet's tree has the long names, and its descriptor comes later.
		for d := at - isoSector; d >= isoDescriptors; d -= isoSector {
			if image.wideNames = data[d] == joliet; data[d] == primary || data[d] == joliet {
				if !image.list(data[d+rootRecord:][:isoRecordSize+1], 0) {
					return
				}
			}
		}
		if descriptorKind(data, at) == "BEA01" {
			yield(container.Member{}, errUDF)
		}
	}
}

type isoImage struct {
	data      []byte
	yield     func(container.Member, error) bool
	wideNames bool
	seen      map[[2]int64]bool // by start and size
	left      int               // of directories to read, since they can overlap
}

// list yields the file, or the files below the directory, that a record describes.
func (image *isoImage) list(record []byte, depth int) (more bool) {
	const isDirectory, isContinued, maxDepth = 0x02, 0x80, 256
	start := (int64(binary.LittleEndian.Uint32(record[2:])) + int64(record[1])) * isoSector
	size := int64(binary.LittleEndian.Uint32(record[10:]))
	if size == 0 || image.seen[[2]int64{start, size}] {
		return true
	}
	image.seen[[2]int64{start, size}] = true
	end := int64(len(image.data))
	content := image.data[min(start, end):min(start+size, end)]
	if isInterleaved := record[26] != 0; isInterleaved || record[25]&isContinued != 0 || isZisofs(content) {
		image.yield(container.Member{}, container.ErrMethod)
		return false
	}
	if record[25]&isDirectory == 0 {
		return image.yield(container.Member{Name: image.name(record), Data: content}, nil)
	}
	if image.left -= len(content); image.left < 0 || depth > maxDepth {
		image.yield(container.Member{}, container.ErrTooLarge)
		return false
	}
	// Zeros pad each sector of records.
	for content = bytes.TrimLeft(content, "\x00"); len(content) > isoRecordSize; content = bytes.TrimLeft(content, "\x00") {
		length := min(max(int(content[0]), isoRecordSize+1), len(content))
		if !image.list(content[:length], depth+1) {
			return false
		}
		content = content[length:]
	}
	return true
}

// isZisofs recognises a file that Linux unpacks as it reads the image.
func isZisofs(content []byte) bool {
	return bytes.HasPrefix(content, []byte("\x37\xe4\x53\x96\xc9\xdb\xd6\x07"))
}

func (image *isoImage) name(record []byte) string {
	raw := record[isoRecordSize:min(isoRecordSize+int(record[isoRecordSize-1]), len(record))]
	name := string(raw)
	if image.wideNames {
		units := make([]uint16, len(raw)/2)
		_, _ = binary.Decode(raw, binary.BigEndian, units) // raw is long enough
		name = string(utf16.Decode(units))
	}
	return strings.TrimSuffix(name, ";1")
}
