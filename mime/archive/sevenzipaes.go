package archive

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/sha256"
	"encoding/binary"
	"io"
	"time"
	"unicode/utf16"

	"pdfverdict/mime/container"
)

// keyRecipe is all that goes into the key of a 7z archive. 7-Zip uses no salt,
// so a password has the same key in all the archives of a message.
type keyRecipe struct {
	power    byte // of two, for the rounds of hashing
	salt     string
	password string
}

// maxPower is the most that 7-Zip reads. It writes 19.
const maxPower = 24

func parseAESProperties(p []byte) (recipe keyRecipe, iv []byte, ok bool) {
	if len(p) < 2 {
		return recipe, nil, false
	}
	saltEnd := 2 + int(p[0]>>7+p[1]>>4)
	if len(p) != saltEnd+int(p[0]>>6&1+p[1]&0x0f) {
		return recipe, nil, false
	}
	iv = make([]byte, aes.BlockSize)
	copy(iv, p[saltEnd:])
	recipe = keyRecipe{power: p[0] & 0x3f, salt: string(p[2:saltEnd])}
	return recipe, iv, recipe.power <= maxPower
}

// keyCost estimates the time that key takes.
func (o *Opener) keyCost(recipe keyRecipe, password string) time.Duration {
	if recipe.password = password; o.keys[recipe] != "" {
		return 0
	}
	return time.Duration(len(recipe.salt)+2*len(password)+8) << recipe.power
}

func (o *Opener) key(recipe keyRecipe, password string) string {
	if o.keys == nil {
		o.keys = map[keyRecipe]string{}
	}
	if recipe.password = password; o.keys[recipe] == "" {
		o.keys[recipe] = recipe.derive()
	}
	return o.keys[recipe]
}

// derive hashes the salt, the password and a counter for each round.
func (r keyRecipe) derive() string {
	const counterSize, roundsPerWrite = 8, 128
	round, _ := binary.Append([]byte(r.salt), binary.LittleEndian, utf16.Encode([]rune(r.password))) // numbers cannot fail
	hash, batch := sha256.New(), make([]byte, 0, roundsPerWrite*(len(round)+counterSize))
	for counter := range uint64(1) << r.power {
		if batch = binary.LittleEndian.AppendUint64(append(batch, round...), counter); len(batch) == cap(batch) {
			hash.Write(batch)
			batch = batch[:0]
		}
	}
	hash.Write(batch)
	return string(hash.Sum(nil))
}

// sevenZipDecrypter replaces the library's, which takes three times as long
// for a key and keeps passwords from one message to the next.
type sevenZipDecrypter struct {
	io.ReadCloser
	iv     []byte
	mode   cipher.BlockMode
	buffer [4096]byte
	plain  []byte
	err    error
}

func newSevenZipDecrypter(properties []byte, _ uint64, inputs []io.ReadCloser) (io.ReadCloser, error) {
	_, iv, ok := parseAESProperties(properties)
	if !ok || len(inputs) != 1 {
		return nil, container.ErrMethod
	}
	return &sevenZipDecrypter{ReadCloser: inputs[0], iv: iv}, nil
}

// Password gets what we gave the library as the password, which is the key.
func (d *sevenZipDecrypter) Password(key string) error {
	block, err := aes.NewCipher([]byte(key))
	if err == nil {
		d.mode = cipher.NewCBCDecrypter(block, d.iv)
	}
	return err
}

func (d *sevenZipDecrypter) Read(p []byte) (n int, err error) {
	if len(d.plain) == 0 && d.err == nil {
		n, d.err = container.Fill(d.ReadCloser, d.buffer[:])
		d.plain = d.buffer[:n-n%aes.BlockSize]
		d.mode.CryptBlocks(d.plain, d.plain)
	}
	if len(d.plain) == 0 {
		return 0, d.err
	}
	n = copy(p, d.plain)
	d.plain = d.plain[n:]
	return n, nil
}
