package pdftest

import (
	"bytes"
	"crypto/aes"
	"crypto/cipher"
	"crypto/md5"
	"crypto/rc4"
	"crypto/sha256"
	"fmt"
	"slices"
)

// lock encrypts with the standard security handler. It shares no code with the
// reader, which it is there to test. A nil lock leaves everything in the clear.
type lock struct {
	revision int
	key      []byte
	entries  string
}

const (
	fileID = "0123456789abcdef"
	// noOwner stands where an owner's password would be checked, so none matches.
	noOwner = "No owner password will match these forty-eight b"
	padding = "(\xbfN^Nu\x8aAd\x00NV\xff\xfa\x01\b..\x00\xb6\xd0h>\x80/\f\xa9\xfedSiz"
)

func newLock(revision int, password string) *lock {
	l := &lock{revision: revision}
	const filters = "/CF << /StdCF << /CFM /%s /Length %d >> >> /StmF /StdCF /StrF /StdCF"
	switch revision {
	case 2:
		l.entries = "/V 1 " + l.deriveKey(password, 5)
	case 3:
		l.entries = "/V 2 /Length 128 " + l.deriveKey(password, 16)
	case 4:
		l.entries = fmt.Sprintf("/V 4 /Length 128 "+filters+" %s", "AESV2", 16, l.deriveKey(password, 16))
	default:
		l.entries = fmt.Sprintf("/V 5 /Length 256 "+filters+" %s", "AESV3", 32, l.wrapKey(password))
	}
	return l
}

func (l *lock) deriveKey(password string, size int) (entries string) {
	sum := md5.Sum([]byte((password + padding)[:32] + noOwner[:32] + "\xfc\xff\xff\xff" + fileID))
	proof, rounds := []byte(padding), 1
	if l.revision >= 3 {
		for range 50 {
			sum = md5.Sum(sum[:])
		}
		hashed := md5.Sum([]byte(padding + fileID))
		proof, rounds = hashed[:], 20
	}
	l.key = sum[:size]
	for round := range rounds {
		proof = withRC4(xorEach(l.key, byte(round)), proof)
	}
	return fmt.Sprintf("/O <%x> /U <%x>", noOwner[:32], append(proof, padding...)[:32])
}

func xorEach(key []byte, with byte) (changed []byte) {
	for _, c := range key {
		changed = append(changed, c^with)
	}
	return changed
}

func (l *lock) wrapKey(password string) (entries string) {
	const checkSalt, keySalt = "saltsalt", "pepper!!"
	l.key = []byte(fileID + fileID)
	check, wrapping := sha256.Sum256([]byte(password+checkSalt)), sha256.Sum256([]byte(password+keySalt))
	zeros := make([]byte, aes.BlockSize)
	return fmt.Sprintf("/O <%x> /OE <%x> /U <%x%x> /UE <%x> /Perms <%x>", noOwner, noOwner[:32], check, checkSalt+keySalt,
		withCBC(wrapping[:], zeros, l.key), withCBC(l.key, zeros, []byte("\xfc\xff\xff\xff\xff\xff\xff\xffTadb0000")))
}

func (l *lock) trailerEntries() string {
	if l == nil {
		return ""
	}
	return fmt.Sprintf("/ID [<%x> <%[1]x>] /Encrypt << /Filter /Standard /R %d /P -4 %s >> ", fileID, l.revision, l.entries)
}

func (l *lock) encrypt(ref Ref, o object) object {
	if l == nil {
		return o
	}
	single := &Document{objects: []object{o}}
	rewritingStrings(func(text []byte) string { return inHex(l.encryptBytes(ref, text)) })(single)
	return object{single.objects[0].body, l.encryptBytes(ref, o.data), o.stream}
}

func (l *lock) encryptBytes(ref Ref, data []byte) []byte {
	seed := slices.Concat(l.key, []byte{byte(ref), byte(ref >> 8), byte(ref >> 16), 0, 0})
	if l.revision < 4 {
		sum := md5.Sum(seed)
		return withRC4(sum[:min(len(seed), md5.Size)], data)
	}
	key := l.key
	if l.revision == 4 {
		sum := md5.Sum(append(seed, "sAlT"...))
		key = sum[:]
	}
	missing := aes.BlockSize - len(data)%aes.BlockSize
	vector := md5.Sum(data)
	return append(vector[:], withCBC(key, vector[:], slices.Concat(data, bytes.Repeat([]byte{byte(missing)}, missing)))...)
}

func withRC4(key, data []byte) []byte {
	stream, _ := rc4.NewCipher(key) // our keys have valid sizes
	out := make([]byte, len(data))
	stream.XORKeyStream(out, data)
	return out
}

func withCBC(key, vector, data []byte) []byte {
	block, _ := aes.NewCipher(key) // our keys have valid sizes
	out := make([]byte, len(data))
	cipher.NewCBCEncrypter(block, vector).CryptBlocks(out, data)
	return out
}
