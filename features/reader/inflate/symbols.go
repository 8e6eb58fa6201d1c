package inflate

// word is the number of bytes that one instruction copies.
const word = 16

// decodeSymbols goes on until the block ends or out is full. Nearly all the
// time is spent here, so the usual cases call nothing that is not inlined.
func (d *Decoder) decodeSymbols(out []byte) ([]byte, error) {
	c, data, at, bits, count := d.codes, d.data, d.at, d.bits, d.count
	end := len(out)
	out = out[:cap(out)]
	at, bits, count = refill(data, at, bits, count)
	e := c.literals.quick[bits&quickMask]
	err := ErrFull
	for len(out)-end >= Margin {
		// e was looked up ahead, which lets that overlap with the copying.
		for e&isLiteral != 0 && count >= 2*quickBits {
			out[end] = byte(e.base())
			end, bits, count = end+1, bits>>e.size(), count-e.size()
			e = c.literals.quick[bits&quickMask]
		}
		at, bits, count = refill(data, at, bits, count) // enough for a length and a distance
		if e&isLong != 0 {
			e = c.literals.long(bits)
		}
		length := e.value(bits)
		bits, count = bits>>e.size(), count-e.size()
		if e&isLiteral != 0 && count >= 0 {
			out[end] = byte(length)
			end, e = end+1, c.literals.quick[bits&quickMask]
			continue
		}
		if e&isRange == 0 {
			err = d.endBlock(e, count)
			break
		}
		if e = c.distances.quick[bits&quickMask]; e&isLong != 0 {
			e = c.distances.long(bits)
		}
		distance := e.value(bits)
		bits, count = bits>>e.size(), count-e.size()
		if e&isRange == 0 || distance > end || count < 0 {
			err = ErrCorrupt
			break
		}
		at, bits, count = refill(data, at, bits, count)
		e = c.literals.quick[bits&quickMask]
		if distance >= word {
			copyWord(out, end, end-distance)
			copyWord(out, end+word, end+word-distance)
			for i := 2 * word; i < length; i += word {
				copyWord(out, end+i, end+i-distance)
			}
		} else {
			repeat(out[end-distance:], distance, length)
		}
		end += length
	}
	d.at, d.bits, d.count = at, bits, count
	return out[:end], err
}

// endBlock takes a code that adds nothing to the output, and the bits left after it.
func (d *Decoder) endBlock(e entry, count int) error {
	if e&isEnd == 0 || count < 0 {
		return ErrCorrupt
	}
	d.state = betweenBlocks
	return nil
}

func copyWord(out []byte, to, from int) {
	*(*[word]byte)(out[to : to+word]) = *(*[word]byte)(out[from : from+word])
}

// repeat adds length bytes to a pattern that is shorter than a word.
func repeat(out []byte, period, length int) {
	for i := range min(length, word) {
		out[period+i] = out[i]
	}
	if length <= word {
		return
	}
	pattern, step := [word]byte(out), word-word%period
	for i := step; i < period+length; i += step {
		*(*[word]byte)(out[i:]) = pattern
	}
}
