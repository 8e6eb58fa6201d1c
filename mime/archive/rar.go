package archive

import (
	"bytes"
	"errors"
	"io"
	"time"

	"github.com/nwaples/rardecode/v2"

	"pdfverdict/mime/container"
)

// RARMagic starts a RAR archive of version 1.5 or later.
const RARMagic = "Rar!\x1a\x07"

const (
	// maxRARDictionary is twice what WinRAR uses by default.
	maxRARDictionary = 64 << 20
	rarKeyTime       = 12 * time.Millisecond
)

// startsRAR looks for the first block of version 4 or 5 after the magic number.
func startsRAR(data []byte) bool {
	if len(data) < 16 {
		return false
	}
	isFirstBlock := func(kind byte) bool { return kind == 1 || kind == 4 }
	return data[6] == 0 && data[9] == 's' || data[6] == 1 && data[7] == 0 && (isFirstBlock(data[13]) || data[12] >= 0x80 && isFirstBlock(data[14]))
}

// RAR lists a RAR archive.
func (o *Opener) RAR(data []byte) container.Members {
	return func(yield func(container.Member, error) bool) {
		z := rarReader{data: data, unlock: o.Unlock}
		list, err := z.readHeader()
		for ; err == nil; err = list.next() {
			h, index := list.header, list.index
			if !h.Solid {
				z.runStart = index
			}
			m := container.Member{Name: h.Name, Size: sizeOf(uint64(max(h.UnPackedSize, 0)))}
			m.Dictionary = min(m.Size, maxRARDictionary)
			m.Open = func() (io.Reader, error) { return z.open(index, h.Encrypted) }
			if !h.IsDir && (m.Size > 0 || h.UnKnownSize) && !yield(m, nil) {
				return
			}
		}
		if !errors.Is(err, io.EOF) {
			yield(container.Member{}, translateRAR(err))
		}
	}
}

func translateRAR(err error) error {
	switch {
	case errors.Is(err, rardecode.ErrDictionaryTooLarge):
		return container.ErrTooLarge
	case errors.Is(err, rardecode.ErrMultiVolume):
		return container.ErrElsewhere
	case errors.Is(err, rardecode.ErrBadPassword):
		return container.ErrLocked
	case errors.Is(err, io.ErrUnexpectedEOF), errors.Is(err, rardecode.ErrShortFile), errors.Is(err, rardecode.ErrDecoderOutOfData):
		// The headers of the members that would follow are the list.
		return container.ErrNoList
	}
	return err
}

// rarCursor is a place in the list of members.
type rarCursor struct {
	*rardecode.Reader
	header *rardecode.FileHeader
	index  int
	err    error // the library cannot go on after one
}

// newRARCursor returns a cursor at the first member.
func newRARCursor(data []byte, password string) *rarCursor {
	options := []rardecode.Option{rardecode.MaxDictionarySize(maxRARDictionary)}
	if password != "" {
		options = append(options, rardecode.Password(password))
	}
	c := &rarCursor{index: -1}
	c.Reader, c.err = rardecode.NewReader(bytes.NewReader(data), options...)
	_ = c.next() // kept in c.err
	return c
}

func (c *rarCursor) next() error {
	if c.err == nil {
		c.header, c.err = c.Next()
		c.index++
	}
	return c.err
}

// seek moves on to a member, unpacking those of its solid run on the way.
func (c *rarCursor) seek(index, runStart int) error {
	for c.err == nil && c.index < index {
		if c.index >= runStart {
			_, c.err = io.Copy(io.Discard, io.LimitReader(c.Reader, c.header.UnPackedSize))
		}
		_ = c.next() // kept in c.err
	}
	return c.err
}

// rarReader reads members with a cursor that trails the one that lists them.
type rarReader struct {
	data     []byte
	unlock   container.Unlock
	password string
	cursor   *rarCursor
	runStart int
}

func (z *rarReader) readHeader() (*rarCursor, error) {
	list := newRARCursor(z.data, "")
	if !errors.Is(list.err, rardecode.ErrArchiveEncrypted) {
		return list, list.err
	}
	err := z.unlock(container.Lock{Cost: fixedCost(rarKeyTime), Opens: func(password string) bool {
		z.password, list = password, newRARCursor(z.data, password)
		return list.err == nil
	}})
	return list, err
}

func (z *rarReader) open(index int, encrypted bool) (io.Reader, error) {
	if encrypted && z.password == "" {
		if err := z.unlock(container.Lock{Cost: fixedCost(rarKeyTime), Opens: func(password string) bool { return z.try(password, index) }}); err != nil {
			return nil, err
		}
	}
	if z.cursor == nil {
		z.cursor = newRARCursor(z.data, z.password)
	}
	return translatedReader{z.cursor.Reader, translateRAR}, translateRAR(z.cursor.seek(index, z.runStart))
}

func (z *rarReader) try(password string, index int) bool {
	c := newRARCursor(z.data, password)
	if c.seek(index, z.runStart) != nil || !passwordFits(c.Reader, len(z.data)) {
		return false
	}
	z.password, z.cursor = password, nil
	return true
}
