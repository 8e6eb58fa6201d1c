package archive

import (
	"bytes"
	"errors"
	"math/bits"
	"slices"

	"pdfverdict/mime/container"
)

// The tags of a 7z header.
const (
	tagEnd           = 0x00
	tagHeader        = 0x01
	tagStreams       = 0x04
	tagFiles         = 0x05
	tagPackInfo      = 0x06
	tagUnpackInfo    = 0x07
	tagSubStreams    = 0x08
	tagSizes         = 0x09
	tagChecksums     = 0x0a
	tagFolders       = 0x0b
	tagUnpackedSizes = 0x0c
	tagMemberCounts  = 0x0d
	tagPackedHeader  = 0x17
)

var errBadHeader = errors.New("has a damaged list of members")

// sevenZipHeader goes through a header before the library does, which would
// allocate whatever a false count asks for. After the first fault it reads zeros.
type sevenZipHeader struct {
	rest []byte
	err  error

	folders []sevenZipFolder
	// recipe says how the password becomes the key, if any folder is locked.
	recipe *keyRecipe
	// unsupported says that some folder has a method that we lack.
	unsupported bool
}

// sevenZipFolder is a chain of coders that gives one stream.
type sevenZipFolder struct {
	coders     []sevenZipCoder
	locked     bool
	size       int64
	dictionary int64
}

type sevenZipCoder struct{ id, properties []byte }

// checkPlain reads a header that lists members.
func (h *sevenZipHeader) checkPlain() {
	h.expect(tagHeader)
	if h.accept(tagStreams) {
		h.streams()
	}
	if h.accept(tagFiles) {
		h.count(min(maxMembers, 8*len(h.rest)))
	} else {
		h.expect(tagEnd)
	}
}

func (h *sevenZipHeader) streams() {
	if h.accept(tagPackInfo) {
		h.number() // the position
		packed := h.count(maxMembers)
		h.expect(tagSizes)
		h.skipNumbers(packed)
		h.skipChecksums(packed)
		h.expect(tagEnd)
	}
	if h.accept(tagUnpackInfo) {
		h.unpackInfo()
	}
	if h.accept(tagSubStreams) {
		h.subStreams()
	}
	h.expect(tagEnd)
}

func (h *sevenZipHeader) unpackInfo() {
	h.expect(tagFolders)
	count := h.count(maxMembers)
	h.expect(0) // the folders are here, and not in a stream
	for ; count > 0 && h.err == nil; count-- {
		h.folders = append(h.folders, h.folder())
	}
	h.expect(tagUnpackedSizes)
	for i := range h.folders {
		f := &h.folders[i]
		for _, c := range f.coders {
			f.size = sizeOf(h.number())
			f.dictionary += c.dictionary(f.size)
		}
	}
	h.skipChecksums(len(h.folders))
	h.expect(tagEnd)
}

func (h *sevenZipHeader) folder() (f sevenZipFolder) {
	const maxCoders, maxInputs, isComplex, hasProperties = 16, 4, 0x10, 0x20
	inputs := 0
	for range h.count(maxCoders) {
		flags := h.byte()
		c := sevenZipCoder{id: h.bytes(int(flags & 0x0f))}
		if inputs++; flags&isComplex != 0 {
			inputs += h.count(maxInputs) - 1
			h.expect(1) // output
		}
		if flags&hasProperties != 0 {
			c.properties = h.bytes(h.count(len(h.rest)))
		}
		if string(c.id) == aesCoder {
			f.locked = true
			h.noteRecipe(c.properties)
		}
		h.unsupported = h.unsupported || !slices.Contains(supportedCoders, string(c.id))
		f.coders = append(f.coders, c)
	}
	bonds := len(f.coders) - 1
	h.skipNumbers(2 * bonds)
	if inputs-bonds > 1 {
		h.skipNumbers(inputs - bonds)
	}
	return f
}

// noteRecipe takes only one for the archive, as 7-Zip writes it.
func (h *sevenZipHeader) noteRecipe(properties []byte) {
	recipe, _, ok := parseAESProperties(properties)
	if !ok || h.recipe != nil && *h.recipe != recipe {
		h.fail(container.ErrMethod)
	}
	h.recipe = &recipe
}

func (h *sevenZipHeader) subStreams() {
	members, sizes := len(h.folders), 0
	if h.accept(tagMemberCounts) {
		members = 0
		for range h.folders {
			count := h.count(maxMembers - members)
			members, sizes = members+count, sizes+max(count-1, 0)
		}
	}
	if h.accept(tagSizes) {
		h.skipNumbers(sizes)
	}
	h.skipChecksums(members)
	h.expect(tagEnd)
}

func (h *sevenZipHeader) skipChecksums(count int) {
	if !h.accept(tagChecksums) {
		return
	}
	if allHaveOne := h.byte() != 0; !allHaveOne {
		mask := h.bytes((count + 7) / 8)
		count = 0
		for _, b := range mask {
			count += bits.OnesCount8(b)
		}
	}
	h.bytes(4 * count)
}

func (h *sevenZipHeader) skipNumbers(count int) {
	for ; count > 0 && h.err == nil; count-- {
		h.number()
	}
}

func (h *sevenZipHeader) count(most int) int {
	n := h.number()
	if n > uint64(most) {
		h.fail(container.ErrTooLarge)
		return 0
	}
	return int(n)
}

// number reads 7z's form, in which the first byte's leading ones count those that follow.
func (h *sevenZipHeader) number() (n uint64) {
	first := h.byte()
	extra := bits.LeadingZeros8(^first)
	for i, b := range h.bytes(extra) {
		n |= uint64(b) << (8 * i)
	}
	return n | uint64(first&(0x7f>>extra))<<(8*extra)
}

func (h *sevenZipHeader) accept(tag byte) (found bool) {
	h.rest, found = bytes.CutPrefix(h.rest, []byte{tag})
	return found
}

func (h *sevenZipHeader) expect(tag byte) {
	if !h.accept(tag) {
		h.fail(errBadHeader)
	}
}

func (h *sevenZipHeader) byte() byte {
	if b := h.bytes(1); len(b) > 0 {
		return b[0]
	}
	return 0
}

func (h *sevenZipHeader) bytes(n int) (taken []byte) {
	if n > len(h.rest) {
		h.fail(errBadHeader)
		return nil
	}
	taken, h.rest = h.rest[:n], h.rest[n:]
	return taken
}

func (h *sevenZipHeader) fail(err error) {
	if h.rest = nil; h.err == nil {
		h.err = err
	}
}
