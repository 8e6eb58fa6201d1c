package reader

import (
	"bytes"
	"slices"

	"pdfverdict/features/raw"
)

// checkFileGap looks at the bytes that follow an object or a trailer. Past its
// closing keyword they are dead space, unless some viewer is still reading an
// object there.
func (f *File) checkFileGap(after *entry, gap []byte) {
	hasName := bytes.IndexByte(gap, '/') >= 0
	hasFirst := after != nil && after.dataStart == 0 && after.marks&markObjectStream != 0 || hasName && bytes.Contains(gap, []byte("/First"))
	if hasFirst && bytes.Contains(gap, []byte("stream")) {
		f.fail("what may be an object stream stands outside every object")
	}
	if !hasName {
		return
	}
	live, dead := gap[:0], gap
	if after != nil {
		closer := "endobj"
		if after.number == 0 {
			closer = "startxref"
		}
		live, dead, _ = bytes.Cut(gap, []byte(closer))
	}
	f.checkGap(live)
	if name := f.strayName(dead); name != nil && f.mayBeRead(dead) {
		f.fail("/%.40s stands outside every object", name)
	}
}

// checkGap catches active content that a viewer, reading the syntax around it
// in another way, may take for part of an object.
func (f *File) checkGap(gap []byte) {
	if name := f.strayName(gap); name != nil {
		f.fail("/%.40s stands outside every object", name)
	}
}

// strayName returns the first name in gap that is active or encrypts the file, or nil.
func (f *File) strayName(gap []byte) []byte {
	for l := (lexer{data: gap}); f.Unread == "" && !f.Locked; {
		if l.until('/'); l.at == len(gap) {
			break
		}
		// Megabytes of binary padding spell a name of two letters by chance. That
		// is harmless unless other objects offer it the rest of an action.
		name, marks := l.looseName()
		if marks&(markActive|markEncrypted) != 0 && (len(name) != 2 || !isAmongBinary(gap, l.at) || !f.Afford(len(f.entries)) || f.has(markRisky)) {
			return name
		}
	}
	return nil
}

// mayBeRead reports whether a viewer can get to dead space: by a header that
// we do not know, or from an object that it does not end where we do.
func (f *File) mayBeRead(dead []byte) bool {
	if bytes.Count(dead, []byte("obj")) > bytes.Count(dead, []byte("endobj")) && !isPastTheEnd(dead) {
		return true
	}
	if !f.balanced {
		f.balanced = !slices.ContainsFunc(slices.Concat(f.entries, f.trailers), f.isUnbalanced)
	}
	return !f.balanced
}

func isPastTheEnd(dead []byte) bool {
	before, _, found := bytes.Cut(dead, []byte("%%EOF"))
	return found && !bytes.Contains(before, []byte("obj"))
}

func (f *File) isUnbalanced(e *entry) bool { return f.flawsOf(e)&unbalanced != 0 }

// flawsOf looks at an object's syntax without parsing it.
func (f *File) flawsOf(e *entry) flaws {
	if e.depth > f.options.MaxNesting || !f.Afford(e.size) {
		return unbalanced
	}
	t := normaliser{lexer: lexer{data: e.text, strict: true}, out: f.scratch.syntax[:0]}
	t.value(t.next())
	return t.flaws
}

// Unaccounted returns the first of the active names that stands as syntax in a
// stream's data, where no parsed object explains it. If a viewer may read one as
// part of the stream's dictionary, the file is Unread.
func (f *File) Unaccounted(names []raw.Name) (raw.Name, bool) {
	if len(names) == 0 {
		return raw.Name{}, false
	}
	streams := f.streams()
	var l lexer // over the latest stream
	var checked *entry
	for _, name := range names {
		s := streamAround(streams, name.Offset)
		if s != nil && s != checked {
			checked = s
			f.checkRunOn(s)
		}
		if s == nil || s.read || s.holdsPDF || markOf([]byte(name.Kind)) == 0 || isAmongBinary(f.data, name.Offset) || !f.mayHoldSyntax(s) {
			continue
		}
		if len(l.data) != s.dataEnd {
			l = lexer{data: f.data[:s.dataEnd], at: s.dataStart}
		}
		if l.reaches(name.Offset) && !isInAddress(f.data, name.Offset) {
			return name, true
		}
	}
	return raw.Name{}, false
}

// checkRunOn is for a stream such as "<</A>> stream /JS (x)>>". A viewer that takes
// the first brackets for a value reads the data as more entries.
func (f *File) checkRunOn(stream *entry) {
	if f.isUnbalanced(stream) {
		f.checkGap(f.data[stream.offset+stream.size : stream.dataEnd])
	}
}

// mayHoldSyntax is false for pixels, for metadata and for encoded data.
func (f *File) mayHoldSyntax(stream *entry) bool {
	dict := f.dictOf(stream)
	subtype := f.Name(dict["Subtype"])
	return subtype != "Image" && subtype != "XML" && len(f.usualChain(dict, stream)) == 0
}

// reaches moves on to offset, and reports whether a token starts there. None
// does inside a string or a comment.
func (l *lexer) reaches(offset int) bool {
	for l.skipBlanks(); l.at < offset; l.skipBlanks() {
		l.next()
	}
	return l.at == offset
}

// isInAddress recognises the path of a URL, which XML has outside any string.
func isInAddress(data []byte, offset int) bool {
	const longest = 256
	before := data[max(0, offset-longest):offset]
	return bytes.Contains(before[bytes.LastIndexAny(before, blanks+`<>"`)+1:], []byte("://"))
}

// isAmongBinary recognises a short name that compressed data happens to spell.
func isAmongBinary(data []byte, offset int) bool {
	const context = 12
	around := data[max(0, offset-context):min(len(data), offset+context)]
	return slices.ContainsFunc(around, func(c byte) bool { return c > '~' || c < ' ' && classOf[c] != blank })
}
