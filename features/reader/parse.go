package reader

import (
	"slices"
	"strconv"
	"strings"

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
	p := parser{decrypt: f.stringCipher(e), items: f.scratch}
	f.addReading(e, &p)
	if p.bracketForKey && e.marks&markActive != 0 {
		f.fail("object %d may be active, and has a bracket where a key belongs", e.number)
	}
	if p.repeatsKey {
		p.firstWins = true
		f.addReading(e, &p)
	}
	f.scratch = p.items
	return e.parsed
}

func (f *File) addReading(e *entry, p *parser) {
	if f.parsedBytes += syntaxSize(e.text); f.parsedBytes > maxParsedBytes {
		f.fail("the objects with active content hold more than %d MiB of syntax", maxParsedBytes>>20)
		return
	}
	object := p.parse(e.text)
	if dict, isDict := object.(types.Dict); isDict && e.dataStart > 0 {
		object = &Stream{Dict: dict, Number: e.number, entry: e}
	}
	e.parsed = append(e.parsed, object)
}

// syntaxSize leaves out the padding and the strings of a long text, which do
// not grow when they are parsed.
func syntaxSize(text []byte) (size int) {
	const short, punctuation = 1 << 10, 2
	if len(text) <= short {
		return len(text)
	}
	l := lexer{data: text}
	for kind, token := l.next(); kind != endToken; kind, token = l.next() {
		if size += punctuation; kind != literalToken && kind != hexToken {
			size += len(token)
		}
	}
	return size
}

// ParseEntries parses the keys and values of an image in a page's content. The
// caller bounds their length.
func ParseEntries(text []byte) types.Dict {
	p := parser{lexer: lexer{data: text}, source: string(text)}
	return p.dict()
}

// parser builds what a viewer makes of sloppy or devious syntax, and never
// fails. pdfcpu's refuses much of that. Strings come out decrypted.
type parser struct {
	lexer
	source    string      // the lexer's data, so that names need no copy each
	items     types.Array // of the arrays that are open
	decrypt   func([]byte) []byte
	firstWins bool

	repeatsKey bool
	// bracketForKey says that viewers may take what we dropped for entries.
	bracketForKey bool
}

func (p *parser) parse(text []byte) types.Object {
	p.lexer, p.source = lexer{data: text}, string(text)
	return p.value(p.next())
}

func (p *parser) value(kind tokenKind, text []byte) types.Object {
	switch kind {
	case openDict:
		return p.dict()
	case openArray:
		return p.array()
	case nameToken:
		return types.Name(p.name(text))
	case literalToken:
		return p.quote(unescapeLiteral(text))
	case hexToken:
		return p.quote(unhex(text))
	case wordToken:
		return p.scalar(text)
	}
	return nil
}

func (p *parser) array() types.Array {
	start := len(p.items)
	for kind, text := p.next(); !closes(kind); kind, text = p.next() {
		item := p.value(kind, text)
		p.items = append(p.items, item)
	}
	array := append(types.Array{}, p.items[start:]...)
	p.items = p.items[:start]
	return array
}

// closes takes either bracket for either, as skim does when it measures the depth.
func closes(kind tokenKind) bool {
	return kind == closeDict || kind == closeArray || kind == endToken
}

func (p *parser) dict() types.Dict {
	dict := types.Dict{}
	for kind, text := p.next(); !closes(kind); kind, text = p.next() {
		if kind != nameToken { // junk where a key belongs
			p.bracketForKey = p.bracketForKey || kind == openDict || kind == openArray
			p.value(kind, text)
			continue
		}
		key := p.name(text)
		if kind, text = p.next(); closes(kind) {
			break
		}
		// A null value is the same as no entry, and must not hide another.
		if value, before := p.value(kind, text), len(dict); value != nil && (!p.firstWins || dict[key] == nil) {
			dict[key] = value
			p.repeatsKey = p.repeatsKey || len(dict) == before
		}
	}
	return dict
}

// name takes the token that was read last.
func (p *parser) name(token []byte) string {
	if slices.Contains(token, '#') {
		return string(unescapeName(token))
	}
	return p.sourceOf(token)
}

func (p *parser) sourceOf(lastWord []byte) string { return p.source[p.at-len(lastWord) : p.at] }

// quote gives a string one spelling, however it was written.
func (p *parser) quote(text []byte) types.StringLiteral {
	if p.decrypt != nil {
		text = p.decrypt(text)
	}
	var quoted strings.Builder
	quoted.Grow(len(text))
	for _, c := range text {
		if c == '(' || c == ')' || c == '\\' {
			quoted.WriteByte('\\')
		}
		quoted.WriteByte(c)
	}
	return types.StringLiteral(quoted.String())
}

func (p *parser) scalar(token []byte) types.Object {
	if n, whole := atoi(token); whole {
		if p.reference() {
			return types.IndirectRef{ObjectNumber: types.Integer(n)}
		}
		return types.Integer(n)
	}
	word := p.sourceOf(token)
	if word == "true" || word == "false" {
		return types.Boolean(word == "true")
	}
	const largest = 1e15
	switch number, err := strconv.ParseFloat(word, 64); {
	case err != nil || !(number > -largest && number < largest):
		return nil
	case number == float64(int(number)):
		return types.Integer(number)
	default:
		return types.Float(number)
	}
}
