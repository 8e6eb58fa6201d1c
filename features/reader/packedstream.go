package reader

import (
	"bytes"
	"slices"
)

// The standard forbids a stream inside an object stream, but pdfTeX writes
// thumbnails there, and some viewers read such a stream. Its data is never
// decoded here. It is passed over, and the file is Unread once anything asks
// for the object.

func holdsStream(members []*entry) bool {
	return slices.ContainsFunc(members, func(e *entry) bool { return e.packedStream })
}

// anyFlawed reports whether a viewer may read past the end of some member, and
// so take the stream of a later one for its own.
func (f *File) anyFlawed(members []*entry) bool {
	return slices.ContainsFunc(members, func(e *entry) bool { return f.flawsOf(e) != 0 })
}

// notePackedStream looks at what follows a member. A stream that may hold
// objects, or that names a file to take its data from, counts without being asked for.
func (f *File) notePackedStream(e *entry, rest []byte) {
	l := lexer{data: rest}
	l.skipBlanks()
	e.packedStream = f.Afford(l.at) && l.keyword("stream")
	if e.packedStream && (e.marks&markObjectStream != 0 || e.hasF) {
		f.failPackedStream(e)
	}
}

func (f *File) failPackedStream(e *entry) {
	f.failUnlessLocked("object %d is a stream inside an object stream, which only some viewers read", e.number)
}

// packedStreamSize returns how much of the gap after a member is its stream, with
// both keywords. That is nothing unless a direct /Length leads to endstream.
func packedStreamSize(e *entry, gap []byte) int {
	l := lexer{data: gap}
	if e == nil || e.open || e.length < 0 || e.lengthIsReference || !l.keyword("stream") {
		return 0
	}
	l.take('\r')
	l.take('\n')
	if l.at += e.length; l.at > len(gap) || !l.keyword(endKeyword) {
		return 0
	}
	return l.at
}

// isPlainHeader reports whether an object stream starts with exactly count pairs
// of plain numbers, whose offsets rise from zero. Only then do all viewers look
// for the members where we do, and none in the data that we passed over.
func isPlainHeader(data []byte, first, count int) bool {
	if first <= 0 || first >= len(data) || isDigit(data[first-1]) && classOf[data[first]] == regular { // the last number runs on
		return false
	}
	l, previous := lexer{data: bytes.TrimRight(data[:first], blanks)}, -1
	if len(bytes.TrimLeft(l.data, "0123456789"+blanks)) > 0 {
		return false
	}
	for i := range count {
		_, offset, ok := l.pair(false)
		if !ok || offset <= previous || i == 0 && offset != 0 || first+offset >= len(data) {
			return false
		}
		previous = offset
	}
	return l.at == len(l.data)
}
