package reader

import "bytes"

// marks say why an object is worth parsing.
type marks uint8

const (
	// markActive: it may make a viewer do something, or carries a file.
	markActive marks = 1 << iota
	// markRisky: it is active, and may do more than follow a link.
	markRisky
	markObjectStream
	markTrailer
	markEncrypted
	markCatalog
)

// markOf returns the marks that a name gives to any object that holds it.
func markOf(name []byte) marks {
	switch string(name) {
	case "URI", "OpenAction", "AA":
		return markActive
	case "JS", "JavaScript", "XFA", "Launch", "EF", "EmbeddedFile", "GoToR", "GoToE", "Thread", "ImportData", "SubmitForm",
		"RichMedia", "RichMediaContent", "RichMediaExecute", "Rendition", "Movie", "Sound", "3D", "OnInstantiate":
		return markActive | markRisky
	}
	return 0
}

// summary is what skim learns of an object without parsing it.
type summary struct {
	size   int // of the value, without a stream's data
	peeked int // how far the look for the rest of a reference went
	depth  int // of its deepest array or dictionary
	marks  marks
	length int // what /Length gives, or -1
	// lengthIsReference says that length is the number of the object that gives it.
	lengthIsReference bool
	hasF              bool // on a stream, /F names a file to take the data from
	open              bool // it ends inside an array or dictionary
}

// skim measures the value at the start of data, without allocating.
func (o *summary) skim(data []byte) {
	l, depth := lexer{data: data}, 0
	for o.length = -1; ; {
		if depth = o.skimPlain(&l, depth); depth == 0 && o.depth > 0 {
			break
		}
		before := l.at
		switch kind, text := l.next(); kind {
		case endToken:
			o.size, o.open = l.at, depth > 0
			return
		case openDict, openArray:
			depth++
			o.depth = max(o.depth, depth)
		case closeDict, closeArray:
			depth--
		case nameToken:
			o.noteEscapedName(text, &l, depth)
		case literalToken, hexToken:
			o.noteString(text)
		case wordToken:
			if endsValue(text) {
				o.size, o.open = before, depth > 0
				return
			}
			if depth == 0 {
				ahead := l
				ahead.skipBlanks()
				ahead.integer()
				ahead.skipBlanks()
				o.peeked = ahead.at
				l.reference()
			}
		}
		if depth <= 0 {
			break
		}
	}
	o.size = l.at
}

var blankOrNumeric = func() (set [256]bool) {
	for _, c := range []byte(blanks + "0123456789.-R") {
		set[c] = true
	}
	return set
}()

// skimPlain is a fast path over brackets, numbers, references and plain names, which
// are most of the tokens. It returns the depth at which it stops.
func (o *summary) skimPlain(l *lexer, depth int) int {
	data, at := l.data, l.at
	for depth > 0 {
		for at < len(data) && blankOrNumeric[data[at]] {
			at++
		}
		if l.at = at; at+1 >= len(data) {
			return depth
		}
		switch c := data[at]; {
		case c == '/':
			start := at + 1
			for at = start; at < len(data) && plainInName[data[at]]; {
				at++
			}
			if at < len(data) && classOf[data[at]] == regular {
				return depth // the name has escapes
			}
			l.at = at
			o.noteName(data[start:at], l, depth)
		case c == '[':
			at, depth = at+1, depth+1
			o.depth = max(o.depth, depth)
		case c == ']':
			at, depth = at+1, depth-1
		case c == '<' && data[at+1] == '<':
			at, depth = at+2, depth+1
			o.depth = max(o.depth, depth)
		case c == '>' && data[at+1] == '>':
			at, depth = at+2, depth-1
		default:
			return depth
		}
	}
	l.at = at
	return depth
}

// hidesType reports whether an action's type comes next in a form that is not a
// name: a reference, or a string that holds an active name.
func (l *lexer) hidesType() bool {
	if l.take('/') || l.take(' ') && l.take('/') { // as every element of a tagged document has
		return false
	}
	if _, indirect := l.looseInteger(); indirect {
		l.looseInteger() // unless the first word held both numbers, as 7+0 does
		return l.keyword("R")
	}
	const longest = 128 // of an active name, with every letter escaped
	l.data = l.data[:min(len(l.data), l.at+longest)]
	kind, text := l.next()
	return kind == literalToken && markOf(unescapeLiteral(text)) != 0 || kind == hexToken && markOf(unhex(text)) != 0
}

func endsValue(word []byte) bool {
	return word[0] > '9' && (bytes.HasPrefix(word, []byte("endobj")) || string(word) == "stream" || string(word) == "startxref")
}

// noteString has an object parsed if one of its strings holds an active name.
// Where a key belongs, PDFium reads what is in a string as entries.
func (o *summary) noteString(text []byte) {
	for l := (lexer{data: text}); o.marks&markActive == 0; {
		if l.until('/'); l.at == len(text) {
			return
		}
		if _, marks := l.looseName(); marks&(markActive|markObjectStream|markEncrypted) != 0 {
			o.marks |= markActive
		}
	}
}

// looseName reads what follows a slash outside any object, and returns the marks that it would give to one.
func (l *lexer) looseName() ([]byte, marks) {
	const reach = 96 // of the look at its value
	var o summary
	name := l.word()
	o.noteEscapedName(name, &lexer{data: l.data[:min(len(l.data), l.at+reach)], at: l.at}, 0)
	return name, o.marks
}

func (o *summary) noteEscapedName(text []byte, l *lexer, depth int) {
	o.noteName(common.name(text), l, depth)
	if varies(text) {
		o.noteName(pdfium.name(text), l, depth)
		o.noteName(poppler.name(text), l, depth)
	}
}

// noteName copies the lexer to look at what follows.
func (o *summary) noteName(name []byte, l *lexer, depth int) {
	switch string(name) {
	case "S":
		if ahead := *l; ahead.hidesType() {
			o.marks |= markActive | markRisky
		}
	case "FontMatrix":
		if ahead := *l; !ahead.keyword("[") || !bytes.HasPrefix(bytes.TrimLeft(ahead.data[ahead.at:], "0123456789+-.eE \t\r\n"), []byte("]")) {
			o.marks |= markActive | markRisky
		}
	case "Length":
		ahead := *l
		if length, ok := ahead.integer(); ok && depth == 1 {
			o.length, o.lengthIsReference = length, ahead.reference()
		}
	case "F":
		o.hasF = o.hasF || depth == 1
	case "First": // viewers do not insist on /Type /ObjStm
		o.marks |= markObjectStream
	case "Encrypt":
		o.marks |= markTrailer | markEncrypted
	case "Root", "XRef", "W": // a table's stream needs no /Type either
		o.marks |= markTrailer
	case "Catalog":
		o.marks |= markCatalog
	default:
		o.marks |= markOf(name)
	}
}
