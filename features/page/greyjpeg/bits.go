package greyjpeg

import (
	"bytes"
	"encoding/binary"
)

// A bitReader holds the coded data between two markers.
type bitReader struct {
	data    []byte
	at, end uint // in bits
}

// overrun is more bytes than a block can take, so the end is checked only between blocks.
const overrun = 8 * blockSize

// load takes the data up to the next marker, without the 0 that follows each 0xff in it. It returns the rest.
func (r *bitReader) load(file []byte) []byte {
	data := r.data[:0]
	for {
		i := bytes.IndexByte(file, 0xff)
		if i < 0 {
			i = len(file)
		}
		if data, file = append(data, file[:i]...), file[i:]; len(file) < 2 || file[1] != 0 {
			r.at, r.end = 0, 8*uint(len(data))
			return file
		}
		data, file = append(data, 0xff), file[2:]
	}
}

// peek returns at least 57 bits, the next one highest.
func (r *bitReader) peek() uint64 { return binary.BigEndian.Uint64(r.data[r.at/8:]) << (r.at % 8) }

func (r *bitReader) take(n uint) int {
	bits := r.peek() >> (64 - n)
	r.at += n
	return int(bits)
}

// signed returns the number in the highest size bits. It is negative if they start with 0.
func signed(bits uint64, size uint) int16 {
	return int16(bits>>1>>((63-size)%64)) + int16(^int64(bits)>>63)&(1-1<<(size%16))
}

const shortCode, longestCode = 9, 16

// A huffman table finds a short code by one look-up, and a longer one by its length.
type huffman struct {
	short   [1 << shortCode]code
	counts  []byte // of the codes of each length
	symbols []byte
}

// A code of length 0 is none.
type code struct{ length, symbol uint8 }

// read sets the table, and returns what follows its definition.
func (h *huffman) read(body []byte) (rest []byte, ok bool) {
	if len(body) < longestCode {
		return nil, false
	}
	*h = huffman{counts: body[:longestCode], symbols: body[longestCode:]}
	rest, used := h.symbols, 0
	for i, count := range h.counts {
		length, share := uint8(i+1), 1<<(longestCode-1-i)
		if int(count) > len(rest) || used+int(count)*share > 1<<longestCode {
			return nil, false
		}
		for _, symbol := range rest[:count] {
			const unit = 1 << (longestCode - shortCode)
			for k := range share / unit {
				h.short[used/unit+k] = code{length, symbol}
			}
			used += share
		}
		rest = rest[count:]
	}
	return rest, true
}

// find returns the code that the bits start with.
func (h *huffman) find(bits uint64) code {
	if c := h.short[bits>>(64-shortCode)]; c.length != 0 {
		return c
	}
	first, symbols := uint64(0), h.symbols
	for i, count := range h.counts {
		if n := bits>>(63-i) - first; n < uint64(count) {
			return code{uint8(i + 1), symbols[n]}
		}
		first, symbols = 2*(first+uint64(count)), symbols[count:]
	}
	return code{}
}
