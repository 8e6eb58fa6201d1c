package mimetest

import (
	"encoding/binary"
	"slices"
)

// Signed returns S/MIME signed data without signers, with indefinite lengths
// and the content in pieces. Without content it is a detached signature.
func Signed(content []byte) []byte {
	const pkcs7 = "\x06\x09\x2a\x86\x48\x86\xf7\x0d\x01\x07"
	open := func(tag byte, inner ...[]byte) []byte {
		return slices.Concat([]byte{tag, 0x80}, slices.Concat(inner...), []byte{0, 0})
	}
	var pieces []byte
	for piece := range slices.Chunk(content, 1000) {
		pieces = append(binary.BigEndian.AppendUint16(append(pieces, 0x04, 0x82), uint16(len(piece))), piece...)
	}
	if content != nil {
		pieces = open(0xa0, open(0x24, pieces))
	}
	signed := open(0x30, []byte{0x02, 1, 1}, open(0x31, open(0x30)), open(0x30, []byte(pkcs7+"\x01"), pieces), open(0x31))
	return open(0x30, []byte(pkcs7+"\x02"), open(0xa0, signed))
}
