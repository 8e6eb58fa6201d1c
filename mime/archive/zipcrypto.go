package archive

import (
	"bytes"
	"crypto/aes"
	"crypto/cipher"
	"crypto/pbkdf2"
	"crypto/sha1"
	"encoding/binary"
	"hash/crc32"
	"io"

	"pdfverdict/mime/container"
)

// zipCrypto is the state of PKWARE's traditional cipher.
type zipCrypto [3]uint32

func (k *zipCrypto) update(c byte) {
	k[0] = crc32.IEEETable[byte(k[0])^c] ^ k[0]>>8
	k[1] = (k[1]+k[0]&0xff)*134775813 + 1
	k[2] = crc32.IEEETable[byte(k[2])^byte(k[1]>>24)] ^ k[2]>>8
}

// XORKeyStream decrypts only.
func (k *zipCrypto) XORKeyStream(dst, src []byte) {
	for i, c := range src {
		t := k[2] | 2
		dst[i] = c ^ byte(t*(t^1)>>8)
		k.update(dst[i])
	}
}

// zipCryptoReader lets one wrong password in 128 pass.
func zipCryptoReader(e *zipEntry, password string) (io.Reader, error) {
	var header [12]byte
	if len(e.packed) < len(header) {
		return nil, io.ErrUnexpectedEOF
	}
	keys := &zipCrypto{0x12345678, 0x23456789, 0x34567890}
	for _, c := range []byte(password) {
		keys.update(c)
	}
	keys.XORKeyStream(header[:], e.packed[:len(header)])
	if check := header[len(header)-1]; check != byte(e.crc>>24) && check != byte(e.time>>8) {
		return nil, container.ErrLocked
	}
	return cipher.StreamReader{S: keys, R: bytes.NewReader(e.packed[len(header):])}, nil
}

// aesParameters reads the extra field of WinZip's encryption.
func aesParameters(extra []byte) (keySize int, method uint16, ok bool) {
	field := extraField(extra, 0x9901)
	if len(field) < 7 || field[4] < 1 || field[4] > 3 {
		return 0, 0, false
	}
	return 8 + 8*int(field[4]), binary.LittleEndian.Uint16(field[5:]), true
}

// aesReader also gives e the method that the encryption stood in for. The
// authentication code is not checked: what was tampered with must be read too.
func aesReader(e *zipEntry, password string) (io.Reader, error) {
	const rounds, verifierSize, codeSize = 1000, 2, 10
	keySize, method, ok := aesParameters(e.extra)
	saltSize := keySize / 2
	if !ok || len(e.packed) < saltSize+verifierSize+codeSize {
		return nil, io.ErrUnexpectedEOF
	}
	keys, err := pbkdf2.Key(sha1.New, password, e.packed[:saltSize], rounds, 2*keySize+verifierSize)
	if err != nil {
		return nil, err
	}
	encrypted, ok := bytes.CutPrefix(e.packed[saltSize:len(e.packed)-codeSize], keys[2*keySize:])
	if !ok {
		return nil, container.ErrLocked
	}
	block, err := aes.NewCipher(keys[:keySize])
	e.method = method
	return cipher.StreamReader{S: &winZipCounter{block: block}, R: bytes.NewReader(encrypted)}, err
}

// winZipCounter is counter mode with a little-endian counter, which the
// standard library lacks.
type winZipCounter struct {
	block  cipher.Block
	count  uint64
	pad    [aes.BlockSize]byte
	unused []byte
}

func (c *winZipCounter) XORKeyStream(dst, src []byte) {
	for i, b := range src {
		if len(c.unused) == 0 {
			c.count++
			clear(c.pad[:])
			binary.LittleEndian.PutUint64(c.pad[:], c.count)
			c.block.Encrypt(c.pad[:], c.pad[:])
			c.unused = c.pad[:]
		}
		dst[i], c.unused = b^c.unused[0], c.unused[1:]
	}
}
