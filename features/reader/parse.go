package reader

import (
	"bytes"
	"context"
	"encoding/hex"
	"strconv"

	"github.com/pdfcpu/pdfcpu/pkg/pdfcpu/model"
	"github.com/pdfcpu/pdfcpu/pkg/pdfcpu/types"
)

// maxParsedBytes bounds the syntax that is parsed for one file. Parsed objects
// take up to twenty times the room of their text.
const maxParsedBytes = 16 << 20

// readings parses an object, once. It has two readings if it repeats a key,
// since some viewers keep the first value and some the last.
func (f *File) readings(e *entry) []types.Object {
	if e.parsed != nil {
		return e.parsed
	}
	e.parsed = []types.Object{}
	if f.parsedBytes > maxParsedBytes {
		return nil
	}
	if e.depth > f.options.MaxNesting {
		f.fail("object %d is nested deeper than limits.nesting", e.number)
		return nil
	}
	t := tidier{decrypt: f.stringCipher(e)}
	f.parse(e, &t)
	if t.bracketForKey && e.marks&markActive != 0 {
		f.fail("object %d may be active, and has a bracket where a key belongs", e.number)
	}
	if t.repeats {
		t.firstWins = true
		f.parse(e, &t)
	}
	return e.parsed
}

func (f *File) parse(e *entry, t *tidier) {
	t.lexer, t.out, t.stringBytes = lexer{data: e.text}, f.scratch[:0], 0
	t.value(t.next())
	f.scratch = t.out
	if f.parsedBytes += len(t.out) - t.stringBytes; f.parsedBytes > maxParsedBytes {
		f.fail("the objects with active content hold more than %d MiB of syntax", maxParsedBytes>>20)
		return
	}
	text := string(t.out)
	object, err := model.ParseObject(context.Background(), &text, 0, f.options.MaxNesting+1)
	if err != nil {
		f.fail("object %d cannot be parsed: %.100v", e.number, err)
		return
	}
	if dict, isDict := object.(types.Dict); isDict && e.dataStart > 0 {
		object = &Stream{Dict: dict, Number: e.number, entry: e}
	}
	e.parsed = append(e.parsed, object)
}

// tidier rewrites what a viewer makes of sloppy or devious syntax as the strict
// syntax that pdfcpu's parser takes. Strings come out decrypted.
type tidier struct {
	lexer
	out         []byte
	stringBytes int
	decrypt     func([]byte) []byte
	firstWins   bool
	repeats     bool
	// bracketForKey says that viewers may take what we dropped for entries.
	bracketForKey bool
}

func (t *tidier) write(text string) { t.out = append(t.out, text...) }

func (t *tidier) value(kind tokenKind, text []byte) {
	switch kind {
	case openDict:
		t.dict()
	case openArray:
		t.array()
	case nameToken:
		t.name(unescapeName(text))
	case literalToken:
		t.literalString(text)
	case hexToken:
		t.hexString(unhex(text))
	case wordToken:
		t.scalar(text)
	default:
		t.write("null")
	}
	t.write(" ")
}

func (t *tidier) array() {
	t.write("[")
	for kind, text := t.next(); !closes(kind); kind, text = t.next() {
		t.value(kind, text)
	}
	t.write("]")
}

// closes takes either bracket for either, as skim does when it measures the depth.
func closes(kind tokenKind) bool {
	return kind == closeDict || kind == closeArray || kind == endToken
}

func (t *tidier) dict() {
	t.write("<<")
	seen := map[string]bool{}
	for kind, text := t.next(); !closes(kind); kind, text = t.next() {
		start := len(t.out)
		t.value(kind, text)
		if kind != nameToken { // junk where a key belongs
			t.bracketForKey = t.bracketForKey || kind == openDict || kind == openArray
			t.out = t.out[:start]
			continue
		}
		key := string(t.out[start:])
		if kind, text = t.next(); closes(kind) {
			t.out = t.out[:start]
			break
		}
		t.value(kind, text)
		if t.repeats = t.repeats || seen[key]; seen[key] && t.firstWins {
			t.out = t.out[:start]
		}
		seen[key] = true
	}
	t.write(">>")
}

func (t *tidier) name(name []byte) {
	t.write("/")
	for i, c := range name {
		if classOf[c] == regular && c != '#' && c > ' ' && c <= '~' {
			t.out = append(t.out, c)
		} else {
			t.out = hex.AppendEncode(append(t.out, '#'), name[i:i+1])
		}
	}
}

func (t *tidier) literalString(text []byte) {
	if t.decrypt != nil || bytes.ContainsAny(text, `\(`) {
		t.hexString(unescapeLiteral(text))
		return
	}
	t.out = append(append(append(t.out, '('), text...), ')')
	t.stringBytes += len(text)
}

func (t *tidier) hexString(text []byte) {
	if t.decrypt != nil {
		text = t.decrypt(text)
	}
	t.out = append(hex.AppendEncode(append(t.out, '<'), text), '>')
	t.stringBytes += 2 * len(text)
}

func (t *tidier) scalar(word []byte) {
	if n, whole := atoi(word); whole {
		t.out = strconv.AppendInt(t.out, int64(n), 10)
		if t.reference() {
			t.write(" 0 R")
		}
		return
	}
	const largest = 1e15
	switch number, err := strconv.ParseFloat(string(word), 64); {
	case err == nil && number > -largest && number < largest:
		t.out = strconv.AppendFloat(t.out, number, 'f', -1, 64)
	case string(word) == "true", string(word) == "false":
		t.out = append(t.out, word...)
	default:
		t.write("null")
	}
}
