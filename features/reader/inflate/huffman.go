package inflate

import "math/bits"

const (
	longestCode = 15
	// Codes of up to quickBits take one look-up. A larger table would cost short
	// streams more to fill than it saves long ones.
	quickBits = 10
	quickMask = 1<<quickBits - 1
)

// An entry says what a code means and how many bits it takes.
//
//	bits 0-5: the length of the code and its extra bits together
//	bits 8-11: the length of the code
//	bits 12-15: one of the flags, or none for a code that must not occur
//	bits 16-31: the value, to which the extra bits are added
type entry uint32

const (
	isLiteral entry = 1 << (12 + iota)
	isRange         // of lengths or of distances
	isEnd
	isLong // the code is longer than quickBits
)

func newEntry(flag entry, value, extraBits int) entry {
	return flag | entry(value)<<16 | entry(extraBits)
}

func (e entry) withCode(length int) entry { return e + entry(length<<8|length) }
func (e entry) size() int                 { return int(e & 63) }
func (e entry) base() int                 { return int(e >> 16) }

// value takes the input from the start of the code.
func (e entry) value(input uint64) int {
	return e.base() + int(input&(1<<(e&63)-1)>>(e>>8&15))
}

// A table decodes one Huffman code.
type table struct {
	quick [1 << quickBits]entry
	// sorted is in the order of the codes. Those of one length are consecutive
	// numbers, from first[length], and start at sorted[start[length]].
	sorted [literalSymbols]entry
	first  [longestCode + 1]int
	start  [longestCode + 2]int
}

// build makes the code that gives each symbol its length, and reports whether
// there is one. Like zlib, it lets only a code of one bit or none leave gaps.
func (t *table) build(lengths []uint8, meanings []entry) bool {
	var counts [longestCode + 1]int
	for _, length := range lengths {
		if length > 0 {
			counts[length&longestCode]++
		}
	}
	next := 0
	for length := 1; length <= longestCode; length++ {
		next <<= 1
		t.first[length], t.start[length+1] = next, t.start[length]+counts[length]
		next += counts[length]
	}
	if used := t.start[longestCode+1]; next != 1<<longestCode && (used > 1 || used != counts[1]) {
		return false
	}
	free := t.start
	for symbol, length := range lengths {
		if length > 0 {
			t.sorted[free[length]] = meanings[symbol].withCode(int(length))
			free[length]++
		}
	}
	t.fillQuick(next == 1<<longestCode)
	return true
}

// fillQuick indexes by the input, which holds a code's first bit lowest. So the
// table for one more bit starts as two copies of the one before.
func (t *table) fillQuick(complete bool) {
	t.quick[0] = isLong
	if !complete {
		t.quick[0] = entry(0).withCode(1)
	}
	for length := 1; length <= quickBits; length++ {
		half := 1 << (length - 1)
		copy(t.quick[half:], t.quick[:half])
		for i, e := range t.sorted[t.start[length]:t.start[length+1]] {
			t.quick[bits.Reverse16(uint16(t.first[length]+i))>>(16-length)&quickMask] = e
		}
	}
}

// long finds a code that quick has no room for.
func (t *table) long(input uint64) entry {
	code := int(bits.Reverse16(uint16(input)))
	for length := quickBits + 1; ; length++ {
		if i := t.start[length] + code>>(16-length) - t.first[length]; i < t.start[length+1] {
			return t.sorted[i]
		}
	}
}
