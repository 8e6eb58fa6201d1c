package cases

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
)

// A phone number is found however it is grouped: a search text also has the bare
// digits of each long number, and a search asks for those.

const (
	fewestDigits, mostDigits = 7, 18
	// international is the length from which a number may have a country's code without a plus.
	international = 11
	// punctuation is what stands in a phone number, as a class of a regular expression.
	punctuation = `\p{Pd}−()./`
)

var numberPatterns = sync.OnceValue(func() (p struct{ stored, typed, ip, country *regexp.Regexp }) {
	p.stored = regexp.MustCompile(`\+?\d(?:[ ` + punctuation + `]{0,3}\d){6,}`)
	p.typed = regexp.MustCompile(`^[+\d` + punctuation + `]+$`)
	p.ip = regexp.MustCompile(`^(?:\d{1,3}\.){2,3}\d{0,3}$`)
	// The first digits of a country's code give its length.
	p.country = regexp.MustCompile(`^(?:1|7|2[07]|3[0-469]|4[013-9]|5[1-8]|6[0-6]|8[1246]|9[0-58]|\d{3})`)
	return p
})

// withNumbers adds the digits from each group of a number on, since people leave out the first groups.
func withNumbers(text string) string {
	const mostAdded = 200
	var added []string
	for _, written := range numberPatterns().stored.FindAllString(text, mostAdded) {
		add := func(digits string) {
			if len(digits) >= fewestDigits && digits != written && len(added) < mostAdded && !slices.Contains(added, digits) {
				added = append(added, digits)
			}
		}
		groups := digitGroups(written)
		for i := range min(len(groups), mostAdded) {
			digits := strings.TrimLeft(strings.Join(groups[i:], ""), "0")
			digits = digits[:min(len(digits), 2*mostDigits)]
			if add(digits); len(digits) >= international || i == 0 && written[0] == '+' {
				add(withoutCountry(digits))
			}
		}
	}
	return strings.Join(append([]string{text}, added...), " ")
}

// joinNumbers replaces the words that spell a phone number by its digits.
func joinNumbers(words []string) (joined []string) {
	p := numberPatterns()
	for len(words) > 0 {
		end := 0
		for end < len(words) && p.typed.MatchString(words[end]) && !p.ip.MatchString(words[end]) {
			end++
		}
		if digits := national(strings.Join(words[:end], " ")); len(digits) >= fewestDigits && len(digits) <= mostDigits {
			joined = append(joined, digits)
		} else {
			end = max(end, 1)
			joined = append(joined, words[:end]...)
		}
		words = words[end:]
	}
	return joined
}

// national returns the digits without leading zeros, and without a country's code that is marked as one.
func national(typed string) string {
	groups := digitGroups(typed)
	digits := strings.TrimLeft(strings.Join(groups, ""), "0")
	if strings.Contains(typed, "+") || len(digits) >= international && (groups[0] == "1" || strings.HasPrefix(groups[0], "00")) {
		return withoutCountry(digits)
	}
	return digits
}

func withoutCountry(digits string) string {
	return strings.TrimLeft(digits[len(numberPatterns().country.FindString(digits)):], "0")
}

// digitGroups leaves out the zero of +44 (0)20, which is not dialled.
func digitGroups(written string) []string {
	return strings.FieldsFunc(strings.Replace(written, "(0)", " ", 1), func(r rune) bool { return !unicode.IsDigit(r) })
}
