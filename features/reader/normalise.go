package reader

import (
	"bytes"
	"encoding/hex"
	"slices"
	"strconv"
)

// normaliser rewrites what a viewer makes of sloppy or devious syntax as the strict
// syntax that pdfcpu's parser takes. Strings come out decrypted.
type normaliser struct {
	lexer
	out       []byte
	uncounted int // by how much out is longer than what counts towards maxParsedBytes

	dialect      dialect
	decrypt      decrypter
	firstWins    bool
	quotesWidths bool
	// keepsNull writes false for null. The parser drops a null entry, but in a
	// stream's dictionary it can switch off a filter that another entry names.
	keepsNull bool
	// lean leaves out the values of the outermost dictionary that may stay unparsed.
	lean, passive bool
	leftOut       []unparsed

	// varies says that another dialect would read the text differently.
	varies bool
	flaws  flaws
	// gluedNumber says that the text has a word such as 4x.
	gluedNumber bool
	// With firstWins, changedKeys counts the keys that have different values, and
	// sortsChange says that one of them is in a dictionary that poppler sorts.
	changedKeys int
	sortsChange bool
}

// flaws are faults of syntax on which viewers differ in more ways than we follow.
type flaws uint8

const (
	// unbalanced: a bracket or a value is missing, so the object may end elsewhere.
	unbalanced flaws = 1 << iota
	// strayReference: something that we do not take for a reference may be one.
	strayReference
	// hiddenEntries: viewers may take what we dropped for entries.
	hiddenEntries
)

func (t *normaliser) write(text string) { t.out = append(t.out, text...) }

func (t *normaliser) value(kind tokenKind, text []byte) {
	switch kind {
	case openDict:
		t.dict()
	case openArray:
		t.array()
	case nameToken:
		t.name(text)
	case literalToken:
		t.quote(unescapeLiteral(text))
	case hexToken:
		t.varies = t.varies || slices.ContainsFunc(text, isStrayInHex)
		t.quote(t.dialect.hex(text))
	case wordToken:
		t.scalar(text)
	default:
		t.write("null")
	}
	t.write(" ")
}

func (t *normaliser) array() {
	t.write("[")
	t.lean = false
	for kind, text := t.next(); !t.closes(kind, closeArray); kind, text = t.next() {
		if kind == wordToken && isStrayWord(text) {
			if t.varies = true; t.dialect == pdfium {
				break
			}
		}
		t.value(kind, text)
	}
	t.write("]")
}

// closes takes either bracket for either, as skim does when it measures the depth.
func (t *normaliser) closes(kind, expected tokenKind) bool {
	ends := kind == closeDict || kind == closeArray || kind == endToken
	if ends && kind != expected {
		t.flaws |= unbalanced
	}
	return ends
}

func (t *normaliser) dict() {
	t.write("<<")
	var seen repeats
	lean := t.lean
	t.lean = false
	for kind, text := t.nextKey(); !t.closes(kind, closeDict); kind, text = t.nextKey() {
		start := len(t.out)
		t.value(kind, text)
		if kind != nameToken {
			t.dropKey(kind, text, start)
			continue
		}
		if t.quoteWidths(text) {
			continue
		}
		key, keyEnd := text, len(t.out)
		if lean && t.leaveOutNumbers(key) {
			t.out = t.out[:start]
			continue
		}
		if kind, text = t.next(); t.closes(kind, wordToken) { // no bracket is expected
			t.out = t.out[:start]
			break
		}
		if t.value(kind, text); t.firstWins {
			t.keepFirst(&seen, start, keyEnd)
		} else if lean && kind == openDict && t.leaveOutDict(key, t.out[keyEnd:]) {
			t.out = t.out[:start]
		}
	}
	t.checkMixture(&seen)
	t.write(">>")
}

// nextKey lets PDFium pass over the rest of an array that it has ended early.
func (t *normaliser) nextKey() (tokenKind, []byte) {
	kind, text := t.next()
	for t.dialect == pdfium && kind != nameToken && kind != closeDict && kind != endToken {
		t.noteDropped(kind, text)
		kind, text = t.next()
	}
	return kind, text
}

// dropKey takes back junk that stood where a key belongs.
func (t *normaliser) dropKey(kind tokenKind, text []byte, start int) {
	t.noteDropped(kind, text)
	if kind == openDict || kind == openArray {
		t.flaws |= hiddenEntries
	} else if bytes.HasSuffix(t.out, []byte(" 0 R ")) {
		t.flaws |= strayReference
	}
	t.out = t.out[:start]
}

