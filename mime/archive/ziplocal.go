package archive

import (
	"bytes"
	"encoding/binary"
	"iter"
	"math"
	"slices"
)

const zipLocalSize = 30

// unlistedEntries yields the members that have a header of their own but are
// not listed as it describes them: all of them, if the directory is lost.
func unlistedEntries(data []byte, listed map[int]*zipEntry) iter.Seq[*zipEntry] {
	return func(yield func(*zipEntry) bool) {
		hasDescriptors := true // one search in vain is enough, or time is quadratic
		for next := 0; ; {
			at := bytes.Index(data[next:], []byte(zipLocal))
			if at < 0 {
				return
			}
			at += next
			e, packedSize, headerSize := parseLocalHeader(data[at:])
			start := at + headerSize
			if headerSize == 0 {
				next = at + len(zipLocal)
				continue
			}
			if other := listed[start]; other != nil && other.agrees(e, packedSize) {
				next = start + len(other.packed)
				continue
			}
			sized := packedSize > 0 || e.flags&flagDescriptor == 0
			if !sized && hasDescriptors {
				packedSize, sized = e.findDescriptor(data[start:])
				hasDescriptors = sized
			}
			if sized {
				e.take(data[start:], packedSize)
				next = start + len(e.packed)
			} else {
				e.rest, e.packed, next = data[start:], data[start:], start
			}
			if !yield(&e) {
				return
			}
		}
	}
}

// agrees reports whether a member's own header leads to the same bytes.
func (e *zipEntry) agrees(own zipEntry, packedSize int64) bool {
	return e.method == own.method && (e.flags^own.flags)&flagEncrypted == 0 &&
		(packedSize <= int64(len(e.packed)) || own.flags&flagDescriptor != 0)
}

// parseLocalHeader returns a headerSize of 0 for bytes that only happen to
// start like a header.
func parseLocalHeader(h []byte) (e zipEntry, packedSize int64, headerSize int) {
	if len(h) < zipLocalSize {
		return e, 0, 0
	}
	le := binary.LittleEndian
	nameEnd := zipLocalSize + int(le.Uint16(h[26:]))
	headerSize = nameEnd + int(le.Uint16(h[28:]))
	const maxName = 4096
	if nameEnd == zipLocalSize || nameEnd > maxName || headerSize > len(h) || le.Uint16(h[8:]) > methodAES {
		return e, 0, 0
	}
	// Programs that read zip archives have the magic number in their code.
	if slices.ContainsFunc(h[zipLocalSize:nameEnd], func(c byte) bool { return c < '\t' }) {
		return e, 0, 0
	}
	e = zipEntry{
		flags: le.Uint16(h[6:]), method: le.Uint16(h[8:]), time: le.Uint16(h[10:]), crc: le.Uint32(h[14:]),
		size: int64(le.Uint32(h[22:])), name: string(h[zipLocalSize:nameEnd]), extra: h[nameEnd:headerSize],
	}
	packedSize = int64(le.Uint32(h[18:]))
	const zip64 = 1
	if sizes := extraField(e.extra, zip64); packedSize == math.MaxUint32 && len(sizes) >= 16 {
		e.size, packedSize = sizeOf(le.Uint64(sizes)), sizeOf(le.Uint64(sizes[8:]))
	}
	return e, packedSize, headerSize
}

// findDescriptor finds the end of a member whose sizes follow its data.
func (e *zipEntry) findDescriptor(rest []byte) (packedSize int64, ok bool) {
	for end := 0; ; end += len(zipDescriptor) {
		at := bytes.Index(rest[end:], []byte(zipDescriptor))
		if end += at; at < 0 || len(rest)-end < 16 {
			return 0, false
		}
		if d := rest[end:]; int(binary.LittleEndian.Uint32(d[8:])) == end {
			e.crc, e.size = binary.LittleEndian.Uint32(d[4:]), int64(binary.LittleEndian.Uint32(d[12:]))
			return int64(end), true
		}
	}
}

func extraField(extra []byte, id uint16) []byte {
	for len(extra) >= 4 {
		end := min(len(extra), 4+int(binary.LittleEndian.Uint16(extra[2:])))
		if binary.LittleEndian.Uint16(extra) == id {
			return extra[4:end]
		}
		extra = extra[end:]
	}
	return nil
}

// headersExplain reports whether the members' own headers account for all the
// data before the directory, so that none can hide from a reader who lacks it.
func headersExplain(data []byte) bool {
	const slack = 64 // more than a descriptor, and less than a packed PDF
	end := 0
	for e := range unlistedEntries(data, nil) {
		start := len(data) - len(e.rest)
		if start-len(e.extra)-len(e.name)-zipLocalSize > end+slack {
			return false
		}
		end = max(end, start+len(e.packed))
	}
	tail := data[end:]
	return !bytes.Contains(tail, []byte(zipLocal)) &&
		(len(tail) <= slack+len(zipCentral) || bytes.Contains(tail[:slack+len(zipCentral)], []byte(zipCentral)))
}
