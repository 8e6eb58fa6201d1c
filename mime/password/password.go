// Package password picks the words of a message that may be the password of
// its attachment. Add each subject and body to a Texts, then ask for Candidates.
package password

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	// maxTotal bounds the text that is kept of one message.
	maxTotal = 256 << 10
	// maxLength is past what a person would type.
	maxLength = 64
	// reach is how many words after a keyword count as near it.
	reach = 12
)

// Texts gathers the subjects and bodies of a message.
type Texts struct {
	texts []string
	size  int
}

// Add adds a text in UTF-8.
func (t *Texts) Add(text string) {
	if t.size >= maxTotal {
		return
	}
	t.texts = append(t.texts, strings.Map(dropInvisible, text))
	t.size += len(text)
}

// dropInvisible removes the likes of zero-width spaces, which a reader who
// types the password does not see.
func dropInvisible(r rune) rune {
	if r >= utf8.RuneSelf && unicode.Is(unicode.Cf, r) {
		return -1
	}
	return r
}

// Candidates returns at most limit distinct words, the likeliest first.
func (t *Texts) Candidates(limit int) []string {
	r := ranking{keywords: newKeywords(), best: map[string]int{}}
	for _, text := range t.texts {
		r.addText(text)
	}
	slices.SortStableFunc(r.words, func(a, b string) int { return cmp.Compare(r.best[a], r.best[b]) })
	return r.words[:min(limit, len(r.words))]
}

// ranking gives each word a cost; the lowest is tried first.
type ranking struct {
	keywords keywords
	words    []string
	best     map[string]int
}

func (r *ranking) add(word string, cost int) {
	if word == "" || len(word) > maxLength {
		return
	}
	if old, seen := r.best[word]; !seen {
		r.words = append(r.words, word)
	} else if old <= cost {
		return
	}
	r.best[word] = cost
}

func (r *ranking) addText(text string) {
	words := splitWords(text)
	for i, word := range words {
		r.addVariants(word.text, 2*reach)
		if !r.keywords.match(word.text) {
			continue
		}
		r.addPhrases(text[word.end:])
		// A keyword may run into its password, as in "password=1234".
		if at := strings.IndexAny(word.text, "=-"); at > 0 {
			r.addVariants(word.text[at+1:], 1)
		}
		for distance := 1; distance <= reach; distance++ {
			if i+distance < len(words) {
				r.addVariants(words[i+distance].text, distance)
			}
			if i >= distance && distance <= reach/2 {
				r.addVariants(words[i-distance].text, 2*distance)
			}
		}
	}
}

// addVariants adds a word with and without the punctuation around it, which
// may belong to the sentence or to the password.
func (r *ranking) addVariants(word string, cost int) {
	bare := strings.TrimFunc(word, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	if bare == "" || cost > reach && utf8.RuneCountInString(bare) < 4 {
		return
	}
	cost += plainness(bare)
	unquoted := strings.Trim(strings.TrimRight(word, ".,;"), quotes+"()[]<>*")
	r.add(unquoted, cost)
	r.add(bare, cost+1)
	r.add(strings.TrimSuffix(word, "."), cost+2)
	r.add(word, cost+2)
}

// plainness is the cost of looking like an ordinary word or an address.
func plainness(word string) int {
	_, first := utf8.DecodeRuneInString(word)
	switch {
	case strings.Contains(word, "/") || strings.Contains(word, "@") && strings.Contains(word, "."):
		return reach
	case strings.ContainsFunc(word, unicode.IsDigit):
		return 0
	case strings.ContainsFunc(word[first:], func(r rune) bool { return !unicode.IsLower(r) }):
		return reach / 4
	}
	return reach / 2
}

const quotes = `"'“”„‘’«»「」『』【】`

// addPhrases adds passwords that may hold blanks or colons: what is quoted
// after a keyword, and the rest of its line after a colon.
func (r *ranking) addPhrases(after string) {
	line, _, _ := strings.Cut(after[:min(len(after), 4*maxLength)], "\n")
	if _, rest, ok := strings.Cut(strings.ReplaceAll(line, "：", ":"), ":"); ok {
		rest = strings.TrimSpace(rest)
		first, _, _ := strings.Cut(rest, " ")
		r.addVariants(first, 0)
		r.add(rest, 3)
		r.add(strings.TrimSuffix(rest, "."), 4)
	}
	if quoted := strings.FieldsFunc(" "+line, func(r rune) bool { return strings.ContainsRune(quotes, r) }); len(quoted) > 1 {
		r.add(strings.TrimSpace(quoted[1]), 2)
	}
}
