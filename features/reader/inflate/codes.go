package inflate

import (
	"bytes"
	"slices"
	"sync"
)

// The sizes of the alphabets. The last two of each must not occur in data.
const (
	literalSymbols  = 288
	distanceSymbols = 32
	endSymbol       = 256
)

// codes are the two Huffman codes of a block.
type codes struct {
	literals  table // and lengths, and the end of the block
	distances table
}

var literalMeanings, distanceMeanings = func() (literals [literalSymbols]entry, distances [distanceSymbols]entry) {
	for symbol := range endSymbol {
		literals[symbol] = newEntry(isLiteral, symbol, 0)
	}
	literals[endSymbol] = isEnd
	fillRanges(literals[endSymbol+1:literalSymbols-3], 3, 4)
	literals[literalSymbols-3] = newEntry(isRange, 258, 0)
	fillRanges(distances[:distanceSymbols-2], 1, 2)
	return literals, distances
}()

// fillRanges lays ranges end to end. After the first two groups, each group
// has one more extra bit.
func fillRanges(meanings []entry, value, group int) {
	for i := range meanings {
		extraBits := max(i/group-1, 0)
		meanings[i] = newEntry(isRange, value, extraBits)
		value += 1 << extraBits
	}
}

func run(length uint8, count int) []uint8 { return bytes.Repeat([]uint8{length}, count) }

var fixedCodes = sync.OnceValue(func() *codes {
	c := new(codes)
	c.literals.build(slices.Concat(run(8, 144), run(9, 112), run(7, 24), run(8, 8)), literalMeanings[:])
	c.distances.build(run(5, distanceSymbols), distanceMeanings[:])
	return c
})

// read takes the codes from the head of a block. They come as the length of
// each symbol's code, and those lengths are in a third code.
func (c *codes) read(r *bitReader) error {
	literals, distances, given := 257+r.take(5), 1+r.take(5), 4+r.take(4)
	if literals > literalSymbols-2 || distances > distanceSymbols-2 {
		return ErrCorrupt
	}
	order := [...]uint8{16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15}
	var thirdLengths [len(order)]uint8
	for _, symbol := range order[:given] {
		thirdLengths[symbol] = uint8(r.take(3))
	}
	var lengths [literalSymbols + distanceSymbols]uint8
	third := &c.distances // which is free until the lengths are read
	if !third.build(thirdLengths[:], literalMeanings[:]) || !readLengths(r, third, lengths[:literals+distances]) ||
		!c.literals.build(lengths[:literals], literalMeanings[:]) || !c.distances.build(lengths[literals:][:distances], distanceMeanings[:]) {
		return ErrCorrupt
	}
	return nil
}

func readLengths(r *bitReader, code *table, lengths []uint8) bool {
	const repeatLast, fewZeros, manyZeros = 16, 17, 18
	for i := 0; i < len(lengths); {
		e := code.quick[r.peek()&quickMask]
		if r.skip(e.size()); e&isLiteral == 0 {
			return false
		}
		switch symbol := e.base(); symbol {
		default:
			lengths[i] = uint8(symbol)
			i++
		case fewZeros:
			i += 3 + r.take(3)
		case manyZeros:
			i += 11 + r.take(7)
		case repeatLast:
			end := i + 3 + r.take(2)
			if i == 0 || end > len(lengths) {
				return false
			}
			for ; i < end; i++ {
				lengths[i] = lengths[i-1]
			}
		}
		if i > len(lengths) {
			return false
		}
	}
	return true
}
