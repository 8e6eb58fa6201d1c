package reader

import "github.com/pdfcpu/pdfcpu/pkg/pdfcpu/types"

// openObjectStreams adds the members of the object streams among candidates.
func (f *File) openObjectStreams(candidates []*entry) {
	for _, e := range candidates {
		if e.marks&markObjectStream == 0 || e.dataStart == 0 {
			continue
		}
		for _, reading := range f.readings(e) {
			if s, ok := reading.(*Stream); ok && s.Dict["First"] != nil {
				f.unpack(s)
			}
		}
	}
}

func (f *File) unpack(s *Stream) {
	data, ok := f.Contents(s)
	if !ok {
		return
	}
	first, _ := f.sole(s.Dict["First"]).(types.Integer)
	count, _ := f.sole(s.Dict["N"]).(types.Integer)
	header, covered, before := lexer{data: data}, 0, len(f.entries)
	// Viewers go by /N or by /First, so read as far as either says.
	for i := 0; ; i++ {
		number, numbered := header.integer()
		offset, placed := header.integer()
		if offset += int(first); !numbered || !placed || i >= int(count) && header.at > int(first) {
			break
		}
		if offset < 0 || offset > len(data) {
			if !f.isCutOff(s.entry) {
				f.failUnlessLocked("object stream %d is cut short", s.Number)
			}
			break
		}
		e := f.add(number, data[offset:])
		if e == nil {
			return
		}
		e.start, e.offset, e.packed, e.nested = s.entry.start, s.entry.offset, true, s.entry.nested
		f.link(e)
		f.checkGap(data[covered:max(covered, offset)])
		covered = max(covered, offset+e.size)
	}
	f.checkGap(data[covered:])
	if f.newest.get(s.Number) == s.entry {
		f.members[s.Number] = f.entries[before:]
	}
}

// alias also files a member under the number that a table gives it, since some
// viewers go by its index alone.
func (f *File) alias(l listing) {
	members := f.members[l.container]
	if !l.packed || l.index < 0 || l.index >= len(members) || members[l.index].number == l.number {
		return
	}
	if e := f.add(l.number, members[l.index].text); e != nil {
		e.packed = true
		f.link(e)
	}
}
