package mimetest

import (
	"bytes"
	"fmt"
	"slices"
)

// TNEF returns a winmail.dat with each file in an attribute of its own.
func TNEF(files ...File) []byte {
	return tnefWith(files, func(f File) []byte {
		return slices.Concat(tnefAttribute(0x00018010, []byte(f.Name+"\x00")), tnefAttribute(0x0006800f, f.Data))
	})
}

// MAPITNEF returns a winmail.dat with each file among MAPI properties.
func MAPITNEF(files ...File) []byte {
	variable := func(tag int, value []byte) []byte {
		return slices.Concat(le32(tag), le32(1), le32(len(value)), padded(value, 4))
	}
	return tnefWith(files, func(f File) []byte {
		named := slices.Concat(le32(0x80000003), make([]byte, 16), le32(1), le32(6), padded(utf16LE("id\x00"), 4), le32(7))
		return tnefAttribute(0x00069005, slices.Concat(le32(3), named, variable(0x37010102, f.Data), variable(0x3707001f, utf16LE(f.Name+"\x00"))))
	})
}

func tnefWith(files []File, attributes func(File) []byte) []byte {
	out := []byte("\x78\x9f\x3e\x22\x01\x00")
	for _, f := range files {
		out = slices.Concat(out, tnefAttribute(0x00069002, make([]byte, 14)), attributes(f))
	}
	return out
}

func tnefAttribute(id int, value []byte) []byte {
	sum := 0
	for _, c := range value {
		sum += int(c)
	}
	return slices.Concat([]byte{2}, le32(id), le32(len(value)), value, le32(sum)[:2])
}

// MSG returns an Outlook .msg file with a body and attachments.
func MSG(body string, files ...File) []byte {
	var c compoundFile
	c.entries = make([][]byte, 1) // the root comes first, and is known last
	child := c.add("__substg1.0_1000001F", stream, noEntry, noEntry, utf16LE(body))
	for i, f := range slices.Backward(files) {
		name := c.add("__substg1.0_3707001F", stream, noEntry, noEntry, utf16LE(f.Name))
		data := c.add("__substg1.0_37010102", stream, name, noEntry, f.Data)
		child = c.add(fmt.Sprintf("__attach_version1.0_#%08X", i), storage, child, data, nil)
	}
	return c.bytes(child)
}

const (
	storage, stream, root = 1, 2, 5

	noEntry, endOfChain        = -1, -2
	sectorSize, miniSectorSize = 512, 64
	miniCutoff                 = 4096
)

// sectors is data in chains of sectors, with the table of their links.
type sectors struct{ data, table []byte }

func (s *sectors) add(data []byte, size int) (first int) {
	if len(data) == 0 {
		return endOfChain
	}
	first = len(s.data) / size
	s.data = append(s.data, padded(data, size)...)
	for next := first + 1; next < len(s.data)/size; next++ {
		s.table = append(s.table, le32(next)...)
	}
	s.table = append(s.table, le32(endOfChain)...)
	return first
}

// compoundFile builds a compound file of up to 7 MB.
type compoundFile struct {
	large, mini sectors
	entries     [][]byte
}

func (c *compoundFile) add(name string, kind byte, sibling, child int, data []byte) (id int) {
	var first int
	if len(data) < miniCutoff && kind != root {
		first = c.mini.add(data, miniSectorSize)
	} else {
		first = c.large.add(data, sectorSize)
	}
	wide := utf16LE(name + "\x00")
	c.entries = append(c.entries, slices.Concat(padded(wide, 64), []byte{byte(len(wide)), 0, kind, 1},
		le32(noEntry), le32(sibling), le32(child), make([]byte, 36), le32(first), le64(len(data))))
	return len(c.entries) - 1
}

func (c *compoundFile) bytes(child int) []byte {
	last := c.add("Root Entry", root, noEntry, child, c.mini.data)
	c.entries[0] = c.entries[last]
	directory := c.large.add(slices.Concat(c.entries[:last]...), sectorSize)
	miniTable := c.large.add(c.mini.table, sectorSize)
	table := padded(c.large.table, sectorSize)
	places := bytes.Repeat(le32(noEntry), 109)
	for i := range len(table) / sectorSize {
		copy(places[4*i:], le32(len(c.large.data)/sectorSize+i))
	}
	return slices.Concat([]byte("\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"), make([]byte, 16), []byte("\x3e\x00\x03\x00\xfe\xff\x09\x00\x06\x00"), make([]byte, 10),
		le32(len(table)/sectorSize), le32(directory), le32(0), le32(miniCutoff), le32(miniTable), le32((len(c.mini.table)+sectorSize-1)/sectorSize),
		le32(endOfChain), le32(0), places, c.large.data, table)
}
