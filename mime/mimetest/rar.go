package mimetest

import (
	"crypto/pbkdf2"
	"crypto/sha256"
	"encoding/binary"
	"slices"
)

const (
	rarMagic = "Rar!\x1a\x07\x01\x00"
	rarSalt  = "sixteen salt ..."
)

// RAR returns a RAR 5 archive of the files as they are.
func RAR(files ...File) []byte { return LockedRAR("", false, files...) }

// SolidRAR returns a solid RAR 5 archive. The files go through the
// decompressor, each with the code tables of the first, but get no smaller.
func SolidRAR(files ...File) []byte {
	const solidArchive, solidFile, fastest = 4, 1 << 6, 1 << 7
	out := append([]byte(rarMagic), rarBlock(varints(1, 0, solidArchive))...)
	for i, f := range files {
		packed := rarLiterals(f.Data, i == 0)
		out = slices.Concat(out, rarFileHeader(f, len(packed), fastest|min(i, 1)*solidFile, nil), packed)
	}
	return append(out, rarBlock(varints(5, 0, 0))...)
}

// rarLiterals returns one block in which each byte is its own code.
func rarLiterals(data []byte, withTables bool) []byte {
	flags := byte(0x40 | 2<<3 | 7) // the last block, three bytes of size, whole bytes
	if withTables {
		flags |= 0x80
		data = slices.Concat(rarTables(), data)
	}
	size := le32(len(data))[:3]
	return slices.Concat([]byte{flags, 0x5a ^ flags ^ size[0] ^ size[1] ^ size[2]}, size, data)
}

// rarTables returns code tables that end on a whole byte.
func rarTables() []byte {
	// The tables are themselves coded: length 8 as 0, and length 0 as 1000.
	// That makes 80 + 256 + 174*4 bits.
	tables := []byte{0x40, 0, 0, 0, 0x10, 0, 0, 0, 0, 0}
	return slices.Concat(tables, make([]byte, 256/8), slices.Repeat([]byte{0x88}, 174/2))
}

// LockedRAR returns a RAR 5 archive of encrypted files.
func LockedRAR(password string, hideNames bool, files ...File) []byte {
	key, verifier := rarKeys(password)
	out := []byte(rarMagic)
	if hideNames {
		out = append(out, rarBlock(slices.Concat(varints(4, 0, 0, 1, 0), []byte(rarSalt), verifier))...)
	}
	addHeader := func(block []byte) {
		if hideNames {
			block = append(make([]byte, 16), encryptCBC(key, block)...)
		}
		out = append(out, block...)
	}
	addHeader(rarBlock(varints(1, 0, 0)))
	for _, f := range files {
		packed, extra := f.Data, []byte(nil)
		if password != "" {
			record := slices.Concat(varints(1, 0, 1, 0), []byte(rarSalt), make([]byte, 16), verifier)
			packed, extra = encryptCBC(key, f.Data), append(varints(len(record)), record...)
		}
		addHeader(rarFileHeader(f, len(packed), 0, extra))
		out = append(out, packed...)
	}
	addHeader(rarBlock(varints(5, 0, 0)))
	return out
}

// rarKeys derives with the fewest rounds that the format allows.
func rarKeys(password string) (key, verifier []byte) {
	derive := func(rounds int) []byte { return must(pbkdf2.Key(sha256.New, password, []byte(rarSalt), rounds, 32)) }
	verifier = make([]byte, 8)
	for i, c := range derive(1 + 32) {
		verifier[i%8] ^= c
	}
	sum := sha256.Sum256(verifier)
	return derive(1), append(verifier, sum[:4]...)
}

func rarFileHeader(f File, packedSize, compression int, extra []byte) []byte {
	const fileBlock, hasExtraAndData, hasChecksum = 2, 3, 4
	return rarBlock(slices.Concat(varints(fileBlock, hasExtraAndData, len(extra), packedSize, hasChecksum, len(f.Data), 0x20),
		checksum(f.Data), varints(compression, 0, len(f.Name)), []byte(f.Name), extra))
}

func rarBlock(header []byte) []byte {
	header = append(varints(len(header)), header...)
	return append(checksum(header), header...)
}

func varints(numbers ...int) []byte {
	var out []byte
	for _, n := range numbers {
		out = binary.AppendUvarint(out, uint64(n))
	}
	return out
}
