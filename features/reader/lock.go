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
)

// passwordPadding is fixed by ISO 32000, 7.6.4.3, whose algorithms this file follows.
const passwordPadding = "\x28\xbf\x4e\x5e\x4e\x75\x8a\x41\x64\x00\x4e\x56\xff\xfa\x01\x08" +
	"\x2e\x2e\x00\xb6\xd0\x68\x3e\x80\x2f\x0c\xa9\xfe\x64\x53\x69\x7a"

// lock is the standard security handler, which turns a password into the file's key.
type lock struct {
	revision int
	keySizes []int
	// seeds has each thing that a viewer may hash after the password.
	seeds             [][]byte
	id                []byte
	user, owner       []byte // what a password is checked against
	userKey, ownerKey []byte // the file's key, wrapped; from revision 5
	// regular says that no viewer derives a key in a way that we do not try.
	regular bool
}

// newLock returns nil for a file that no password opens, such as one for a certificate.
func (f *File) newLock(s *scheme, id types.Object) *lock {
	get := func(key string) types.Object { return f.resolveUnique(s.settings[key], nil) }
	if f.Name(get("Filter"))+string(f.Bytes(get("Filter"))) != "Standard" { // PDFium takes a string too
		return nil
	}
	l := &lock{
		revision: s.revision, keySizes: s.keySizes(), id: f.firstID(id),
		user: f.Bytes(get("U")), owner: f.Bytes(get("O")), userKey: f.Bytes(get("UE")), ownerKey: f.Bytes(get("OE")),
	}
	if len(l.user) < 16 || len(l.owner) < 32 ||
		l.revision >= 5 && (min(len(l.user), len(l.owner)) < 48 || min(len(l.userKey), len(l.ownerKey)) < 32) {
		f.fail("its encryption dictionary is damaged")
		return nil
	}
	plainMetadata := get("EncryptMetadata") == types.Boolean(false) || s.version < 4 && s.revision >= 4 // pdf.js assumes it there
	l.setSeeds(uint32(f.integer(get("P"), 0)), plainMetadata)
	ids := f.Array(id)
	plainID := id == nil || ids != nil && (len(ids) == 0 || f.Bytes(ids[0]) != nil)
	knownLength := (s.bits == 0 && get("Length") == nil || s.bits >= 8 && s.bits <= 128) && s.filterLength >= 0 && s.filterLength <= 128
	l.regular = s.wholeNumbers && (l.revision >= 5 || plainID && knownLength)
	return l
}

// setSeeds lists the seeds. Viewers differ on how much of a long /O they hash, and on
// the revisions in which metadata in the clear changes the key.
func (l *lock) setSeeds(permissions uint32, plainMetadata bool) {
	for _, owner := range slices.CompactFunc([][]byte{l.owner[:32], l.owner}, bytes.Equal) {
		seed := slices.Concat(owner, binary.LittleEndian.AppendUint32(nil, permissions), l.id)
		if l.seeds = append(l.seeds, seed); plainMetadata {
			l.seeds = append(l.seeds, slices.Concat(seed, []byte{0xff, 0xff, 0xff, 0xff}))
		}
	}
}

// open returns the key if secret is the user's password or, with asOwner, the owner's.
func (l *lock) open(secret []byte, asOwner bool) []byte {
	if l.revision >= 5 {
		if key := l.unwrap(secret, l.user, nil, l.userKey); key != nil || !asOwner {
			return key
		}
		return l.unwrap(secret, l.owner, l.user[:48], l.ownerKey)
	}
	padded := slices.Concat(secret, []byte(passwordPadding))[:len(passwordPadding)]
	for _, size := range l.keySizes {
		if key := l.openAsUser(padded, size); key != nil {
			return key
		}
	}
	for i := 0; asOwner && i < len(l.keySizes); i++ {
		if key := l.openAsOwner(padded, l.keySizes[i]); key != nil {
			return key
		}
	}
	return nil
}

// hasAnotherKey reports whether the secret is the owner's too, and unwraps a different key.
func (l *lock) hasAnotherKey(secret, key []byte) bool {
	if l.revision < 5 {
		return false
	}
	other := l.unwrap(secret, l.owner, l.user[:48], l.ownerKey)
	return other != nil && !bytes.Equal(other, key)
}

// openAsOwner recovers the user's password. The standard feeds a whole hash to
// each round, and poppler only as much as the key has.
func (l *lock) openAsOwner(padded []byte, keySize int) []byte {
	for _, fed := range slices.Compact([]int{md5.Size, keySize}) {
		if key := l.openAsUser(l.rc4Rounds(l.deriveKey(padded, fed)[:keySize], l.owner[:32]), keySize); key != nil {
			return key
		}
	}
	return nil
}

func (l *lock) openAsUser(padded []byte, keySize int) []byte {
	proof := []byte(passwordPadding)
	if l.revision >= 3 {
		sum := md5.Sum(append(proof, l.id...))
		proof = sum[:]
	}
	for _, seed := range l.seeds {
		if key := l.deriveKey(slices.Concat(padded, seed), keySize); bytes.Equal(l.rc4Rounds(key, proof[:16]), l.user[:16]) {
			return key
		}
	}
	return nil
}

// deriveKey hashes seed into a key, feeding size bytes of each round to the next.
func (l *lock) deriveKey(seed []byte, size int) []byte {
	sum := md5.Sum(seed)
	for round := 0; l.revision >= 3 && round < 50; round++ {
		sum = md5.Sum(sum[:size])
	}
	return sum[:size]
}

// rc4Rounds is its own inverse, as each round only adds a key stream.
func (l *lock) rc4Rounds(key, data []byte) []byte {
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
	if !bytes.Equal(l.hashPassword(password, check[32:40], extra), check[:32]) {
		return nil
	}
	return decryptCBC(l.hashPassword(password, check[40:48], extra), make([]byte, aes.BlockSize), wrapped[:32])
}

func (l *lock) hashPassword(password, salt, extra []byte) []byte {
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
