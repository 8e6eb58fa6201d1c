package reader

import (
	"bytes"
	"crypto/aes"
	"crypto/cipher"
	"crypto/md5"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/binary"
	"hash"
	"slices"

	"github.com/pdfcpu/pdfcpu/pkg/pdfcpu/types"
	"golang.org/x/text/encoding/charmap"
)

// passwordPadding is fixed by ISO 32000, 7.6.4.3, whose algorithms this file follows.
const passwordPadding = "\x28\xbf\x4e\x5e\x4e\x75\x8a\x41\x64\x00\x4e\x56\xff\xfa\x01\x08" +
	"\x2e\x2e\x00\xb6\xd0\x68\x3e\x80\x2f\x0c\xa9\xfe\x64\x53\x69\x7a"

// lock is the standard security handler, which turns a password into the file's key.
type lock struct {
	revision int
	// keySizes has each that a viewer may assume, so that no open file passes for locked.
	keySizes          []int
	permissions       uint32
	plainMetadata     bool
	id                []byte
	user, owner       []byte // what a password is checked against
	userKey, ownerKey []byte // the file's key, wrapped; from revision 5
}

// newLock returns nil for a file that no password opens, such as one for a certificate.
func (f *File) newLock(settings types.Dict, id []byte) *lock {
	get := func(key string) types.Object { return f.sole(settings[key]) }
	if f.Name(get("Filter")) != "Standard" {
		return nil
	}
	l := &lock{
		revision: f.integer(get("R"), 0), permissions: uint32(f.integer(get("P"), 0)),
		plainMetadata: get("EncryptMetadata") == types.Boolean(false), id: id,
		user: f.Bytes(get("U")), owner: f.Bytes(get("O")), userKey: f.Bytes(get("UE")), ownerKey: f.Bytes(get("OE")),
	}
	bits := f.integer(get("Length"), 0)
	for _, size := range []int{bits / 8, bits, 16, 5} {
		if size >= 5 && size <= 16 && !slices.Contains(l.keySizes, size) {
			l.keySizes = append(l.keySizes, size)
		}
	}
	if l.revision < 2 || len(l.user) < 16 || len(l.owner) < 32 ||
		l.revision >= 5 && (min(len(l.user), len(l.owner)) < 48 || min(len(l.userKey), len(l.ownerKey)) < 32) {
		f.fail("its encryption dictionary is damaged")
		return nil
	}
	return l
}

// open returns the key if password is the user's or, with asOwner, the owner's.
func (l *lock) open(password string, asOwner bool) []byte {
	if l.revision >= 5 {
		secret := []byte(password)[:min(len(password), 127)]
		if key := l.unwrap(secret, l.user, nil, l.userKey); key != nil || !asOwner {
			return key
		}
		return l.unwrap(secret, l.owner, l.user[:48], l.ownerKey)
	}
	// The standard wants one byte for a letter, and many producers write UTF-8.
	if latin, err := charmap.ISO8859_1.NewEncoder().String(password); err == nil && latin != password {
		if key := l.openPadded(latin, asOwner); key != nil {
			return key
		}
	}
	return l.openPadded(password, asOwner)
}

func (l *lock) openPadded(password string, asOwner bool) []byte {
	padded := []byte(password + passwordPadding)[:len(passwordPadding)]
	for _, size := range l.keySizes {
		if key := l.openAsUser(padded, size); key != nil {
			return key
		}
		if !asOwner {
			continue
		}
		if key := l.openAsUser(l.scramble(l.stretch(padded, md5.Size)[:size], l.owner[:32]), size); key != nil {
			return key
		}
	}
	return nil
}

func (l *lock) openAsUser(padded []byte, keySize int) []byte {
	seed := slices.Concat(padded, l.owner[:32], binary.LittleEndian.AppendUint32(nil, l.permissions), l.id)
	if l.revision >= 4 && l.plainMetadata {
		seed = append(seed, 0xff, 0xff, 0xff, 0xff)
	}
	key, proof := l.stretch(seed, keySize), []byte(passwordPadding)
	if l.revision >= 3 {
		sum := md5.Sum(append(proof, l.id...))
		proof = sum[:]
	}
	if !bytes.Equal(l.scramble(key, proof[:16]), l.user[:16]) {
		return nil
	}
	return key
}

// stretch hashes seed into a key, feeding size bytes of each round to the next.
func (l *lock) stretch(seed []byte, size int) []byte {
	sum := md5.Sum(seed)
	for round := 0; l.revision >= 3 && round < 50; round++ {
		sum = md5.Sum(sum[:size])
	}
	return sum[:size]
}

// scramble is its own inverse, as each round only adds a key stream.
func (l *lock) scramble(key, data []byte) []byte {
	rounds := 1
	if l.revision >= 3 {
		rounds = 20
	}
	roundKey := make([]byte, len(key))
	for round := range rounds {
		for i := range key {
			roundKey[i] = key[i] ^ byte(round)
		}
		data = xorRC4(roundKey, data)
	}
	return data
}

// unwrap takes a check value of a hash and two salts.
func (l *lock) unwrap(password, check, extra, wrapped []byte) []byte {
	if !bytes.Equal(l.harden(password, check[32:40], extra), check[:32]) {
		return nil
	}
	return decryptCBC(l.harden(password, check[40:48], extra), make([]byte, aes.BlockSize), wrapped[:32])
}

func (l *lock) harden(password, salt, extra []byte) []byte {
	first := sha256.Sum256(slices.Concat(password, salt, extra))
	key := first[:]
	hashes := [...]hash.Hash{sha256.New(), sha512.New384(), sha512.New()}
	var text []byte
	for round := 1; l.revision >= 6; round++ {
		text = text[:0]
		for range 64 {
			text = append(append(append(text, password...), key...), extra...)
		}
		block, _ := aes.NewCipher(key[:16]) // the size is right
		cipher.NewCBCEncrypter(block, key[16:32]).CryptBlocks(text, text)
		sum := 0
		for _, b := range text[:16] {
			sum += int(b)
		}
		next := hashes[sum%len(hashes)]
		next.Reset()
		next.Write(text)
		if key = next.Sum(key[:0]); round >= 64 && int(text[len(text)-1]) <= round-32 {
			break
		}
	}
	return key[:32]
}
