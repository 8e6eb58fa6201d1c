package letter

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A phone is a number on the page that can be rung.
type phone struct {
	written string
	index   int // among the words
	// urged says that the words around it tell the reader to call, and objects
	// that they speak of cancelling or objecting.
	urged, objects bool
	// disguised says that it has letters for digits, or a blank after each, to get past filters.
	disguised bool
}

// digitsIn returns the number of digits that a word stands for, or 0 if it is no number.
// The letters O, I and l pass for digits, and so do the English names of the digits.
func digitsIn(written string) int {
	n, figures := 0, 0
	for _, r := range written {
		switch {
		case unicode.IsDigit(r):
			figures++
		case r != 'O' && r != 'o' && r != 'I' && r != 'l':
			return digitNamed(written)
		}
		n++
	}
	if figures == 0 && (n < 2 || written != strings.ToUpper(written)) { // a word such as "I" or "lo"
		return 0
	}
	return n
}

var digitNames = [...]string{"zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine"}

func digitNamed(written string) int {
	if len(written) < 3 || len(written) > 5 {
		return 0
	}
	for _, name := range &digitNames {
		if len(name) == len(written) && name[0] == written[0]|0x20 && strings.EqualFold(name, written) {
			return 1
		}
	}
	return 0
}

// joinsDigits reports whether gap may stand between two groups of a phone number.
// A line's end may, since a number in running text is wrapped like a word.
func joinsDigits(gap, next string) bool {
	return gap == ", " && digitNamed(next) > 0 || utf8.RuneCountInString(gap) <= 5 && !strings.ContainsFunc(gap, func(r rune) bool {
		return !unicode.IsSpace(r) && !unicode.Is(unicode.Pd, r) && !strings.ContainsRune("()[]{}./_~*•·−", r)
	})
}

// A longNumber is a word with as many digits as a phone number has.
type longNumber struct{ index, digits, groups int }

func (t *text) longNumbers() (found []longNumber) {
	const fewestDigits, mostDigits = 7, 18
	for i, w := range t.words {
		if w.kind != number || w.to-w.from < fewestDigits || isDate(t.written(i)) {
			continue
		}
		n := longNumber{index: i}
		for group := range strings.FieldsFuncSeq(t.written(i), func(r rune) bool { return !inWord(r) }) {
			n.digits, n.groups = n.digits+digitsIn(group), n.groups+1
		}
		if fewestDigits <= n.digits && n.digits <= mostDigits {
			found = append(found, n)
		}
	}
	return found
}

// phones needs the cues to be marked: only the words before it tell a phone
// number from a reference.
func (t *text) phones(numbers []longNumber) (found []phone) {
	for _, n := range numbers {
		i, digits, groups := n.index, n.digits, n.groups
		w, written := t.words[i], t.written(i)
		before := strings.TrimRight(t.source[:w.from], "( ")
		dialled := strings.HasSuffix(before, "+") || groups >= 3 && digits >= 9 && digits <= 13 && !isAmount(written)
		labelled := t.cuesAround(i, 3, 0)
		p := phone{
			index:   i,
			written: strings.TrimLeft(t.source[len(strings.TrimRight(before, "+")):w.to], " "),
			urged:   labelled.has(call) || dialled && t.cuesAround(i, 14, 4).has(call),
			objects: t.cuesAround(i, 25, 10).has(dispute),
		}
		// The scale of a chart is spaced out too, but nobody is told to ring it.
		p.disguised = digits >= 9 && (groups >= digits-2 && p.urged || strings.ContainsFunc(written, unicode.IsLetter))
		if p.urged || dialled || labelled.has(telephone) || groups > 1 && t.cuesAround(i, 10, 0).has(call) {
			found = append(found, p)
		}
	}
	return found
}

// isAmount recognises 4.070.320.352, and a column of figures.
func isAmount(written string) bool {
	return strings.Count(written, "\n") > 1 || len(written) > 8 && written[len(written)-4] == '.' && written[len(written)-8] == '.'
}

// isDate recognises 2027-01-04 and 04.01.2027, with whatever follows them.
func isDate(written string) bool {
	if len(written) < len("04.01.2027") {
		return false
	}
	parted := func(first, second int) bool {
		return written[first] == written[second] && strings.IndexByte("./-", written[first]) >= 0
	}
	return parted(4, 7) && written[:2] == "20" || parted(2, 5) && written[6:8] == "20" && isDigit(written[8])
}

// digits returns the number as it is dialled, without disguise and without leading zeros.
func (p phone) digits() string {
	var digits []byte
	written := strings.Replace(p.written, "(0)", " ", 1) // as in +44 (0)20, where it is not dialled
	for group := range strings.FieldsFuncSeq(written, func(r rune) bool { return !inWord(r) }) {
		if named := slices.IndexFunc(digitNames[:], func(name string) bool { return strings.EqualFold(name, group) }); named >= 0 {
			digits = append(digits, byte('0'+named))
			continue
		}
		for _, r := range group {
			digits = append(digits, '0'+digitValue(r))
		}
	}
	return strings.TrimLeft(string(digits), "0")
}

// digitValue relies on Unicode keeping the digits of each script in a row from zero.
func digitValue(r rune) byte {
	if r == 'I' || r == 'l' {
		return 1
	}
	value := 0
	for unicode.IsDigit(r) && unicode.IsDigit(r-rune(value)-1) {
		value++
	}
	return byte(value % 10)
}
