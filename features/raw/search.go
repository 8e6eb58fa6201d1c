package raw

import (
	"bytes"
	"encoding/binary"
	"encoding/hex"
	"math/bits"
)

// Most of a PDF is compressed data, where nothing matches, so the search is
// built to get through that quickly. Wherever three bytes of a word lie, two of
// them form a pair at an even offset. One look-up in pairs therefore rules out
// two offsets, and in random data one pair in a thousand passes.

// pairs is 1 for the first and the last two bytes of each trigger.
var pairs [1 << 16]uint8

// init fills pairs directly. A copy would touch all its pages of memory at each start.
func init() {
	triggers := []string{"obj", "tre", "tra", "xre", "%EO"} // as in word, below
	for _, name := range knownNames {
		escapedFirst := "/#" + hex.EncodeToString([]byte(name.text[:1]))
		triggers = append(triggers, "/"+name.text, "/"+name.text[:1]+"#", escapedFirst)
	}
	for _, t := range triggers {
		pairs[binary.LittleEndian.Uint16([]byte(t))] = 1
		pairs[binary.LittleEndian.Uint16([]byte(t[1:]))] = 1
	}
}

func (p *pass) findWords(at, end int) {
	for at+2 <= end {
		at += prefixWithoutPairs(p.data[at:end])
		step := p.data[at:min(at+pairsStep, end)]
		var found uint // a bit for each offset, which takes no branch that the CPU would have to guess
		for i := len(step)&^1 - 2; i >= 0; i -= 2 {
			found = found<<2 | uint(pairs[binary.LittleEndian.Uint16(step[i:])])
		}
		for ; found != 0; found &= found - 1 {
			pair := at + bits.TrailingZeros(found)
			if pair > 0 {
				p.word(pair - 1)
			}
			p.word(pair)
		}
		at += len(step)
	}
}

const pairsStep = 16

// prefixWithoutPairs returns how much of data, in whole steps, holds none of the pairs.
func prefixWithoutPairs(data []byte) int {
	le := binary.LittleEndian
	at := 0
	for ; at+pairsStep <= len(data); at += pairsStep {
		d := (*[pairsStep]byte)(data[at:])
		if pairs[le.Uint16(d[0:])]|pairs[le.Uint16(d[2:])]|pairs[le.Uint16(d[4:])]|pairs[le.Uint16(d[6:])]|
			pairs[le.Uint16(d[8:])]|pairs[le.Uint16(d[10:])]|pairs[le.Uint16(d[12:])]|pairs[le.Uint16(d[14:])] != 0 {
			break
		}
	}
	return at
}

// word counts the word whose trigger starts at the offset, if there is one.
func (p *pass) word(at int) {
	switch p.data[at] {
	case '/':
		p.name(at)
	case 'o':
		if p.has(at, "obj") {
			p.objectKeyword(at)
		}
	case 't':
		if p.has(at-1, "stream") {
			p.streamKeyword(at - 1)
		} else if p.has(at, "trailer") {
			p.trailer.count(p.standsApart(at, "trailer", nonWord))
		}
	case 'x':
		if p.has(at, "xref") {
			p.xrefKeyword(at)
		}
	case '%':
		if p.has(at, "%EOF") {
			p.eofs.add(at + 1)
		}
	}
}

// findBoxes searches apart from findWords, because pairs of digits are too
// common to serve as triggers.
func (p *pass) findBoxes(at, end int) {
	for {
		i := bytes.IndexByte(p.data[at:end], '[')
		if i < 0 {
			return
		}
		p.box(at + i)
		at += i + 1
	}
}
