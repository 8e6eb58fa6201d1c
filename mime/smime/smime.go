// Package smime takes the content out of opaque-signed S/MIME messages and
// .p7m files. It checks no signature.
//
// It reads the few BER headers before the content itself, because the libraries
// lose PDFs. encoding/asn1 refuses the indefinite lengths that mailers write.
// go-asn1-ber 1.5.8 and smallstep/pkcs7 0.3.0 give nothing of a file that is cut
// off, nor of one with an underscore in a PrintableString of its certificate,
// whose PDF openssl extracts. They also allocate 13 to 18 times the file's size.
package smime

import (
	"bytes"
	"errors"
	"io"
	"path"
	"strings"

	"pdfverdict/mime/container"
)

const (
	// pkcs7 is the encoded object identifier of a content type, less its last arc.
	pkcs7         = "\x06\x09\x2a\x86\x48\x86\xf7\x0d\x01\x07"
	signedData    = 2
	envelopedData = 3

	tagInteger  = 0x02
	tagOctets   = 0x04
	tagOID      = 0x06
	tagSequence = 0x30
	tagSet      = 0x31
	tagContent  = 0xa0
	constructed = 0x20

	indefinite = -1
)

var (
	errMalformed = errors.New("is not well-formed S/MIME")
)

// Is reports whether head starts signed or enveloped data.
func Is(head []byte) bool {
	r := reader{data: head}
	kind := r.contentType()
	return kind == signedData || kind == envelopedData
}

// Members lists the signed content, of which a detached signature has none.
func Members(name string, data []byte) container.Members {
	return func(yield func(container.Member, error) bool) {
		r := &reader{data: data}
		if r.contentType() != signedData {
			yield(container.Member{}, container.ErrEnveloped)
			return
		}
		r.enter(tagContent)
		r.enter(tagSequence)
		r.skip(tagInteger)
		r.skip(tagSet)
		length := r.enter(tagSequence)
		before := len(r.data)
		r.skip(tagOID)
		if !r.bad && (length == before-len(r.data) || !bytes.HasPrefix(r.data, []byte{tagContent})) {
			return
		}
		r.enter(tagContent)
		if r.bad {
			yield(container.Member{}, errMalformed)
			return
		}
		if ending := path.Ext(name); strings.EqualFold(ending, ".p7m") {
			name = strings.TrimSuffix(name, ending)
		}
		yield(container.Member{Name: name, Open: func() (io.Reader, error) { return newOctets(r), nil }}, nil)
	}
}

// reader reads BER. After the first mismatch it is bad, and reads nothing.
type reader struct {
	data []byte
	bad  bool
}

func (r *reader) contentType() int {
	r.enter(tagSequence)
	rest, ok := bytes.CutPrefix(r.data, []byte(pkcs7))
	if r.bad || !ok || len(rest) == 0 {
		return 0
	}
	r.data = rest[1:]
	return int(rest[0])
}

// header reads a tag and a length, which may be more than is left.
func (r *reader) header() (tag byte, length int) {
	if r.bad = r.bad || len(r.data) < 2; r.bad {
		return 0, 0
	}
	tag, length, r.data = r.data[0], int(r.data[1]), r.data[2:]
	if length < 0x80 {
		return tag, length
	}
	digits := length - 0x80
	if digits == 0 {
		return tag, indefinite
	}
	for length = 0; digits > 0; digits-- {
		if r.bad = len(r.data) == 0 || length >= 1<<23; r.bad {
			return 0, 0
		}
		length, r.data = length<<8|int(r.data[0]), r.data[1:]
	}
	return tag, length
}

func (r *reader) enter(want byte) (length int) {
	tag, length := r.header()
	r.bad = r.bad || tag != want
	return length
}

func (r *reader) skip(want byte) {
	length := r.enter(want)
	for open := 0; !r.bad; {
		if length == indefinite {
			open++
		} else {
			r.data = r.data[min(length, len(r.data)):]
		}
		if open == 0 {
			return
		}
		var tag byte
		if tag, length = r.header(); tag == 0 {
			open--
		}
	}
}

// octets reads an octet string, which may come in pieces, and pieces of pieces.
type octets struct {
	*reader
	left int // of the current piece
	open int // indefinite lengths that have not ended
	end  int // len(data) at the end of the outermost definite length
}

func newOctets(r *reader) *octets {
	o := &octets{reader: r, end: len(r.data)}
	o.nextPiece()
	return o
}

func (o *octets) nextPiece() {
	tag, length := o.header()
	switch {
	case tag == 0:
		o.open--
	case tag&^constructed != tagOctets:
		o.bad = true
	case length == indefinite:
		o.open++
	case tag == tagOctets:
		o.left = length
	default:
		o.end = min(o.end, len(o.data)-length)
	}
}

func (o *octets) Read(p []byte) (int, error) {
	for o.left == 0 && !o.bad {
		if o.open <= 0 && len(o.data) <= o.end {
			return 0, io.EOF
		}
		o.nextPiece()
	}
	if len(o.data) == 0 {
		return 0, io.ErrUnexpectedEOF
	}
	if o.bad {
		return 0, errMalformed
	}
	n := copy(p, o.data[:min(o.left, len(o.data))])
	o.data, o.left = o.data[n:], o.left-n
	return n, nil
}
