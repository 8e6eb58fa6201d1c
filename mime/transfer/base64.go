// Package transfer undoes the encodings that carry files through mail. Where a
// strict decoder gives up, mail clients go on, so these decoders never fail.
// Each appends to a buffer of the caller's; start with Base64.
package transfer

import (
	"bytes"
	"slices"
	"sync"

	"github.com/segmentio/asm/base64"
)

const (
	// batch is how much text is gathered for one call of the vector decoder.
	// It fits the first-level cache.
	batch = 8 << 10
	// slack is room for the vector decoder, which stores whole registers.
	slack = 32
)

// batches are pooled because the vector decoder makes its input escape to the heap.
var batches = sync.Pool{New: func() any { return new([batch + slack]byte) }}

// Base64Room returns the capacity with which Base64 does not allocate.
func Base64Room(encoded int) int { return encoded/4*3 + 3 + slack }

// Base64 appends the decoded text to dst. It skips foreign characters and goes
// on after padding. With a positive limit it stops soon after that many bytes.
//
// sure is the length of out at the first padding, or all of it if there is
// none: what follows may be more of the file, or a mailing list's footer.
func Base64(dst, text []byte, limit int) (out []byte, sure int) {
	d := base64Decoder{out: dst, padded: -1}
	buffer := batches.Get().(*[batch + slack]byte)
	defer batches.Put(buffer)
	for len(text) > 0 && (limit <= 0 || len(d.out)-len(dst) < limit) {
		var n int
		n, text = joinLines(buffer[:batch], text)
		d.decode(buffer[:n])
	}
	d.flush()
	if d.padded < 0 {
		return d.out, len(d.out)
	}
	return d.out, d.padded
}

// joinLines fills dst with text less its line ends.
func joinLines(dst, text []byte) (n int, rest []byte) {
	for len(text) > 0 && n < len(dst) {
		line := text[:min(len(text), len(dst)-n)]
		used := len(line)
		if end := bytes.IndexByte(line, '\n'); end >= 0 {
			line, used = line[:end], end+1
		}
		if last := len(line) - 1; last >= 0 && line[last] == '\r' {
			line = line[:last]
		}
		n += copy(dst[n:], line)
		text = text[used:]

		// Lines of the same width need no search. A wrong guess only leaves a
		// line end in dst, which the decoder skips.
		for width := len(line); used > width && used <= len(text) && n+width <= len(dst); text = text[used:] {
			if text[used-1] != '\n' || text[width] > '\r' {
				break
			}
			n += copy(dst[n:n+width], text)
		}
	}
	return n, text
}

type base64Decoder struct {
	out    []byte
	bits   uint32 // of an unfinished group of four
	count  int    // characters in bits
	padded int    // len(out) at the first padding, or -1
}

// decode gives the whole groups of text to the vector decoder, and takes the
// rest, or all if that refuses, one character at a time.
func (d *base64Decoder) decode(text []byte) {
	for d.count > 0 && len(text) > 0 {
		d.add(text[0])
		text = text[1:]
	}
	whole := len(text)
	if pad := bytes.IndexByte(text, '='); pad >= 0 {
		whole = pad
	}
	whole &^= 3
	d.out = slices.Grow(d.out, whole/4*3+slack)
	if n, err := base64.StdEncoding.Decode(d.out[len(d.out):cap(d.out)], text[:whole]); err == nil && n == whole/4*3 {
		d.out, text = d.out[:len(d.out)+n], text[whole:]
	}
	for _, c := range text {
		d.add(c)
	}
}

func (d *base64Decoder) add(c byte) {
	switch value := sextet(c); {
	case value >= 0:
		d.bits = d.bits<<6 | uint32(value)
		if d.count++; d.count == 4 {
			d.flush()
		}
	case c == '=' && d.count >= 2:
		d.flush()
		if d.padded < 0 {
			d.padded = len(d.out)
		}
	}
}

// flush writes the whole bytes of the current group.
func (d *base64Decoder) flush() {
	for spare := d.count*6 - 8; spare >= 0; spare -= 8 {
		d.out = append(d.out, byte(d.bits>>spare))
	}
	d.bits, d.count = 0, 0
}

func sextet(c byte) int {
	switch {
	case 'A' <= c && c <= 'Z':
		return int(c - 'A')
	case 'a' <= c && c <= 'z':
		return int(c-'a') + 26
	case '0' <= c && c <= '9':
		return int(c-'0') + 52
	case c == '+':
		return 62
	case c == '/':
		return 63
	}
	return -1
}
