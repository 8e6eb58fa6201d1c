package reader

import (
	"bytes"
	"slices"
	"unicode"
)

// dialect is one way to read syntax that the standard does not allow. An object
// that holds such syntax has a reading in each.
type dialect uint8

const (
	// common is how most viewers read, and how every viewer reads correct syntax.
	common dialect = iota
	// pdfium takes the bytes 0x80 and 0xff for white space, computes with any two
	// bytes after a # as if they were digits, and ends an array at a stray word.
	pdfium
	// poppler takes a byte that should be a hexadecimal digit for a zero.
	poppler
	// pdfjs keeps what follows a NUL in a name.
	pdfjs
)

var dialects = [...]dialect{common, pdfium, poppler, pdfjs}

// name undoes a name's #xx escapes. Outside pdf.js it ends at a NUL, as it does
// for a viewer that keeps names as C strings.
func (d dialect) name(text []byte) []byte {
	if !slices.Contains(text, '#') { // faster than bytes.IndexByte on so few
		return text
	}
	var plain []byte
	for i := 0; i < len(text); i++ {
		c := text[i]
		if c == '#' && i+2 < len(text) {
			if value, ok := d.escape(text[i+1], text[i+2]); ok {
				c, i = value, i+2
			}
		}
		if c == 0 && d != pdfjs {
			break
		}
		plain = append(plain, c)
	}
	return plain
}

func (d dialect) escape(first, second byte) (value byte, ok bool) {
	high, low := hexValue(first), hexValue(second)
	switch {
	case d == pdfium:
		return anyDigit(first)<<4 + anyDigit(second), true
	case d == poppler && high >= 0:
		return byte(high<<4 | max(low, 0)), true
	}
	return byte(high<<4 | low), high >= 0 && low >= 0
}

// anyDigit continues the hexadecimal digits through the alphabet and beyond.
func anyDigit(c byte) byte {
	if c < unicode.MaxASCII {
		c = byte(unicode.ToUpper(rune(c)))
	}
	if c > '9' {
		return c - 'A' + 10
	}
	return c - '0'
}

// hex returns the bytes of a hexadecimal string.
func (d dialect) hex(text []byte) []byte {
	if d == poppler {
		text = bytes.Clone(text)
		for i, c := range text {
			if isStrayInHex(c) {
				text[i] = '0'
			}
		}
	}
	return unhex(text)
}

var strayInHex = func() (set [256]bool) {
	for c := range set {
		set[c] = hexValue(byte(c)) < 0 && classOf[c] != blank
	}
	return set
}()

func isStrayInHex(c byte) bool { return strayInHex[c] }

var overlongZeros = bytes.Repeat([]byte("0"), 240)

// hasOverlongNumber reports whether PDFium, which keeps 256 bytes of a word, may
// read a number in text as a smaller one.
func hasOverlongNumber(text []byte) bool {
	const few = 16 // which are far quicker to look for
	return len(text) > len(overlongZeros) && bytes.Contains(text, overlongZeros[:few]) && bytes.Contains(text, overlongZeros)
}

// varies reports whether the dialects read a name or a word in different ways.
func varies(text []byte) bool {
	for i, c := range text {
		if classOf[c] == pdfiumBlank {
			return true
		}
		if c == '#' && i+2 < len(text) {
			if value, ok := common.escape(text[i+1], text[i+2]); !ok || value == 0 {
				return true
			}
		}
	}
	return false
}
