package mimetest

import (
	"bytes"
	"crypto/aes"
	"crypto/cipher"
	"crypto/sha256"
	"encoding/binary"
	"hash/crc32"
	"slices"
	"unicode/utf16"

	"github.com/ulikunitz/xz/lzma"
)

// SevenZip returns a solid 7z archive in LZMA2. It asks for a dictionary of
// 1 GiB, which a careful reader does not allocate.
func SevenZip(files ...File) []byte {
	var packed bytes.Buffer
	w := must(lzma.Writer2Config{DictCap: 1 << 16}.NewWriter2(&packed))
	must(w.Write(contents(files)))
	check(w.Close())
	return sevenZipArchive(packed.Bytes(), sevenZipHeader(packed.Len(), "\x21\x21\x01\x24", files))
}

// DeltaSevenZip returns a 7z archive in which each byte is stored as its
// difference from the one so far before it, from 1 to 256.
func DeltaSevenZip(distance int, files ...File) []byte {
	packed := contents(files)
	for i := len(packed) - 1; i >= distance; i-- {
		packed[i] -= packed[i-distance]
	}
	coder := []byte{0x21, 0x03, 1, byte(distance - 1)}
	return sevenZipArchive(packed, sevenZipHeader(len(packed), string(coder), files))
}

// SevenZipWithHeader returns a 7z archive with any header, which may be stored
// as if it were packed.
func SevenZipWithHeader(header []byte, asPacked bool) []byte {
	if !asPacked {
		return sevenZipArchive(nil, header)
	}
	return sevenZipArchive(header, slices.Concat([]byte{0x17}, sevenZipStream(0, len(header), "\x01\x00", len(header)), []byte{0, 0}))
}

// SaltedSevenZip returns a locked 7z archive on which every guess is as costly
// as 7-Zip makes it, and which no password opens.
func SaltedSevenZip(salt byte, files ...File) []byte {
	coder := []byte{0x24, 0x06, 0xf1, 0x07, 0x01, 3, 0x80 | 19, 0, salt}
	packed := padded(contents(files), aes.BlockSize)
	return sevenZipArchive(packed, sevenZipHeader(len(packed), string(coder), files))
}

// LockedSevenZip returns a 7z archive whose files are encrypted but not
// compressed, so that only their checksums betray a wrong password.
func LockedSevenZip(password string, hideNames bool, files ...File) []byte {
	coder := "\x24\x06\xf1\x07\x01\x12\x40\x0f" + string(make([]byte, 16)) // AES, one round of hashing, a zero IV
	key := sha256.Sum256(append(utf16LE(password), make([]byte, 8)...))
	packed := encryptCBC(key[:], contents(files))
	header := sevenZipHeader(len(packed), coder, files)
	if !hideNames {
		return sevenZipArchive(packed, header)
	}
	hidden := encryptCBC(key[:], header)
	outer := slices.Concat([]byte{0x17}, sevenZipStream(len(packed), len(hidden), coder, len(header)), []byte{0x0a, 1}, checksum(header), []byte{0, 0})
	return sevenZipArchive(slices.Concat(packed, hidden), outer)
}

func sevenZipArchive(packed, header []byte) []byte {
	start := slices.Concat(le64(len(packed)), le64(len(header)), checksum(header))
	return slices.Concat([]byte("7z\xbc\xaf\x27\x1c\x00\x04"), checksum(start), start, packed, header)
}

func sevenZipStream(position, packedSize int, coder string, size int) []byte {
	return slices.Concat([]byte{0x06}, number(position), []byte{1, 0x09}, number(packedSize), []byte{0},
		[]byte{0x07, 0x0b, 1, 0, 1}, []byte(coder), []byte{0x0c}, number(size))
}

func sevenZipHeader(packedSize int, coder string, files []File) []byte {
	var sizes, sums []byte
	names := []byte{0}
	for i, f := range files {
		if i < len(files)-1 {
			sizes = append(sizes, number(len(f.Data))...)
		}
		sums = append(sums, checksum(f.Data)...)
		names = append(names, utf16LE(f.Name+"\x00")...)
	}
	return slices.Concat([]byte{0x01, 0x04}, sevenZipStream(0, packedSize, coder, len(contents(files))), []byte{0},
		[]byte{0x08, 0x0d}, number(len(files)), []byte{0x09}, sizes, []byte{0x0a, 1}, sums, []byte{0, 0},
		[]byte{0x05}, number(len(files)), []byte{0x11}, number(len(names)), names, []byte{0, 0})
}

// number is 7z's longest form of a number.
func number(n int) []byte { return append([]byte{0xff}, le64(n)...) }

func contents(files []File) []byte {
	var all []byte
	for _, f := range files {
		all = append(all, f.Data...)
	}
	return all
}

// encryptCBC pads with zeros and uses a zero IV.
func encryptCBC(key, plain []byte) []byte {
	out := padded(plain, aes.BlockSize)
	cipher.NewCBCEncrypter(must(aes.NewCipher(key)), make([]byte, aes.BlockSize)).CryptBlocks(out, out)
	return out
}

func padded(data []byte, multiple int) []byte {
	return slices.Concat(data, make([]byte, -len(data)&(multiple-1)))
}

func checksum(data []byte) []byte { return le32(int(crc32.ChecksumIEEE(data))) }
func le32(n int) []byte           { return binary.LittleEndian.AppendUint32(nil, uint32(n)) }
func le64(n int) []byte           { return binary.LittleEndian.AppendUint64(nil, uint64(n)) }

func utf16LE(text string) []byte {
	return must(binary.Append(nil, binary.LittleEndian, utf16.Encode([]rune(text))))
}
