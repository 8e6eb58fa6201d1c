package reader

import (
	"context"
	"errors"
	"slices"

	"github.com/pdfcpu/pdfcpu/pkg/pdfcpu/model"
	"github.com/pdfcpu/pdfcpu/pkg/pdfcpu/types"
)

// maxParsedBytes bounds the syntax that is parsed for one file. Parsed objects
// take up to twenty times the memory of their text.
const maxParsedBytes = 16 << 20

// readings parses an object, once. It has several readings if viewers differ on
// its syntax or on the cipher of its strings. The first is the likeliest.
func (f *File) readings(e *entry) []types.Object {
	if e.parsed != nil {
		return e.parsed
	}
	e.parsed = []types.Object{}
	if e.packedStream {
		f.failPackedStream(e)
	}
	if f.parsedBytes > maxParsedBytes {
		return nil
	}
	if e.depth > f.options.MaxNesting {
		f.fail("object %d is nested deeper than limits.nesting", e.number)
		return nil
	}
	if f.parseLeanly(e) {
		return e.parsed
	}
	t := normaliser{decrypt: f.stringCipher(e)}
	text := f.normalise(e, &t)
	e.flaws, f.gluedNumber = t.flaws, f.gluedNumber || t.gluedNumber
	f.parseBothWays(e, text, t)
	if t.varies && t.flaws != 0 {
		e.flaws |= hiddenEntries // the other dialects could nest without bound
	}
	if t.varies = t.varies && t.flaws == 0; t.varies || len(f.crypts) > 1 {
		f.parseOtherWays(e, text, t.varies)
	}
	// A link with a bracket too few is common, and checkGap sees to what follows it.
	if e.flaws&^unbalanced != 0 && e.marks&markActive != 0 || e.marks&(markRisky|markEncrypted) != 0 {
		f.checkFlaws(e)
	}
	return e.parsed
}

// checkFlaws is for an object on which the verdict depends.
func (f *File) checkFlaws(e *entry) {
	isLastMember := f.Fragment && e.packed && e.open && isIn(e, f.lastWritten())
	if e.flaws != 0 && !isLastMember && (!f.isCutOff(e) || !f.endsEarly() || e != f.lastWritten()) {
		f.fail("object %d may be active, and its syntax is so damaged that viewers read it in different ways", e.number)
	}
}

// isIn relies on a member of an object stream having that stream's offset.
func isIn(member, stream *entry) bool { return stream != nil && member.offset == stream.offset }

// lastWritten returns the object or trailer that starts last in the file.
func (f *File) lastWritten() (last *entry) {
	for _, list := range [][]*entry{f.entries, f.trailers} {
		for i := 0; i < len(list) && f.Afford(1); i++ {
			if e := list[i]; !e.packed && (last == nil || e.offset > last.offset) {
				last = e
			}
		}
	}
	return last
}

func (f *File) parseOtherWays(e *entry, first string, varies bool) {
	seen := []string{first}
	for _, d := range dialects {
		for i := 0; i < max(len(f.crypts), 1) && (varies || d == common); i++ {
			t := normaliser{dialect: d}
			if f.isEncrypted(e) {
				t.decrypt = f.crypts[i].forStringsOf(e)
			}
			if text := f.normalise(e, &t); !slices.Contains(seen, text) {
				seen = append(seen, text)
				f.parseBothWays(e, text, t)
			}
			e.flaws |= t.flaws &^ unbalanced
		}
	}
}

// parseBothWays adds two readings if text repeats a key, since some viewers
// keep the first value and some the last.
func (f *File) parseBothWays(e *entry, text string, t normaliser) {
	// A repeated key is all that the strict parser can still object to.
	if f.parse(e, text, model.ValidationStrict) == nil {
		return
	}
	t.firstWins = true
	if err := errors.Join(f.parse(e, text, model.ValidationRelaxed), f.parse(e, f.normalise(e, &t), model.ValidationStrict)); err != nil {
		f.fail("object %d cannot be parsed: %.100q", e.number, err)
	}
	e.flaws |= t.flaws & hiddenEntries
}

func (f *File) normalise(e *entry, t *normaliser) string {
	t.lexer, t.out, t.uncounted = lexer{data: e.text, strict: t.dialect != pdfium}, f.scratch.syntax[:0], 0
	t.keepsNull = e.dataStart > 0
	t.value(t.next())
	// The rest of the text is there for another dialect, as in "7\x800 R".
	t.varies = t.varies || t.at < len(e.text) && varies(e.text[t.at:])
	f.scratch.syntax = t.out
	if f.parsedBytes += len(t.out) - t.uncounted; f.parsedBytes > maxParsedBytes {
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
