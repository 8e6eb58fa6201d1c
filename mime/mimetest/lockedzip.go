package mimetest

import (
	"archive/zip"
	"bytes"
	"compress/flate"
	"crypto/aes"
	"crypto/hmac"
	"crypto/pbkdf2"
	"crypto/sha1"
	"crypto/subtle"
	"encoding/binary"
	"hash/crc32"
	"slices"
)

// LockedZip returns a zip archive under the traditional cipher, ZipCrypto.
func LockedZip(password string, files ...File) []byte {
	return RawZip(files, func(h *zip.FileHeader, deflated []byte) []byte {
		h.Flags = 1
		keys := [3]uint32{0x12345678, 0x23456789, 0x34567890}
		mix := func(crc uint32, c byte) uint32 { return ^crc32.Update(^crc, crc32.IEEETable, []byte{c}) }
		feed := func(c byte) {
			keys[0] = mix(keys[0], c)
			keys[1] = (keys[1]+uint32(byte(keys[0])))*0x08088405 + 1
			keys[2] = mix(keys[2], byte(keys[1]>>24))
		}
		for _, c := range []byte(password) {
			feed(c)
		}
		out := slices.Concat(make([]byte, 11), []byte{byte(h.CRC32 >> 24)}, deflated)
		for i, c := range out {
			out[i] ^= byte((keys[2] | 2) * (keys[2] | 2 ^ 1) >> 8)
			feed(c)
		}
		return out
	})
}

// AESZip returns a zip archive under WinZip's AES-256.
func AESZip(password string, files ...File) []byte {
	return RawZip(files, func(h *zip.FileHeader, deflated []byte) []byte {
		h.Flags, h.Method, h.CRC32, h.Extra = 1, 99, 0, []byte("\x01\x99\x07\x00\x02\x00AE\x03\x08\x00")
		salt := []byte("sixteen salt ...")
		keys := must(pbkdf2.Key(sha1.New, password, salt, 1000, 66))
		block, count := must(aes.NewCipher(keys[:32])), uint64(0)
		for chunk := range slices.Chunk(deflated, aes.BlockSize) {
			count++
			pad := append(binary.LittleEndian.AppendUint64(nil, count), make([]byte, 8)...)
			block.Encrypt(pad, pad)
			subtle.XORBytes(chunk, chunk, pad)
		}
		code := hmac.New(sha1.New, keys[32:64])
		code.Write(deflated)
		return slices.Concat(salt, keys[64:], deflated, code.Sum(nil)[:10])
	})
}

// RawZip returns a zip archive in which alter may change the header and the
// deflated data of each file.
func RawZip(files []File, alter func(h *zip.FileHeader, deflated []byte) []byte) []byte {
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	for _, f := range files {
		var deflated bytes.Buffer
		deflater := must(flate.NewWriter(&deflated, flate.BestSpeed))
		must(deflater.Write(f.Data))
		check(deflater.Close())
		h := &zip.FileHeader{Name: f.Name, Method: zip.Deflate, CRC32: crc32.ChecksumIEEE(f.Data), UncompressedSize64: uint64(len(f.Data))}
		packed := alter(h, deflated.Bytes())
		h.CompressedSize64 = uint64(len(packed))
		must(must(w.CreateRaw(h)).Write(packed))
	}
	check(w.Close())
	return out.Bytes()
}
