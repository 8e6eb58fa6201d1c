package raw

func (p *pass) objectKeyword(at int) {
	if start := at - len("end"); p.has(start, "end") {
		p.endobj.count(p.is(start-1, space) && p.is(at+len("obj"), space))
		p.objectLengths.end(start)
		return
	}
	if p.obj.count(p.followsTwoNumbers(at)) {
		p.objectLengths.start(at)
	}
	if p.mayStartObject(at) {
		p.objects = append(p.objects, at)
	}
}

// objectLengths pairs the keywords by their order, not by their offsets, so one stray endobj
// shifts every later pair.
type objectLengths struct {
	series
	starts []int // from next on, they await their ends
	next   int
	early  int // ends that came before their starts, and so give no length
}

func (o *objectLengths) start(at int) {
	if o.early > 0 {
		o.early--
	} else {
		o.starts = append(o.starts, at)
	}
}

func (o *objectLengths) end(at int) {
	if len(o.starts) == 0 {
		o.early++
		return
	}
	o.add(at - o.starts[o.next])
	if o.next++; o.next == len(o.starts) {
		o.starts, o.next = o.starts[:0], 0
	}
}

func (p *pass) followsTwoNumbers(at int) bool {
	for _, c := range [...]class{space, digit, space, digit} {
		if !p.is(at-1, c) {
			return false
		}
		at = p.skipBack(at, c)
	}
	return true
}

// mayStartObject reports whether the token before an obj can be a number. A
// line end will do, because a comment may hide the number from us.
func (p *pass) mayStartObject(at int) bool {
	for p.is(at-1, blank) && !p.is(at-1, lineEnd) {
		at--
	}
	return p.is(at-1, digit|lineEnd) || p.has(at-1, ".") || p.has(at-1, "-") || p.has(at-1, "+")
}

func (p *pass) xrefKeyword(at int) {
	if start := at - len("start"); p.has(start, "start") {
		p.startxref.count(p.standsApart(start, "startxref", nonWord))
	} else {
		p.xref.count(p.standsApart(at, "xref", nonWord))
	}
}

func (p *pass) standsApart(at int, word string, after class) bool {
	return p.is(at-1, nonWord) && p.is(at+len(word), after)
}

// shortestStream is the least distance from a stream to the endstream that
// closes it.
const shortestStream = 8

func (p *pass) streamKeyword(at int) {
	end := at - len("end")
	if !p.has(end, "end") {
		if p.stream.count(p.standsApart(at, "stream", space)) && p.streamStart == 0 {
			p.streamStart = at
		}
		return
	}
	counted := p.endstream.count(p.standsApart(end, "endstream", space))
	if counted && p.streamStart != 0 && end-p.streamStart >= shortestStream {
		p.streamLengths.add(end - p.streamStart)
		p.streamStart = 0
	}
}

// box looks for an array of four numbers at a "[".
func (p *pass) box(bracket int) {
	first := p.skip(bracket+1, space)
	at := first
	for i := range 4 {
		end := p.skipNumber(at)
		if end == at || i < 3 && !p.is(end, space) {
			return
		}
		at = p.skip(end, space)
	}
	if p.has(at, "]") {
		p.boxes.add(first)
	}
}

// skipNumber returns the end of the decimal number at the offset, or the
// offset if there is none.
func (p *pass) skipNumber(at int) int {
	start := at
	if p.has(at, "-") || p.has(at, "+") {
		start++
	}
	end := p.skip(start, digit)
	if p.has(end, ".") && (end > start || p.is(end+1, digit)) {
		end = p.skip(end+1, digit)
	}
	if end == start {
		return at
	}
	return end
}
