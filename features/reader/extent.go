package reader

import (
	"bytes"
	"slices"
)

const endKeyword = "endstream"

// findData sets where a stream's data starts: on the line after its keyword,
// which ends at offset.
func (f *File) findData(e *entry, offset int) {
	rest := f.data[offset:]
	size := 0
	for size < len(rest) && rest[size] != '\n' && rest[size] != '\r' {
		size++
	}
	e.dataStart, e.textAfterKeyword = offset, size > 0 && len(bytes.TrimLeft(rest[:size], blanks)) > 0
	switch {
	case !f.Afford(size), size == len(rest), e.textAfterKeyword && bytes.Contains(rest[:size], []byte(endKeyword)):
	case bytes.HasPrefix(rest[size:], []byte("\r\n")):
		e.dataStart += size + len("\r\n")
	default:
		e.dataStart += size + len("\n")
	}
}

// endOfData believes /Length only if endstream follows it.
func (f *File) endOfData(e *entry) int {
	if length := f.fittingLength(e); length >= 0 {
		return e.dataStart + length
	}
	start := e.dataStart
	if f.steps < 0 {
		return start
	}
	if bytes.HasPrefix(f.data[start:], []byte("%PDF-")) && f.Afford(len(f.data)-start) {
		start += max(0, bytes.Index(f.data[start:], []byte("%%EOF"))) // past a stored PDF's own streams
	}
	rest := f.data[start:]
	data, _, closed := bytes.Cut(rest, []byte(endKeyword))
	if !closed {
		data, _, closed = bytes.Cut(rest, []byte("endobj"))
		f.Afford(len(rest))
	}
	// A stream may end with the file, but must not swallow the rest of it.
	if !closed && !e.nested && (e != f.entries[len(f.entries)-1] || bytes.Contains(rest, []byte("trailer"))) {
		f.fail("stream %d is never closed", e.number)
	}
	f.Afford(len(data))
	return start + len(bytes.TrimSuffix(bytes.TrimSuffix(data, []byte("\n")), []byte("\r")))
}

// fittingLength returns the longest value of /Length that endstream follows, or -1.
// It does without the parser, since every stream of a file is measured.
func (f *File) fittingLength(e *entry) int {
	longest := -1
	if !e.lengthIsReference {
		if f.endsAfter(e, e.length) {
			return e.length
		}
		return longest
	}
	for version := f.newest.get(e.length); version != nil && f.Afford(1+len(version.text)); version = version.older {
		l := lexer{data: version.text}
		if length, ok := l.integer(); ok && length > longest && f.endsAfter(e, length) {
			longest = length
		}
	}
	return longest
}

// lengthSlack is the white space that may stand before endstream, and by how
// much a sloppy /Length may be too long without covering anything of use.
const lengthSlack = 64

func (f *File) endsAfter(e *entry, length int) bool {
	end := e.dataStart + length
	if length < 0 || end > len(f.data) {
		return false
	}
	l := lexer{data: f.data[end:min(end+lengthSlack, len(f.data))]}
	return l.keyword(endKeyword)
}

// ends returns each offset at which a viewer may take a stream's data to end. The
// word endstream can stand in the data, so a viewer that reads on gets more.
func (f *File) ends(s *Stream) (ends []int) {
	e, farthest := s.entry, 0
	for _, value := range f.meanings(s.Dict["Length"], e, 0) {
		switch length := f.integer(value, -1); {
		case f.endsAfter(e, length):
			ends = append(ends, e.dataStart+length)
		case e.dataStart+length > e.dataEnd+lengthSlack:
			farthest = max(farthest, min(e.dataStart+length, len(f.data))) // poppler reads that far, and searches from there
		}
	}
	if len(ends) == 0 {
		ends = append(ends, e.dataEnd)
	}
	if last := slices.Max(ends); !f.isCutOff(e) && (farthest > last || !f.closesAt(last)) {
		ends = append(ends, f.nextClose(max(farthest, last)))
	}
	return ends
}

// closesAt reports whether a stream beyond doubt ends at offset: the keywords
// stand apart, a line ends among them, and the file's structure goes on.
func (f *File) closesAt(offset int) bool {
	l := lexer{data: f.data, at: offset, strict: true}
	words := 0
	for _, keyword := range []string{endKeyword, "endobj"} {
		if ahead := l; ahead.keyword(keyword) && len(ahead.word()) == 0 {
			l, words = ahead, words+1
		}
	}
	l.skipBlanks()
	between := f.data[offset:l.at]
	if !f.Afford(len(between)) || words == 0 || !bytes.ContainsAny(between, "\r\n") {
		return false
	}
	_, _, _, isHeader := f.headerAt(l.at)
	return isHeader || l.at == len(f.data) || l.keyword("xref") || l.keyword("trailer") || l.keyword("startxref")
}

func (f *File) nextClose(offset int) int {
	for offset < len(f.data) {
		next := bytes.Index(f.data[offset:], []byte(endKeyword))
		if next < 0 || !f.Afford(next+1) {
			break
		}
		if offset += next; f.closesAt(offset) {
			return offset
		}
		offset++
	}
	return len(f.data)
}
