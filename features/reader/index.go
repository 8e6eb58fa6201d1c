package reader

import (
	"bytes"
	"cmp"
	"slices"
)

// index makes an entry of everything that looks like an object. That includes
// what lies in a stream's data, where a cross-reference table can point too.
func (f *File) index(keywords []int) {
	floor := 0
	for _, keyword := range keywords {
		if !f.addHeader(floor, keyword) {
			break
		}
		floor = keyword
	}
	f.measureStreams()
}

// addHeader reads "7 0" backwards from the keyword. It lists "1.7 0 obj" under
// both numbers, as viewers take either. It reports false past a limit.
func (f *File) addHeader(floor, keyword int) bool {
	generation, text := lastNumber(f.data[floor:keyword])
	if sign := bytes.LastIndexAny(generation, "+-"); sign > 0 && isDigit(generation[sign-1]) { // poppler reads "7-0" as two numbers
		if f.addAt(leadingInteger(generation), leadingInteger(generation[sign:]), floor+len(text), keyword+len("obj")) == nil {
			return false
		}
	}
	word, text := lastNumber(text)
	if len(word) > 0 && !isDigit(word[0]) && len(bytes.TrimLeft(word, "+-")) == 0 { // pdf.js joins a sign to the next line
		word, text = lastNumber(text)
	}
	if len(generation) == 0 || len(word) == 0 {
		return true
	}
	if hasOverlongNumber(word) || hasOverlongNumber(generation) {
		f.fail("an object's number is so long that viewers read it in different ways")
	}
	add := func(number int) bool {
		return f.addAt(number, leadingInteger(generation), floor+len(text), keyword+len("obj")) != nil
	}
	if number, size := leadingDigits(word); size == len(word) {
		return add(number)
	}
	first := leadingInteger(word)
	last, hasLast := atoi(word[bytes.LastIndexAny(word, "+-.")+1:])
	if hasLast && last != first && !add(last) {
		return false
	}
	joined := leadingInteger(bytes.ReplaceAll(word, []byte("-"), nil)) // pdf.js reads 1-2 as 12
	if joined != first && (!hasLast || joined != last) && !add(joined) {
		return false
	}
	return add(first)
}

func lastNumber(text []byte) (word, before []byte) {
	for {
		endsLine := false
		for len(text) > 0 && classOf[text[len(text)-1]]&blank != 0 {
			last := text[len(text)-1]
			text, endsLine = text[:len(text)-1], endsLine || last == '\r' || last == '\n'
		}
		if !endsLine {
			break
		}
		line := text[bytes.LastIndexAny(text, "\r\n")+1:]
		if comment := bytes.IndexByte(line, '%'); comment >= 0 {
			text = text[:len(text)-len(line)+comment]
		}
	}
	start := len(text)
	for start > 0 && isNumeric(text[start-1]) {
		start--
	}
	return text[start:], text[:start]
}

// addAt adds the object whose value starts at offset. It returns nil past a limit.
func (f *File) addAt(number, generation, start, offset int) *entry {
	e := f.add(number, f.data[offset:])
	if e == nil {
		return nil
	}
	e.generation, e.start, e.offset = generation, start, offset
	after := lexer{data: f.data, at: offset + e.size}
	after.skipBlanks()
	if f.Afford(after.at-offset-e.size) && !e.open && after.keyword("stream") {
		f.findData(e, after.at)
		if e.hasF {
			e.marks |= markActive | markRisky
		}
	}
	f.link(e)
	return e
}

func (f *File) add(number int, from []byte) *entry {
	if len(f.entries) >= f.options.MaxObjects {
		f.fail("it has more objects than limits.objects")
		return nil
	}
	e := f.newEntry(number, from)
	if e != nil {
		f.entries = append(f.entries, e)
	}
	return e
}

func (f *File) newEntry(number int, from []byte) *entry {
	e := f.scratch.newEntry()
	e.number = number
	e.skim(from)
	e.text = from[:e.size]
	if e.depth > f.options.MaxNesting && !e.open {
		f.fail("object %d is nested deeper than limits.nesting", number)
	}
	if !f.Afford(max(e.size, e.peeked)) {
		return nil
	}
	return e
}

// usualObjectSize is the bytes to an object in a file that is mostly text.
const usualObjectSize = 256

// link puts e among the definitions of its number. The one that a viewer most
// likely uses goes first: the last of those with the highest precedence.
func (f *File) link(e *entry) {
	head := f.newest.get(e.number)
	f.redefined = f.redefined || head != nil
	if head == nil || cmp.Or(e.precedence()-head.precedence(), e.offset-head.offset) >= 0 {
		e.older = head
		f.newest.set(e, max(len(f.entries), len(f.data)/usualObjectSize))
	} else {
		e.older, head.older = head.older, e
	}
}

func (e *entry) precedence() int {
	switch {
	case e.listed, e.packed && !e.nested:
		return 2
	case e.nested:
		return 0
	}
	return 1
}

func (f *File) relink() {
	clear(f.newest.low)
	clear(f.newest.high)
	for _, e := range f.entries {
		f.link(e)
	}
}

// measureStreams finds where each stream ends, and so which objects are nested.
// Those of a stored PDF are dropped: their numbers are another file's. Most others
// belong to a PDF in an archive or in deflate's stored blocks. They wait in
// nestedEntries until the cross-reference tables show whether a viewer uses them.
func (f *File) measureStreams() {
	var outer *entry
	anyNested := false
	for _, e := range f.entries {
		e.nested = outer != nil && e.offset < outer.dataEnd && e.offset != outer.offset // one header may give two numbers
		anyNested = anyNested || e.nested
		if e.dataStart > 0 {
			e.dataEnd = f.endOfData(e)
		}
		switch {
		case !e.nested && e.dataStart > 0:
			outer = e
		case !e.nested:
		case !bytes.HasPrefix(f.data[outer.dataStart:], []byte("%PDF-")):
			f.nestedEntries = append(f.nestedEntries, e)
		case !outer.holdsPDF:
			outer.holdsPDF, f.stored = true, append(f.stored, outer)
		}
	}
	if anyNested {
		f.entries = slices.DeleteFunc(f.entries, func(e *entry) bool { return e.nested })
		f.relink()
	}
}
