package reader

import (
	"strings"

	"github.com/pdfcpu/pdfcpu/pkg/pdfcpu/types"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Value is a direct object and the number of the object that holds it.
type Value struct {
	Object types.Object
	Number int
}

// lookUpSteps is the work that following one reference counts for.
const lookUpSteps = 16

// Versions returns all that o, which stands in object number, may mean to some
// viewer, the newest first. Whatever decides if a file is harmful must go through here.
func (f *File) Versions(o types.Object, number int) []Value {
	return f.appendVersions(nil, Value{o, number}, 0)
}

func (f *File) appendVersions(values []Value, v Value, depth int) []Value {
	newest, indirect := f.target(v.Object)
	stream, isStream := v.Object.(*Stream)
	switch {
	case v.Object == nil:
		return values
	case isStream:
		for _, variant := range f.variants(stream) {
			values = append(values, Value{variant, v.Number})
		}
		return values
	case !indirect:
		return append(values, v)
	case depth > f.options.MaxNesting:
		f.fail("references to object %d are nested deeper than limits.nesting", v.Number)
		return values
	}
	for e := newest; e != nil && f.Afford(lookUpSteps); e = e.older {
		for _, reading := range f.readings(e) {
			values = f.appendVersions(values, Value{reading, e.number}, depth+1)
		}
		f.checkFlaws(e)
	}
	return values
}

// target returns the newest definition, if any, of what o stands for.
func (f *File) target(o types.Object) (newest *entry, indirect bool) {
	switch o := o.(type) {
	case types.IndirectRef:
		return f.newest.get(int(o.ObjectNumber)), true
	case *unparsed:
		return f.entryOf(o), true
	}
	return nil, false
}

// Resolve returns the newest version of o. It and the methods below take nil, a
// direct object or a reference, and give the zero value for another type.
// Every value of a dictionary must go through them or through Versions.
func (f *File) Resolve(o types.Object) types.Object {
	for range f.options.MaxNesting + 1 {
		e, indirect := f.target(o)
		if !indirect {
			return o
		}
		if e == nil || len(f.readings(e)) == 0 {
			return nil
		}
		o = e.parsed[0]
	}
	return nil
}

// Dict returns a dictionary, or that of a stream.
func (f *File) Dict(o types.Object) types.Dict {
	switch o := f.Resolve(o).(type) {
	case types.Dict:
		return o
	case *Stream:
		return o.Dict
	}
	return nil
}

// Array returns an array.
func (f *File) Array(o types.Object) types.Array {
	array, _ := f.Resolve(o).(types.Array)
	return array
}

// Stream returns a stream.
func (f *File) Stream(o types.Object) *Stream {
	stream, _ := f.Resolve(o).(*Stream)
	return stream
}

// Name returns a name without its slash.
func (f *File) Name(o types.Object) string {
	name, _ := f.Resolve(o).(types.Name)
	return string(name)
}

// Number returns an integer or a real.
func (f *File) Number(o types.Object) (float64, bool) {
	switch o := f.Resolve(o).(type) {
	case types.Integer:
		return float64(o), true
	case types.Float:
		return float64(o), true
	}
	return 0, false
}

func (f *File) integer(o types.Object, otherwise int) int {
	if n, ok := f.Number(o); ok {
		return int(n)
	}
	return otherwise
}

// Bytes returns a string as it is, decrypted.
func (f *File) Bytes(o types.Object) []byte {
	switch o := f.Resolve(o).(type) {
	case types.StringLiteral:
		return unescapeLiteral([]byte(o))
	case types.HexLiteral: // of an inline image; the normaliser leaves none
		return unhex([]byte(o))
	}
	return nil
}

// Text returns a string as text.
func (f *File) Text(o types.Object) string {
	return DecodeText(f.Bytes(o))
}

// DecodeText converts the Unicode text that a byte order mark announces, and
// leaves other text alone.
func DecodeText(data []byte) string {
	text := string(data)
	if strings.HasPrefix(text, "\xfe\xff") || strings.HasPrefix(text, "\xff\xfe") || strings.HasPrefix(text, "\ufeff") {
		text, _, _ = transform.String(unicode.BOMOverride(encoding.Nop.NewDecoder()), text) // replaces what is invalid
	}
	return text
}
