// Package transfer undoes the encodings that carry files through mail. Where a
// strict decoder gives up, mail clients go on, so these decoders never fail.
// Each appends to a buffer of the caller's; start with Base64.
package transfer

import (
	"bytes"
	"slices"

	"github.com/segmentio/asm/base64"
)

const (
	// batch is how much text is gathered for one call of the vector decoder.
	// It fits the first-level cache.
	batch = 8 << 10
	// slack is room for the vector decoder, which stores whole registers.
	slack = 32
)

// Base64Room returns the capacity with which Base64 does not allocate.
func Base64Room(encoded int) int { return encoded/4*3 + 3 + slack }

// Padding is a way to take an equals sign that is not at the end of the text.
type Padding int

const (
	// EndsGroup lets it end a group of four that has a whole byte, as Python does.
	EndsGroup Padding = iota
	// FillsGroup counts it as one of the four and drops a byte for it, as Thunderbird does.
	FillsGroup
	// IsSkipped takes it for any other foreign character.
	IsSkipped
)

// HasInnerPadding reports whether the ways to take padding may differ on text.
func HasInnerPadding(text []byte) bool {
	_, after, _ := bytes.Cut(text, []byte("="))
	return slices.ContainsFunc(after, func(c byte) bool { return inAlphabet[c] })
}

// Base64 appends the decoded text to dst. It skips foreign characters and goes
// on after padding.
func Base64(dst, text []byte) []byte {
	out, _ := EndsGroup.Decode(dst, text)
	return out
}

// Decode is Base64 with this way to take padding.
//
// unpadded is the length of out at the first padding, or all of it if there is
// none: what follows may be more of the file, or a mailing list's footer.
func (p Padding) Decode(dst, text []byte) (out []byte, unpadded int) {
	d := base64Decoder{padding: p, out: dst, padded: -1}
	buffer := make([]byte, min(len(text), batch))
	for len(text) > 0 {
		var n int
		n, text = joinLines(buffer, text)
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

// base64Decoder leaves regular text to segmentio's vector decoder. That, like
// encoding/base64, stops at the first foreign character and at padding inside the
// text. Thunderbird and Python go on, so one such character would hide a PDF.
type base64Decoder struct {
	padding Padding
	out     []byte
	bits    uint32 // of an unfinished group of four
	count   int    // characters in bits
	fillers int    // equals signs among those
	padded  int    // len(out) at the first padding, or -1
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
		d.push(value)
	case c != '=':
	case d.padding == FillsGroup:
		d.fillers++
		d.push(0)
	case d.padding == EndsGroup && d.count >= 2:
		d.flush()
		d.notePadding(len(d.out))
	case d.count >= 2:
		d.notePadding(len(d.out) + d.count - 1)
	}
}

func (d *base64Decoder) push(value int) {
	d.bits = d.bits<<6 | uint32(value)
	if d.count++; d.count == 4 {
		d.flush()
	}
}

func (d *base64Decoder) notePadding(length int) {
	if d.padded < 0 {
		d.padded = length
	}
}

// flush writes the whole bytes of the current group.
func (d *base64Decoder) flush() {
	for spare := d.count*6 - 8; spare >= 8*min(d.fillers, 2); spare -= 8 {
		d.out = append(d.out, byte(d.bits>>spare))
	}
	if d.fillers > 0 {
		d.notePadding(len(d.out))
	}
	d.bits, d.count, d.fillers = 0, 0, 0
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
