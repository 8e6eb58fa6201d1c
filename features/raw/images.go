package raw

import "bytes"

// images counts image dictionaries. It remembers how far it has searched, or a
// file full of /Height would take quadratic time.
type images struct {
	count  int
	pixels float64

	searched int // the search for an opening "<<" has covered all before this
	start    int // just after that "<<"; 0 if there is none
	stop     int // the next ">>" or LF, or the end of the file
}

// maxSide keeps the sum of pixels finite.
const maxSide = 1e15

// image looks for an image dictionary around a /Height.
func (p *pass) image(slash int) {
	m := &p.images
	if slash < m.searched {
		return
	}
	if i := bytes.LastIndexByte(p.data[m.searched:slash], '<'); i >= 0 {
		m.start = 0
		if i > 0 && p.data[m.searched+i-1] == '<' {
			m.start = m.searched + i + 1
		}
	}
	m.searched = slash
	height, end, ok := p.side(slash + len("/Height"))
	if !ok || m.start == 0 {
		return
	}
	m.stop = max(m.stop, end)
	for m.stop < len(p.data) && p.data[m.stop] != '\n' && !p.has(m.stop, ">>") {
		m.stop++
	}
	if !p.has(m.stop, ">>") {
		return
	}
	if width, ok := p.lastWidth(m.start, m.stop); ok {
		m.count++
		m.pixels += height * width
	}
	m.start, m.searched = 0, m.stop
}

func (p *pass) lastWidth(start, stop int) (float64, bool) {
	for {
		i := bytes.LastIndex(p.data[start:stop], []byte("/Width"))
		if i < 0 {
			return 0, false
		}
		stop = start + i
		if width, _, ok := p.side(stop + len("/Width")); ok {
			return width, true
		}
	}
}

// side reads the space and digits that follow /Height or /Width.
func (p *pass) side(at int) (pixels float64, end int, ok bool) {
	start := p.skip(at, space)
	end = p.skip(start, digit)
	for _, c := range p.data[start:end] {
		pixels = min(pixels*10+float64(c-'0'), maxSide)
	}
	return pixels, end, at < start && start < end
}
