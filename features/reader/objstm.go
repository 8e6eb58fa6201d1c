package reader

import "bytes"

// openObjectStreams adds the members of the object streams among candidates.
func (f *File) openObjectStreams(candidates []*entry) {
	for _, e := range candidates {
		if e.marks&markObjectStream == 0 || e.dataStart == 0 {
			continue
		}
		for _, reading := range f.readings(e) {
			if s, ok := reading.(*Stream); ok && s.Dict["First"] != nil {
				f.unpackVariants(s)
			}
		}
		f.checkFlaws(e)
	}
}

// unpackVariants demands all the objects of each variant that decodes, and that one does.
func (f *File) unpackVariants(s *Stream) {
	whole, short, cut := false, false, f.isCutOff(s.entry)
	for _, v := range f.variants(s) {
		data, ok := f.Contents(v)
		undecoded := v.decoding != nil && v.decoding.undecoded
		complete := ok && f.unpack(v, data, undecoded)
		whole, short = whole || complete && !undecoded, short || !complete && !undecoded
		cut = cut || f.isDueToTheCut(v, v.decoded.err)
	}
	if (short || !whole && !f.PartlyLocked) && !cut {
		f.failUnlessLocked("object stream %d gives fewer objects than it declares", s.Number)
	}
}

// unpack reports whether it found as many whole objects as the stream declares.
func (f *File) unpack(s *Stream, data []byte, undecoded bool) (complete bool) {
	first, count := f.integer(f.resolveUnique(s.Dict["First"], s.entry), 0), f.integer(f.resolveUnique(s.Dict["N"], s.entry), 0)
	header, covered, before := lexer{data: data}, min(max(first, 0), len(data)), len(f.entries)
	whole := 0
	var last *entry // the member that ends at covered
	// Viewers go by /N or by /First, so read as far as either says.
	for i := 0; header.at < len(data); i++ {
		number, offset, ok := header.pair(undecoded)
		if offset += first; i >= count && header.at > first || !ok && !undecoded {
			break
		}
		if number == 0 && undecoded || offset < 0 || offset >= len(data) {
			continue
		}
		e := f.addMember(s.entry, number, data[offset:])
		if e == nil {
			return false
		}
		if !e.open {
			whole++
		}
		f.checkPackedGap(s, last, data[covered:max(covered, offset)], undecoded)
		if offset+e.size > covered {
			last, covered = e, offset+e.size
		}
	}
	f.checkPackedGap(s, last, data[covered:], undecoded)
	if members := f.entries[before:]; holdsStream(members) && (!isPlainHeader(data, first, count) || f.anyFlawed(members)) {
		f.failUnlessLocked("object stream %d holds a stream, and viewers may start or end its objects in different places", s.Number)
	}
	if hasOverlongNumber(data[:header.at]) {
		f.fail("object stream %d lists a number so long that viewers read it in different ways", s.Number)
	}
	if f.newest.get(s.Number) == s.entry && !undecoded {
		f.members[s.Number] = f.entries[before:]
	}
	return whole >= count
}

// pair reads a member's number and offset. With anyToken it takes a zero for
// whatever is not a number, as PDFium does.
func (l *lexer) pair(anyToken bool) (number, offset int, ok bool) {
	if anyToken {
		return l.anyInteger(), l.anyInteger(), true
	}
	number, numbered := l.integer()
	offset, placed := l.integer()
	return number, offset, numbered && placed
}

func (l *lexer) anyInteger() int {
	if l.skipBlanks(); l.take('(') || l.take('<') { // PDFium starts no string here
		l.take('<')
		return 0
	}
	if kind, text := l.next(); kind == wordToken && !isStrayWord(text) {
		return leadingInteger(text)
	}
	return 0
}

func (f *File) addMember(container *entry, number int, text []byte) *entry {
	e := f.add(number, text)
	if e != nil {
		e.start, e.offset, e.packed, e.nested = container.start, container.offset, true, container.nested
		f.notePackedStream(e, text[e.size:])
		f.link(e)
	}
	return e
}

// checkPackedGap looks at what lies between members. Viewers get at it when
// they place or end a member differently.
func (f *File) checkPackedGap(s *Stream, after *entry, gap []byte, undecoded bool) {
	if len(gap) <= len("\r\n") || undecoded {
		return
	}
	f.checkGap(gap)
	for l := (lexer{data: gap, at: packedStreamSize(after, gap)}); l.at < len(gap); {
		if kind, text := l.next(); kind == literalToken || kind == hexToken || kind == nameToken || bytes.HasPrefix(text, []byte("stream")) {
			f.failUnlessLocked("object stream %d holds more than the objects that it lists", s.Number)
			return
		}
	}
}

// alias also files a member under the number that a table gives it, since some
// viewers go by its index alone.
func (f *File) alias(l listing) {
	members := f.members[l.container]
	if !l.packed || l.index < 0 || l.index >= len(members) {
		return
	}
	// The first test nearly always decides, and need not fetch the entry from memory.
	if member := members[l.index]; member == f.newest.get(l.number) || member.number == l.number {
		return
	}
	if e := f.add(l.number, members[l.index].text); e != nil {
		e.packed, e.packedStream = true, members[l.index].packedStream
		f.link(e)
	}
}
