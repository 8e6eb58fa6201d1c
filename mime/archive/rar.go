package archive

import (
	"bytes"
	"errors"
	"io"

	"github.com/nwaples/rardecode/v2"

	"pdfverdict/mime/container"
)

// RARMagic starts a RAR archive of version 1.5 or later.
const RARMagic = "Rar!\x1a\x07"

// RAR lists a RAR archive.
func RAR(data []byte, unlock container.Unlock) container.Members {
	return func(yield func(container.Member, error) bool) {
		z := rarReader{data: data, lock: lock{unlock: unlock, rounds: 2}}
		list, err := z.readHeader()
		var offset int64 // in the solid run
		for err == nil {
			h, index := list.header, list.index
			if !h.Solid {
				z.runStart, z.position, offset = index, 0, 0
			}
			m := container.Member{Name: h.Name, Size: sizeOf(uint64(max(h.UnPackedSize, 0))), Slow: true}
			m.Detour = max(offset-z.position, 0) + firstFill(h)
			m.Open = func() (io.Reader, error) { return z.open(index, offset, h.Encrypted) }
			if !h.IsDir && (m.Size > 0 || h.UnKnownSize) && !yield(m, nil) {
				return
			}
			offset += m.Size
			err = list.next()
		}
		if errors.Is(err, rardecode.ErrDictionaryTooLarge) {
			err = container.ErrTooLarge
		}
		if !errors.Is(err, io.EOF) {
			yield(container.Member{}, err)
		}
	}
}

// firstFill is what the library may unpack before it gives the first byte.
func firstFill(h *rardecode.FileHeader) int64 {
	const negligible, usualWindow = 256 << 10, 32 << 20
	if h.Solid || h.UnPackedSize <= max(h.PackedSize, negligible) {
		return 0
	}
	return min(h.UnPackedSize, usualWindow) / 4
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
	options := []rardecode.Option{rardecode.MaxDictionarySize(maxDictionary)}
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
	lock     lock
	password string
	cursor   *rarCursor
	runStart int
	position int64
}

func (z *rarReader) readHeader() (*rarCursor, error) {
	list := newRARCursor(z.data, "")
	if !errors.Is(list.err, rardecode.ErrArchiveEncrypted) {
		return list, list.err
	}
	err := z.lock.open(func(password string) bool {
		z.password, list = password, newRARCursor(z.data, password)
		return list.err == nil
	})
	return list, err
}

func (z *rarReader) open(index int, offset int64, encrypted bool) (io.Reader, error) {
	if encrypted && z.password == "" {
		if err := z.lock.open(func(password string) bool { return z.try(password, index) }); err != nil {
			return nil, err
		}
	}
	if z.cursor == nil {
		z.cursor = newRARCursor(z.data, z.password)
	}
	z.position = offset
	return countingReader{rarMember{z.cursor}, &z.position}, z.cursor.seek(index, z.runStart)
}

func (z *rarReader) try(password string, index int) bool {
	c := newRARCursor(z.data, password)
	if c.seek(index, z.runStart) != nil || !readsWell(c.Reader, len(z.data)) {
		return false
	}
	z.password, z.cursor = password, nil
	return true
}

// rarMember reports a member that has a password of its own as locked.
type rarMember struct{ io.Reader }

func (m rarMember) Read(p []byte) (int, error) {
	n, err := m.Reader.Read(p)
	if errors.Is(err, rardecode.ErrBadPassword) {
		err = container.ErrLocked
	}
	return n, err
}
