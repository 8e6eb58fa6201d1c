package letter

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"pdfverdict/features/brand"
)

// letterhead is the number of words at the top in which a name tells who is writing.
const letterhead = 12

// A mention is what a letter has of one brand's names.
type mention struct {
	brand *brand.Brand
	name  string // as the table spells the first that was found
	count int
	// sure says that one of the names has no other meaning.
	sure bool
	// heads says that one is in the letterhead, and signs that one is in the mail's From name or subject.
	heads, signs bool
}

type brandName struct {
	brand.Name
	owner *brand.Brand
}

func brandPhrases(brands *brand.Table) phrases[brandName] {
	all := phrases[brandName]{}
	for _, b := range brands.All() {
		for _, name := range b.Names {
			if strings.ContainsFunc(name.Text, unicode.IsLetter) { // "1&1" would match any two numbers
				all.add(name.Text, brandName{name, b})
			}
		}
	}
	return all
}

// mentions are in the order in which the brands are first named.
type mentions []mention

// add marks the brands' names in t, and counts them. Cover says that t is from the mail.
func (m *mentions) add(t *text, names phrases[brandName], cover bool) {
	names.each(t, func(i int, match phrase[brandName]) {
		name := match.value
		if name.Everyday && !capitalised(t.written(i), name.Text) {
			return
		}
		at := slices.IndexFunc(*m, func(seen mention) bool { return seen.brand == name.owner })
		if at < 0 {
			at, *m = len(*m), append(*m, mention{brand: name.owner, name: name.Text})
		}
		seen := &(*m)[at]
		if !t.words[i].brand && !cover { // "Microsoft Teams" is one mention
			seen.count++
		}
		seen.sure = seen.sure || !name.Everyday
		seen.heads = seen.heads || !cover && i < letterhead
		seen.signs = seen.signs || cover
		for k := range strings.Count(match.spelling, " ") {
			t.words[i+k].brand = true
		}
	})
}

// capitalised reports whether a word is written as a name. "Ups" is not "UPS".
func capitalised(written, name string) bool {
	if name == strings.ToUpper(name) {
		return strings.HasPrefix(name, written)
	}
	first, _ := utf8.DecodeRuneInString(written)
	return unicode.IsUpper(first)
}

// claim returns the brand in whose name the letter most seems to speak. Its brand is nil if none is named.
func (m mentions) claim() (strongest mention) {
	for _, candidate := range m {
		if candidate.strength() > strongest.strength() {
			strongest = candidate
		}
	}
	return strongest
}

func (m mention) strength() int {
	strength := min(m.count, 3)
	for _, sign := range []bool{m.sure, m.heads, m.signs} {
		if sign {
			strength += 2
		}
	}
	return strength
}

func (m mentions) include(b *brand.Brand) bool {
	return slices.ContainsFunc(m, func(seen mention) bool { return seen.brand == b })
}
