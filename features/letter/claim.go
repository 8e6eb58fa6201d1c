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
	// titles says that one is a heading in the letterhead, where a logo would be.
	titles bool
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
func (m *mentions) add(t *text, names phrases[brandName], cover bool, except ...*brand.Brand) {
	names.each(t, func(i int, match phrase[brandName]) {
		name := match.value
		if name.Everyday && !capitalised(t.written(i), name.Text) || isOtherWord(t.written(i), name.Text) || slices.Contains(except, name.owner) {
			return
		}
		seen := m.of(name.owner, name.Text)
		if !t.words[i].brand && !cover { // "Microsoft Teams" is one mention
			seen.count++
		}
		seen.sure = seen.sure || !name.Everyday
		seen.heads = seen.heads || !cover && i < letterhead
		seen.signs = seen.signs || cover
		length := strings.Count(match.spelling, " ")
		seen.titles = seen.titles || !cover && i < letterhead && t.isHeading(i, length)
		for k := range length {
			t.words[i+k].brand = true
		}
	})
}

// addLogos counts a brand's bare domain in the letterhead, such as "amazon.com", as its name.
func (m *mentions) addLogos(t *text, brands *brand.Table, except ...*brand.Brand) {
	for i, w := range t.words[:min(len(t.words), letterhead)] {
		if w.kind != webAddress || strings.Contains(t.written(i), "/") {
			continue
		}
		if owner := brands.Owner(strings.ToLower(t.written(i))); owner != nil && !slices.Contains(except, owner) {
			seen := m.of(owner, owner.Name)
			seen.count, seen.sure, seen.heads, t.words[i].brand = seen.count+1, true, true, true
			seen.titles = seen.titles || t.isHeading(i, 1)
		}
	}
}

// of returns the mention of a brand, which it adds if it is the first.
func (m *mentions) of(b *brand.Brand, name string) *mention {
	at := slices.IndexFunc(*m, func(seen mention) bool { return seen.brand == b })
	if at < 0 {
		at, *m = len(*m), append(*m, mention{brand: b, name: name})
	}
	return &(*m)[at]
}

// isHeading reports whether some words start a line that has little else, as in "OneDrive for Business".
func (t *text) isHeading(first, length int) bool {
	const others = 2
	startsLine := func(i int) bool {
		return i == 0 || i >= len(t.words) || strings.Contains(t.source[t.words[i-1].to:t.words[i].from], "\n")
	}
	for next := first + length; next <= first+length+others; next++ {
		if startsLine(next) {
			return startsLine(first)
		}
	}
	return false
}

// capitalised reports whether a word is written as a name. "Ups" is not "UPS".
func capitalised(written, name string) bool {
	if name == strings.ToUpper(name) {
		return strings.HasPrefix(name, written)
	}
	return startsUpper(written)
}

func startsUpper(written string) bool {
	first, _ := utf8.DecodeRuneInString(written)
	return unicode.IsUpper(first)
}

// isOtherWord reports whether a plainly written word only shares its skeleton
// with a short name, as "Kim" does with KLM and "Über" with Uber.
func isOtherWord(written, name string) bool {
	const short = 4
	if len(name) > short || utf8.RuneCountInString(written) != len(name) || strings.EqualFold(written, name) {
		return false
	}
	for i, r := range written {
		if !unicode.Is(unicode.Latin, r) || unicode.IsUpper(r) != (i == 0) {
			return false
		}
	}
	return true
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
