package inflate

import "encoding/binary"

// A bitReader gives out data bit by bit, the lowest of each byte first.
type bitReader struct {
	data  []byte
	at    int    // of the first byte that is not counted in bits
	bits  uint64 // those above count are zero, or already right
	count int    // below zero once more were taken than data has
}

// refill leaves at least 56 bits, or all that there are. It works on copies,
// so that a loop can keep them in registers.
func refill(data []byte, at int, bits uint64, count int) (int, uint64, int) {
	if at+8 <= len(data) {
		return at + (63-count)>>3, bits | binary.LittleEndian.Uint64(data[at:at+8])<<(count&63), count | 56
	}
	for ; count < 56 && at < len(data); at, count = at+1, count+8 {
		bits |= uint64(data[at]) << (count & 63)
	}
	return at, bits, count
}

// peek returns the next 16 bits or more. Past the end of data they are zero.
func (r *bitReader) peek() uint64 {
	if r.count < 16 {
		r.at, r.bits, r.count = refill(r.data, r.at, r.bits, r.count)
	}
	return r.bits
}

func (r *bitReader) skip(n int) { r.bits, r.count = r.bits>>(n&63), r.count-n }

func (r *bitReader) take(n int) int {
	value := r.peek() & (1<<n - 1)
	r.skip(n)
	return int(value)
}

func (r *bitReader) overran() bool { return r.count < 0 }

// align drops the rest of the current byte, and gives back the bytes read ahead.
func (r *bitReader) align() { r.at, r.bits, r.count = r.at-r.count>>3, 0, 0 }