// noteDropped is for a token where a key belongs. PDFium starts no string there.
func (t *normaliser) noteDropped(kind tokenKind, text []byte) {
	if (kind == literalToken || kind == hexToken) && bytes.ContainsAny(text, "/>") {
		t.flaws |= hiddenEntries
	} else if kind == wordToken && t.endsReference(text) {
		t.flaws |= strayReference
	}
}

func (t *normaliser) endsReference(word []byte) bool {
	return string(bytes.TrimLeft(word, numeric)) == "R" && t.followsNumbers(word)
}

func (t *normaliser) name(text []byte) {
	t.write("/")
	if slices.ContainsFunc(text, func(c byte) bool { return !plainInName[c] }) {
		t.escapedName(text)
	} else {
		t.out = append(t.out, text...)
	}
}

func (t *normaliser) escapedName(text []byte) {
	t.varies = t.varies || varies(text)
	name := t.dialect.name(text)
	for i, c := range name {
		switch {
		case plainInName[c]:
			t.out = append(t.out, c)
		case c == 0:
			t.write("#2300") // the parser refuses a NUL
		default:
			t.out = hex.AppendEncode(append(t.out, '#'), name[i:i+1])
		}
	}
}

// quote writes any string in parentheses, which pdfcpu reads far faster than hexadecimal.
func (t *normaliser) quote(text []byte) {
	if t.decrypt != nil {
		plain, agreed := t.decrypt(text, t.dialect)
		text, t.varies = plain, t.varies || !agreed
	}
	start := len(t.out)
	t.out = append(slices.Grow(t.out, len(text)+len("() ")), '(')
	for _, c := range text {
		if c == '(' || c == ')' || c == '\\' {
			t.out = append(t.out, '\\')
		}
		t.out = append(t.out, c)
	}
	t.uncounted += len(t.out) - start - len("(")
	t.write(")")
}

// scalar keeps 12.0 apart from 12, since some viewers ignore a real where an integer belongs.
func (t *normaliser) scalar(word []byte) {
	if hasOverlongNumber(word) {
		t.flaws |= strayReference
	}
	if n, whole := atoi(word); whole {
		t.out = strconv.AppendInt(t.out, int64(n), 10)
		if t.reference() {
			t.write(" 0 R")
		} else if slices.Contains(word, '.') {
			t.write(".0")
		}
		return
	}
	t.gluedNumber = t.gluedNumber || isGluedNumber(word)
	const largest = 1e15
	switch number, err := strconv.ParseFloat(string(word), 64); {
	case err == nil && number > -largest && number < largest:
		t.real(number, word)
	case string(word) == "true", string(word) == "false":
		t.out = append(t.out, word...)
	default:
		t.invalidWord(word)
	}
}

func (t *normaliser) real(number float64, word []byte) {
	t.out = strconv.AppendFloat(t.out, number, 'f', -1, 64)
	if number >= 0 && number == float64(int64(number)) {
		t.write(".0")
	}
	// Some producers write -1 0 R for nothing, and no viewer makes more of it.
	if ahead := t.lexer; string(word) == "-1" && ahead.reference() {
		t.lexer = ahead
	}
}

func (t *normaliser) invalidWord(word []byte) {
	t.varies = t.varies || varies(word)
	if t.endsReference(word) {
		t.flaws |= strayReference
	}
	if t.keepsNull {
		t.write("false")
	} else {
		t.write("null")
	}
}

// followsNumbers reports whether the R that ends word has two numbers of any
// shape before it, as in "7.5 - R" or "7+0 R", or a comment that may hide them.
func (t *normaliser) followsNumbers(word []byte) bool {
	const reach = 64
	before := t.data[max(0, t.at-len(word)-reach) : t.at-len("R")]
	size, numbers := 0, 0
	for i := len(before) - 1; i >= 0 && (isNumeric(before[i]) || classOf[before[i]]&blank != 0); i-- {
		if size++; isNumeric(before[i]) && (i == 0 || !isNumeric(before[i-1]) || !isDigit(before[i])) {
			numbers++
		}
	}
	return numbers >= 2 || size >= reach || slices.Contains(before, '%')
}

// isGluedNumber reports whether word is a number to some viewers, and junk to others.
func isGluedNumber(word []byte) bool {
	return isNumeric(word[0]) && len(bytes.TrimLeft(word[1:], "0123456789.")) > 0
}

func isStrayWord(word []byte) bool {
	return slices.ContainsFunc(word, func(c byte) bool { return !isNumeric(c) }) &&
		string(word) != "null" && string(word) != "true" && string(word) != "false"
}
