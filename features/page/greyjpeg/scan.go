package greyjpeg

import (
	"bytes"
	"slices"
)

// A scan goes over the picture once, for some of its components. In a
// progressive file it has only a band of their coefficients, and only some bits of those.
type scan struct {
	*bitReader
	parts       []part
	first, last uint     // of the band, in zigzag order
	shift       uint     // the lowest of the bits
	refines     bool     // the higher bits came in an earlier scan
	emptyBlocks int      // how many more have no new coefficient in the band
	painter     *painter // nil in a progressive file
}

// A part is a component in a scan.
type part struct {
	component
	isGrey bool
	dc, ac *huffman
	level  int16 // the first coefficient of the last block
}

func (d *decoder) readScan(header []byte) bool {
	s := d.newScan(header)
	if s == nil || d.steps[d.greySteps] == nil {
		return false
	}
	switch progressive := d.blocks != nil; {
	case progressive && !s.isProgressive(), !progressive && !s.isWhole(len(d.components)):
		return false
	case !progressive:
		s.painter = newPainter(d.grey, d.steps[d.greySteps])
	case !s.parts[0].isGrey:
		d.skipScan()
		return true
	}
	d.scanned = true
	return d.readUnits(s)
}

// isWhole reports whether the scan has all of the picture, so that every pixel gets painted.
func (s *scan) isWhole(components int) bool {
	return len(s.parts) == components && s.first == 0 && s.last == blockSize-1 && s.shift == 0 && !s.refines
}

// isProgressive reports whether the scan has only the first coefficients, or a band of the others for one component.
func (s *scan) isProgressive() bool {
	return s.first == 0 && s.last == 0 || 0 < s.first && s.first <= s.last && s.last < blockSize && len(s.parts) == 1
}

func (d *decoder) newScan(header []byte) *scan {
	if len(header) < 6 || len(header) != 4+2*int(header[0]) {
		return nil
	}
	band := header[len(header)-3:]
	s := &scan{bitReader: &d.bits, first: uint(band[0]), last: uint(band[1]), shift: uint(band[2] & 0xf), refines: band[2]>>4 != 0}
	previous := -1
	for entry := range slices.Chunk(header[1:len(header)-3], 2) {
		i := slices.IndexFunc(d.components, func(c component) bool { return c.id == entry[0] })
		dc, ac := int(entry[1]>>4), int(entry[1]&0xf)
		if i <= previous || max(dc, ac) >= tables {
			return nil
		}
		s.parts = append(s.parts, part{component: d.components[i], isGrey: i == 0, dc: &d.codes[0][dc], ac: &d.codes[1][ac]})
		previous = i
	}
	if len(s.parts) == 1 {
		s.parts[0].across, s.parts[0].down = 1, 1
	}
	return s
}

func (d *decoder) skipScan() {
	d.rest = d.bits.load(d.rest)
	for len(d.rest) >= 2 && firstRestart <= d.rest[1] && d.rest[1] <= lastRestart {
		d.rest = d.bits.load(d.rest[2:])
	}
}

func (d *decoder) readUnits(s *scan) bool {
	d.rest = s.load(d.rest)
	units := d.units(s.parts[0].component)
	for y := range units.Y {
		for x := range units.X {
			if n := y*units.X + x; d.interval > 0 && n > 0 && n%d.interval == 0 && !d.restart(s, n/d.interval-1) {
				return false
			}
			if !d.readUnit(s, x, y) {
				return false
			}
		}
	}
	return s.emptyBlocks == 0
}

// restart goes on after the scan's nth restart marker.
func (d *decoder) restart(s *scan, n int) bool {
	rest, found := bytes.CutPrefix(d.rest, []byte{0xff, firstRestart + byte(n%8)})
	d.rest = s.load(rest)
	for i := range s.parts {
		s.parts[i].level = 0
	}
	return found && s.emptyBlocks == 0
}

// readUnit must read the blocks of colour too, to learn where they end.
func (d *decoder) readUnit(s *scan, x, y int) bool {
	for i := range s.parts {
		p := &s.parts[i]
		for row := y * p.down; row < (y+1)*p.down; row++ {
			for column := x * p.across; column < (x+1)*p.across; column++ {
				b := new(block)
				if p.isGrey && d.blocks != nil {
					b = &d.blocks[row*d.grey.Stride/side+column]
				}
				if !s.readBlock(p, b) || s.at > s.end {
					return false
				}
				if p.isGrey && s.painter != nil {
					s.painter.paint(b, column, row)
				}
			}
		}
	}
	return true
}

func (s *scan) readBlock(p *part, b *block) bool {
	switch {
	case s.refines && s.first == 0:
		b[0] |= int16(s.take(1) << s.shift)
		return true
	case s.refines:
		return s.refineBand(p.ac, b)
	case s.emptyBlocks > 0:
		s.emptyBlocks--
		return true
	case s.first > 0:
		return s.readBand(p.ac, b, s.first)
	}
	bits := s.peek()
	c := p.dc.find(bits)
	if c.length == 0 || c.symbol > 0xf {
		return false
	}
	s.at += uint(c.length + c.symbol)
	p.level += signed(bits<<c.length, uint(c.symbol))
	b[0] = p.level << s.shift
	return s.readBand(p.ac, b, 1) && s.emptyBlocks == 0
}

// A symbol of a band says how many coefficients are 0, and how many bits the next
// one has. One without bits ends the band, unless it has the most zeros.
const mostZeros = 15

func (c code) zerosAndSize() (zeros, size uint) { return uint(c.symbol >> 4), uint(c.symbol & 0xf) }

func (s *scan) readBand(table *huffman, b *block, k uint) bool {
	for r := s.bitReader; k <= s.last; k++ { // each % spares a check of its operand
		bits := r.peek()
		c := table.find(bits)
		zeros, size := c.zerosAndSize()
		r.at += uint(c.length) + size
		if size == 0 && zeros < mostZeros {
			if zeros > 0 {
				s.emptyBlocks = 1<<zeros + r.take(zeros) - 1
			}
			return c.length != 0
		}
		k += zeros
		b[zigzag[k%blockSize]%blockSize] = signed(bits<<(c.length%64), size) << (s.shift % 16)
	}
	return k == s.last+1
}

// refineBand reads one more bit of each coefficient. The symbols tell only of those that were 0 so far.
func (s *scan) refineBand(table *huffman, b *block) bool {
	k := s.first
	for ; s.emptyBlocks == 0 && k <= s.last; k++ {
		c := table.find(s.peek())
		zeros, size := c.zerosAndSize()
		if s.at += uint(c.length); c.length == 0 || size > 1 {
			return false
		}
		if size == 0 && zeros < mostZeros {
			s.emptyBlocks = 1<<zeros + s.take(zeros)
			break
		}
		value := signed(s.peek(), size) << s.shift
		s.at += size
		if k = s.refineUpTo(b, k, zeros); k > s.last {
			return false
		}
		b[zigzag[k]] = value
	}
	if s.emptyBlocks > 0 {
		s.emptyBlocks--
		s.refineUpTo(b, k, blockSize)
	}
	return true
}

// refineUpTo passes so many zeros from k on, and returns the place of the next. It refines the coefficients between them.
func (s *scan) refineUpTo(b *block, k, zeros uint) uint {
	for ; k <= s.last; k++ {
		switch value := &b[zigzag[k]]; {
		case *value != 0:
			*value += (*value>>15 | 1) * int16(s.take(1)) << s.shift
		case zeros == 0:
			return k
		default:
			zeros--
		}
	}
	return k
}
