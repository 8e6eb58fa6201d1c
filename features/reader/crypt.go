package reader

import (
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
	strings, streams string // methods, as /CFM names them
	files            string
	filters          types.Dict
}

// unlock finds the key, or marks the file as locked.
func (f *File) unlock() {
	settings, id := f.encryption()
	if settings == nil {
		return
	}
	key := f.findKey(f.newLock(settings, id))
	if f.Locked = key == nil; f.Locked {
		return
	}
	c := &crypt{key: key, strings: "V2", streams: "V2", files: "V2"}
	if f.integer(f.sole(settings["V"]), 0) >= 4 {
		c.filters = f.Dict(f.sole(settings["CF"]))
		c.strings, c.streams = f.method(c, settings["StrF"]), f.method(c, settings["StmF"])
		if c.files = c.streams; settings["EFF"] != nil {
			c.files = f.method(c, settings["EFF"])
		}
	}
	f.crypt = c
	for _, e := range f.entries {
		e.parsed = nil // its strings were read without the key
	}
}

// encryption returns the encryption dictionary and the file's ID. A locked file
// is delivered, so a decoy must not pass for the lock: every trailer that a
// viewer could start from has to agree.
func (f *File) encryption() (settings types.Dict, id []byte) {
	var locks []string
	for _, trailer := range f.liveTrailers() {
		for _, reading := range f.readings(trailer) {
			dict := f.Dict(reading)
			if dict["Root"] == nil && dict["Encrypt"] == nil {
				continue
			}
			lock := ""
			if dict["Encrypt"] != nil {
				if settings = f.Dict(f.sole(dict["Encrypt"])); settings == nil {
					f.fail("its encryption dictionary is missing")
				}
				if ids := f.Array(dict["ID"]); len(ids) > 0 {
					id = f.Bytes(f.sole(ids[0]))
				}
				lock = settings.PDFString() + string(id)
			}
			if locks = append(locks, lock); lock != locks[0] || !f.Afford(len(lock)) {
				f.fail("its trailers disagree on its encryption")
				return nil, nil
			}
		}
	}
	return settings, id
}

// liveTrailers leaves out those before the one that startxref leads to, which
// some producers carry over from before they changed the encryption. It returns
// none for a file that no trailer calls encrypted.
func (f *File) liveTrailers() []*entry {
	if !slices.ContainsFunc(f.trailers, func(e *entry) bool { return e.marks&markEncrypted != 0 }) {
		return nil
	}
	start := 0
	if origin := f.headerOffset(); f.sectionsConnect(origin) {
		start = origin + f.startOffset()
	}
	return slices.DeleteFunc(slices.Clone(f.trailers), func(e *entry) bool { return e.offset < start })
}

func (f *File) findKey(l *lock) []byte {
	if l == nil {
		return nil
	}
	if key := l.open("", true); key != nil || f.options.Passwords == nil {
		return key
	}
	// Mail hardly ever gives the owner's password, and trying it triples the cost.
	const likeliest = 3
	for i, password := range f.options.Passwords() {
		if key := l.open(password, i < likeliest); key != nil {
			f.Password = password
			return key
		}
	}
	return nil
}

func (f *File) method(c *crypt, filter types.Object) string {
	method := f.Name(f.sole(f.Dict(f.sole(c.filters[f.Name(f.sole(filter))]))["CFM"]))
	if !slices.Contains([]string{"", "None", "V2", "AESV2", "AESV3", "AESV4"}, method) {
		f.fail("it is encrypted with the unknown method %.40q", method)
	}
	return method
}

// stringCipher returns nil for an object whose strings are in the clear.
func (f *File) stringCipher(e *entry) func([]byte) []byte {
	if f.crypt == nil || e.packed || e.number == 0 {
		return nil
	}
	return func(text []byte) []byte { return f.crypt.decrypt(f.crypt.strings, e, text) }
}

func (f *File) decryptStream(s *Stream) []byte {
	data := f.data[s.entry.dataStart:s.entry.dataEnd]
	if !f.Afford(len(data)) {
		return nil
	}
	kind := f.Name(s.Dict["Type"])
	if f.crypt == nil || kind == "XRef" && s.Dict["W"] != nil {
		return data
	}
	method := f.crypt.streams
	if names, parameters := f.filters(s.Dict); len(names) > 0 && names[0] == "Crypt" {
		method = f.method(f.crypt, parameters[0]["Name"])
	} else if kind == "EmbeddedFile" {
		method = f.crypt.files
	}
	return f.crypt.decrypt(method, s.entry, data)
}

func (c *crypt) decrypt(method string, e *entry, data []byte) []byte {
	objectKey := func(salt string) []byte {
		place := []byte{byte(e.number), byte(e.number >> 8), byte(e.number >> 16), byte(e.generation), byte(e.generation >> 8)}
		sum := md5.Sum(slices.Concat(c.key, place, []byte(salt)))
		return sum[:min(len(c.key)+len(place), md5.Size)]
	}
	switch method {
	case "V2":
		return xorRC4(objectKey(""), data)
	case "AESV2":
		return decryptAES(objectKey("sAlT"), data)
	case "AESV3":
		return decryptAES(c.key, data)
	case "AESV4":
		return decryptGCM(c.key, data)
	}
	return data
}

func xorRC4(key, data []byte) []byte {
	out := make([]byte, len(data))
	if stream, err := rc4.NewCipher(key); err == nil {
		stream.XORKeyStream(out, data)
	}
	return out
}

// decryptAES takes data that starts with its vector, and forgives bad padding.
func decryptAES(key, data []byte) []byte {
	if len(data) < 2*aes.BlockSize {
		return nil
	}
	plain := decryptCBC(key, data[:aes.BlockSize], data[aes.BlockSize:])
	if padding := int(plain[len(plain)-1]); padding <= aes.BlockSize {
		return plain[:len(plain)-padding]
	}
	return plain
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
