package transfer

import "bytes"

// IsHexPDF reports whether text starts with "%PDF-" in hexadecimal, as xs:hexBinary writes it.
func IsHexPDF(text []byte) bool {
	return bytes.HasPrefix(text, []byte("255044462D")) || bytes.HasPrefix(text, []byte("255044462d"))
}

// Hex appends the decoded text to dst, and skips foreign characters.
func Hex(dst, text []byte) []byte {
	var high byte
	isHalf := false
	for _, c := range text {
		if digit := nibble(c); digit < 16 {
			if isHalf {
				dst = append(dst, high<<4|digit)
			}
			high, isHalf = digit, !isHalf
		}
	}
	return dst
}
