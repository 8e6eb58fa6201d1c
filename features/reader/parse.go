package reader

import (
	"context"
	"encoding/hex"
	"errors"
	"slices"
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
	text := f.tidy(e, &t)
	if t.bracketForKey && e.marks&markActive != 0 {
		f.fail("object %d may be active, and has a bracket where a key belongs", e.number)
	}
	// A repeated key is all that the strict parser can still object to.
	if f.parse(e, text, model.ValidationStrict) == nil {
		return e.parsed
	}
	t.firstWins = true
	if err := errors.Join(f.parse(e, text, model.ValidationRelaxed), f.parse(e, f.tidy(e, &t), model.ValidationStrict)); err != nil {
		f.fail("object %d cannot be parsed: %.100q", e.number, err)
	}
	return e.parsed
}

func (f *File) tidy(e *entry, t *tidier) string {
	t.lexer, t.out, t.stringBytes = lexer{data: e.text}, f.memory.tidied[:0], 0
	t.value(t.next())
	f.memory.tidied = t.out
	if f.parsedBytes += len(t.out) - t.stringBytes; f.parsedBytes > maxParsedBytes {
		f.fail("the objects with active content hold more than %d MiB of syntax", maxParsedBytes>>20)
		return "null"
	}
	return string(t.out)
}

// parse adds a reading of e.
func (f *File) parse(e *entry, text string, mode int) error {
	result, err := model.ParseObjectWithPolicy(context.Background(), &text, 0, mode, f.options.MaxNesting+1)
	if err != nil {
		return err
	}
	if dict, isDict := result.Object.(types.Dict); isDict && e.dataStart > 0 {
		result.Object = &Stream{Dict: dict, Number: e.number, entry: e}
	}
	e.parsed = append(e.parsed, result.Object)
	return nil
}

// tidier rewrites what a viewer makes of sloppy or devious syntax as the strict
// syntax that pdfcpu's parser takes. Strings come out decrypted.
type tidier struct {
	lexer
	out          []byte
	stringBytes  int
	decrypt      func([]byte) []byte
	firstWins    bool
	quotesWidths bool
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
		t.quote(unescapeLiteral(text))
	case hexToken:
		t.quote(unhex(text))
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
	var seen map[string]bool
	if t.firstWins {
		seen = map[string]bool{}
	}
	for kind, text := t.next(); !closes(kind); kind, text = t.next() {
		start := len(t.out)
		t.value(kind, text)
		if kind != nameToken { // junk where a key belongs
			t.bracketForKey = t.bracketForKey || kind == openDict || kind == openArray
			t.out = t.out[:start]
			continue
		}
		if t.quoteWidths(text) {
			continue
		}
		keyEnd := len(t.out)
		if kind, text = t.next(); closes(kind) {
			t.out = t.out[:start]
			break
		}
		t.value(kind, text)
		if key := t.out[start:keyEnd]; seen[string(key)] {
			t.out = t.out[:start]
		} else if t.firstWins {
			seen[string(key)] = true
		}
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

// quote writes any string in parentheses, which pdfcpu reads far faster than hexadecimal.
func (t *tidier) quote(text []byte) {
	if t.decrypt != nil {
		text = t.decrypt(text)
	}
	start := len(t.out)
	t.out = append(slices.Grow(t.out, len(text)+len("() ")), '(')
	for _, c := range text {
		if c == '(' || c == ')' || c == '\\' {
			t.out = append(t.out, '\\')
		}
		t.out = append(t.out, c)
	}
	t.stringBytes += len(t.out) - start - len("(")
	t.write(")")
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
