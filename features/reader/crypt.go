package reader

import (
	"bytes"
	"crypto/aes"
	"crypto/cipher"
	"crypto/md5"
	"crypto/rc4"
	"slices"

	"github.com/pdfcpu/pdfcpu/pkg/pdfcpu/types"
)

// crypt decrypts one object at a time. pdfcpu decrypts only through its full
// reader, which sees no superseded object and refuses files that viewers open.
type crypt struct {
	key              []byte
	strings, streams string // methods, as /CFM names them; "" leaves data as it is
	files            string
	filters          types.Dict
}

func (f *File) method(filters types.Dict, name types.Object) string {
	name = f.resolveUnique(name, nil)
	given := f.resolveUnique(f.Dict(f.resolveUnique(filters[f.Name(name)], nil))["CFM"], nil)
	if f.Bytes(name) != nil || f.Bytes(given) != nil { // which only PDFium takes
		f.fail("its cipher is named by a string")
	}
	method := f.Name(given)
	if !slices.Contains([]string{"", "None", "V2", "AESV2", "AESV3", "AESV4"}, method) {
		f.fail("it is encrypted with the unknown method %.40q", method)
	}
	if method == "None" {
		return ""
	}
	return method
}

func (f *File) isEncrypted(e *entry) bool { return len(f.crypts) > 0 && !e.packed && e.number != 0 }

// decrypter decrypts a string, and reports whether all viewers get the same.
type decrypter func(text []byte, d dialect) (plain []byte, agreed bool)

// stringCipher returns nil for an object whose strings are in the clear.
func (f *File) stringCipher(e *entry) decrypter {
	if !f.isEncrypted(e) {
		return nil
	}
	return f.crypts[0].forStringsOf(e)
}

func (c *crypt) forStringsOf(e *entry) decrypter {
	return func(text []byte, d dialect) ([]byte, bool) { return c.decrypt(c.strings, e, text, d) }
}

// streamMethod returns the method that the standard gives a stream.
func (f *File) streamMethod(s *Stream, chain []step) string {
	switch c, kind := f.crypts[0], f.Name(s.Dict["Type"]); {
	case kind == "XRef" && s.Dict["W"] != nil:
		return ""
	case len(chain) > 0 && chain[0].name == "Crypt":
		return f.method(c.filters, chain[0].parameters["Name"])
	case kind == "EmbeddedFile":
		return c.files
	default:
		return c.streams
	}
}

// hasWrongPadding decrypts only the last block of a stream.
func (f *File) hasWrongPadding(e *entry, r decoding) bool {
	data := f.data[e.dataStart:r.end]
	end := len(data) - len(data)%aes.BlockSize
	_, agreed := r.crypt.decrypt(r.method, e, data[max(0, end-2*aes.BlockSize):end], common)
	return !agreed
}

func (c *crypt) decrypt(method string, e *entry, data []byte, d dialect) (plain []byte, agreed bool) {
	objectKey := func(salt string) []byte {
		id := []byte{byte(e.number), byte(e.number >> 8), byte(e.number >> 16), byte(e.generation), byte(e.generation >> 8)}
		sum := md5.Sum(slices.Concat(c.key, id, []byte(salt)))
		return sum[:min(len(c.key)+len(id), md5.Size)]
	}
	switch method {
	case "V2":
		return xorRC4(objectKey(""), data), true
	case "AESV2":
		return decryptAES(objectKey("sAlT"), data, d)
	case "AESV3":
		return decryptAES(c.key, data, d)
	case "AESV4":
		return decryptGCM(c.key, data), true
	}
	return data, true
}

func xorRC4(key, data []byte) []byte {
	out := make([]byte, len(data))
	if stream, err := rc4.NewCipher(key); err == nil {
		stream.XORKeyStream(out, data)
	}
	return out
}

// decryptAES takes data that starts with its vector. pdf.js keeps wrong padding.
// PDFium and poppler cut off as much as the last byte says, up to a block.
func decryptAES(key, data []byte, d dialect) (plain []byte, agreed bool) {
	if len(data) < 2*aes.BlockSize {
		return nil, true
	}
	plain = decryptCBC(key, data[:aes.BlockSize], data[aes.BlockSize:])
	last := plain[len(plain)-1:]
	size := int(last[0])
	agreed = size >= 1 && size <= aes.BlockSize && bytes.HasSuffix(plain, bytes.Repeat(last, size))
	switch {
	case !agreed && d != pdfium && d != poppler:
		size = 0
	case size > aes.BlockSize, size == 0 && d == poppler:
		size = aes.BlockSize
	}
	return plain[:len(plain)-size], agreed
}

// decryptGCM takes a nonce, the text and a tag (ISO/TS 32003). It runs the mode's
// counter and ignores the tag, so that a wrong one hides nothing from us.
func decryptGCM(key, data []byte) []byte {
	const nonceSize, tagSize, firstCount = 12, 16, 2
	block, err := aes.NewCipher(key)
	if err != nil || len(data) < nonceSize+tagSize {
		return nil
	}
	plain := make([]byte, len(data)-nonceSize-tagSize)
	counter := slices.Concat(data[:nonceSize], []byte{0, 0, 0, firstCount})
	cipher.NewCTR(block, counter).XORKeyStream(plain, data[nonceSize:len(data)-tagSize])
	return plain
}

func decryptCBC(key, vector, data []byte) []byte {
	plain := make([]byte, len(data)/aes.BlockSize*aes.BlockSize)
	if block, err := aes.NewCipher(key); err == nil {
		cipher.NewCBCDecrypter(block, vector).CryptBlocks(plain, data[:len(plain)])
	}
	return plain
}
