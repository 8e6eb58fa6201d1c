package pdftest

import (
	"bytes"
	"cmp"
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
	lockRecipe
	key []byte
}

const (
	fileID = "0123456789abcdef"
	// noOwner stands where an owner's password would be checked, so none matches.
	noOwner = "No owner password will match these forty-eight b"
	padding = "(\xbfN^Nu\x8aAd\x00NV\xff\xfa\x01\b..\x00\xb6\xd0h>\x80/\f\xa9\xfedSiz"
)

// lockRecipe describes a lock. With only a revision and a password it follows the standard.
type lockRecipe struct {
	revision int // chooses the algorithms, whatever the entries say
	password string

	entries            string // in place of /V, /R and those about the ciphers
	keySize, ownerSize int
	hashesFlag         bool // the key says that metadata is in the clear
	unused             bool // nothing is encrypted
	wrongPadding       bool // only its last byte is right
}

func (r lockRecipe) lock() *lock {
	const filters = "/CF << /StdCF << /CFM /%s /Length %d >> >> /StmF /StdCF /StrF /StdCF"
	standard := map[int]string{
		2: "/V 1 /R 2", 3: "/V 2 /R 3 /Length 128",
		4: fmt.Sprintf("/V 4 /R 4 /Length 128 "+filters, "AESV2", 16), 5: fmt.Sprintf("/V 5 /R 5 /Length 256 "+filters, "AESV3", 32),
	}
	l := &lock{lockRecipe: r}
	l.entries = cmp.Or(r.entries, standard[r.revision]) + " "
	switch r.revision {
	case 2:
		l.entries += l.deriveKey(r.password, 5)
	case 3, 4:
		l.entries += l.deriveKey(r.password, cmp.Or(r.keySize, 16))
	default:
		l.entries += l.wrapKey(r.password)
	}
	return l
}

func (l *lock) deriveKey(password string, size int) (entries string) {
	owner := noOwner[:cmp.Or(l.ownerSize, 32)]
	seed := (password + padding)[:32] + owner + "\xfc\xff\xff\xff" + fileID
	if l.hashesFlag {
		seed += "\xff\xff\xff\xff"
	}
	sum := md5.Sum([]byte(seed))
	proof, rounds := []byte(padding), 1
	if l.revision >= 3 {
		for range 50 {
			sum = md5.Sum(sum[:size])
		}
		hashed := md5.Sum([]byte(padding + fileID))
		proof, rounds = hashed[:], 20
	}
	l.key = sum[:size]
	for round := range rounds {
		proof = withRC4(xorEach(l.key, byte(round)), proof)
	}
	return fmt.Sprintf("/O <%x> /U <%x>", owner, append(proof, padding...)[:32])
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
	return fmt.Sprintf("/ID [<%x> <%[1]x>] /Encrypt << /Filter /Standard /P -4 %s >> ", fileID, l.entries)
}

func (l *lock) encrypt(ref Ref, o object) object {
	if l == nil || l.unused {
		return o
	}
	single := &Document{objects: []object{o}}
	rewritingStrings(func(text []byte) string { return inHex(l.encryptBytes(ref, text)) })(single)
	o.body, o.data = single.objects[0].body, l.encryptBytes(ref, o.data)
	return o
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
	filler, vector := byte(missing), md5.Sum(data)
	if l.wrongPadding {
		filler = 'x'
	}
	return append(vector[:], withCBC(key, vector[:], slices.Concat(data, bytes.Repeat([]byte{filler}, missing-1), []byte{byte(missing)}))...)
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
