package reader

import (
	"bytes"
	"slices"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/unicode/norm"
)

// pdfDocLetters are the characters from 0x80 to 0xa0 in PDFDocEncoding, the only
// printable ones in which it differs from Latin-1.
var pdfDocLetters = []rune("•†‡…—–ƒ⁄‹›−‰„“”‘’‚™ﬁﬂŁŒŠŸŽıłœšž\ufffd€")

// encodings returns the bytes that a producer or viewer may make of a password.
func (l *lock) encodings(password string) (encodings [][]byte) {
	add := func(secret []byte) {
		const longest = 127
		secret = secret[:min(len(secret), longest)]
		if !slices.ContainsFunc(encodings, func(known []byte) bool { return bytes.Equal(known, secret) }) {
			encodings = append(encodings, secret)
		}
	}
	add([]byte(password))
	if l.revision >= 5 {
		add(norm.NFKC.Bytes([]byte(password)))
		return encodings
	}
	// The standard wants PDFDocEncoding, Windows has its own, and browsers keep a letter's low byte.
	var pdfDoc, windows, low []byte
	for _, letter := range password {
		inWindows, _ := charmap.Windows1252.EncodeRune(letter)
		inPDFDoc := byte(letter)
		if i := slices.Index(pdfDocLetters, letter); i >= 0 {
			inPDFDoc = byte(0x80 + i)
		}
		pdfDoc, windows, low = append(pdfDoc, inPDFDoc), append(windows, inWindows), append(low, byte(letter))
	}
	add(pdfDoc)
	add(windows)
	add(low)
	return encodings
}
