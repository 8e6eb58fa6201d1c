package main

import (
	"hash/fnv"
	"math/rand/v2"
	"regexp"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// chance makes up what a letter leaves open.
type chance struct{ *rand.Rand }

// chanceFor is seeded by a name, so that adding a letter does not change the others' rows.
func chanceFor(name string) chance { return chance{rand.New(rand.NewPCG(1, hash(name)))} }

func hash(name string) uint64 {
	h := fnv.New64a()
	h.Write([]byte(name))
	return h.Sum64()
}

// percent is true so many times in a hundred.
func (c chance) percent(n int) bool { return c.IntN(100) < n }

func (c chance) oneOf(options ...string) string { return options[c.IntN(len(options))] }

// word returns a word of no language.
func (c chance) word() string {
	var word string
	for range 3 + c.IntN(2) {
		word += c.oneOf("b", "d", "f", "g", "k", "l", "m", "n", "p", "r", "s", "t", "v", "z") + c.oneOf("a", "e", "i", "o", "u")
	}
	return word
}

func (c chance) strangerSite() string { return c.word() + ".example" }

// openHost returns a shortener, or a host on which anyone can publish. Nothing ever connects to it.
func (c chance) openHost() string {
	return c.oneOf("bit.ly", "tinyurl.com", "forms.gle", "sites.google.com", c.word()+".pages.dev", c.word()+".weebly.com")
}

// siteNamedAfter returns a site that has the first words of a text in its name.
func siteNamedAfter(text string) string {
	var name string
	for word := range strings.FieldsSeq(norm.NFD.String(strings.ToLower(text))) {
		word = strings.Map(func(r rune) rune {
			if r < 'a' || r > 'z' {
				return -1
			}
			return r
		}, word)
		if len(word) >= 4 && len(name) < 9 {
			name += word
		}
	}
	return "x"[:max(1-len(name), 0)] + name + ".example"
}

// phone returns a number from the ranges that are kept for fiction, in one of the usual styles.
func (c chance) phone(language string) string {
	styles := []string{"+1 (808) 555-01##", "1-888-555-01##", "(415) 555-01##", "212.555.01##", "020 7946 0###", "+44 113 496 0###", "0808 157 0###"}
	if language != "en" && c.percent(70) {
		styles = []string{"+49 30 23125 ###", "030 23125###", "069/90009-###", "01 99 00 ## ##", "+33 1 99 00 ## ##", "+33199001###"}
	}
	return strings.Map(func(r rune) rune {
		if r == '#' {
			return '0' + c.Int32N(10)
		}
		return r
	}, c.oneOf(styles...))
}

// disguised writes a phone number as lures do to get past filters.
func (c chance) disguised(phone string) string {
	if c.percent(50) {
		return strings.NewReplacer("0", "O", "1", "I").Replace(phone)
	}
	return strings.Join(strings.Split(strings.Map(func(r rune) rune {
		if unicode.IsDigit(r) {
			return r
		}
		return -1
	}, phone), ""), " ")
}

// misread returns a text as OCR gives it: some letters are wrong, and some words are lost or made up.
func (c chance) misread(text string) string {
	slips := c.IntN(15) // in a thousand letters
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) && c.IntN(1000) < slips || r > unicode.MaxASCII && unicode.IsLetter(r) && c.percent(30) {
			return rune(c.oneOf("a", "e", "c", "i", "n", "o", "r", " ")[0])
		}
		return r
	}, text) + strings.Repeat(" "+c.word()[:2], c.IntN(4))
}

var wordOrPlaceholder = regexp.MustCompile(`\{[a-z]+\}|\pL+`)

// foreign puts a text into a language that no model knows, but for a brand's name.
func (c chance) foreign(text, name string) string {
	return wordOrPlaceholder.ReplaceAllStringFunc(text, func(word string) string {
		if word[0] == '{' || strings.Contains(strings.ToLower(name), strings.ToLower(word)) {
			return word
		}
		return c.word()
	})
}

// excerpt returns up to n words of a text, from its start or from anywhere.
func (c chance) excerpt(text string, n int) string {
	words := strings.Fields(text)
	if len(words) > n && c.percent(60) {
		words = words[c.IntN(len(words)-n):]
	}
	return strings.Join(words[:min(n, len(words))], " ")
}
