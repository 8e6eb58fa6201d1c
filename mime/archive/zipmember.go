package archive

import (
	"archive/zip"
	"bytes"
	"errors"
	"io"
	"time"

	"pdfverdict/mime/container"
)

// zipReader unpacks one member of a zip archive after another.
type zipReader struct {
	opener   *Opener
	inflater io.ReadCloser
}

func (z *zipReader) giveBack() {
	if z.inflater != nil {
		z.opener.inflater, z.inflater = z.inflater, nil
	}
}

func (z *zipReader) member(e *zipEntry) container.Member {
	const maxDeflateRatio = 1032
	isEmpty := len(e.packed) == 0 && e.method != zip.Deflate
	if e.flags&flagEncrypted == 0 && e.method == zip.Store && !e.cut || isEmpty && !e.cut {
		return container.Member{Name: e.name, Data: e.packed}
	}
	m := container.Member{Name: e.name, Size: e.size, Open: func() (io.Reader, error) { return z.open(*e) }}
	switch e.realMethod() {
	case zip.Store:
		m.Size = min(m.Size, int64(len(e.packed)))
	case zip.Deflate:
		m.Size = min(m.Size, maxDeflateRatio*int64(len(e.packed)))
	default:
		m.Dictionary = min(e.size, maxDictionary)
		m.Setup = m.Dictionary / clearFactor
	}
	return m
}

// realMethod looks behind the number that stands for WinZip's encryption.
func (e *zipEntry) realMethod() uint16 {
	if _, method, ok := aesParameters(e.extra); ok && e.method == methodAES {
		return method
	}
	return e.method
}

func (z *zipReader) open(e zipEntry) (io.Reader, error) {
	if e.flags&flagEncrypted == 0 {
		// Deflate knows its own end, and some programs ignore the stated one.
		if e.method == zip.Deflate && (len(e.packed) > 0 || !bytes.HasPrefix(e.rest, []byte("PK"))) {
			e.packed = e.rest
		}
		return z.unpack(e, bytes.NewReader(e.packed))
	}
	cost := 5 * time.Microsecond
	if e.method == methodAES {
		cost = 500 * time.Microsecond
	}
	var right string
	err := z.opener.Unlock(container.Lock{Cost: fixedCost(cost), Opens: func(password string) bool {
		right = password
		r, err := z.decrypt(e, password)
		// AES has a check of its own that few wrong passwords pass.
		return errors.Is(err, container.ErrMethod) || err == nil && (e.method == methodAES || passwordFits(r, len(e.packed)))
	}})
	if err != nil {
		return nil, err
	}
	return z.decrypt(e, right)
}

func (z *zipReader) decrypt(e zipEntry, password string) (io.Reader, error) {
	decrypter := zipCryptoReader
	if e.method == methodAES {
		decrypter = aesReader
	}
	plain, err := decrypter(&e, password)
	if err != nil {
		return nil, err
	}
	return z.unpack(e, plain)
}

func (z *zipReader) unpack(e zipEntry, packed io.Reader) (io.Reader, error) {
	if e.cut {
		packed = io.MultiReader(packed, container.Failing(io.ErrUnexpectedEOF))
	}
	r, err := z.decompressor(e, packed)
	if err != nil || e.crc == 0 {
		return r, err
	}
	return &checkedReader{Reader: r, want: e.crc}, nil
}

func (z *zipReader) decompressor(e zipEntry, packed io.Reader) (io.Reader, error) {
	switch e.method {
	case zip.Store:
		return packed, nil
	case zip.Deflate:
		if len(e.packed) == 0 {
			return packed, nil
		}
		z.giveBack()
		z.inflater = z.opener.inflate(packed)
		return z.inflater, nil
	case methodBzip2:
		return bzip2Reader(packed), nil
	case methodLZMA:
		return zipLZMAReader(packed, e.size)
	case methodZstd:
		return zstdReader(packed, min(e.size, maxDictionary))
	case methodXZ:
		return new(xzDecoder).open(packed, min(max(2*e.size, usualDictionary), maxDictionary))
	}
	return nil, container.ErrMethod
}

func zipLZMAReader(packed io.Reader, size int64) (io.Reader, error) {
	var header [4 + lzmaPropertiesSize]byte
	if _, err := io.ReadFull(packed, header[:]); err != nil {
		return nil, io.ErrUnexpectedEOF
	}
	if size == 0 {
		return nil, container.ErrMethod // the size is in a descriptor that was cut off
	}
	return lzmaReader(header[4:], uint64(size), packed)
}
