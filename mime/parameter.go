package mime

import (
	"cmp"
	"iter"
	"net/url"
	"slices"
	"strconv"
	"strings"
)

// firstWord returns the type or keyword that a field starts with, in lower case.
func firstWord(field string) string {
	field = strings.TrimLeft(field, " \t\"'")
	for strings.HasPrefix(field, "(") {
		_, field, _ = strings.Cut(field, ")")
		field = strings.TrimLeft(field, " \t\"'")
	}
	if end := strings.IndexAny(field, " \t;,(\"'"); end >= 0 {
		field = field[:end]
	}
	return strings.ToLower(field)
}

// section is a piece of a parameter that is split as RFC 2231 describes.
type section struct {
	number  int
	escaped bool
	text    string
}

const maxSections = 1000

// parameter returns each value that field gives to the named parameter. The
// standard parser drops all parameters when one is malformed or repeated.
func parameter(field, name string) []string {
	var values []string
	var sections []section
	for key, value := range parameters(field) {
		base, suffix, split := strings.Cut(key, "*")
		switch {
		case !strings.EqualFold(base, name):
		case !split:
			values = appendRepeat(values, value)
		case len(sections) < maxSections:
			number, _ := strconv.Atoi(strings.TrimSuffix(suffix, "*"))
			sections = append(sections, section{number, strings.HasSuffix(key, "*"), value})
		}
	}
	if len(sections) > 0 {
		values = slices.Insert(values, 0, joinSections(sections))
	}
	return values
}

// parameters yields each key=value of a field, even where a semicolon or a
// quote is missing.
func parameters(field string) iter.Seq2[string, string] {
	return func(yield func(key, value string) bool) {
		for {
			key, rest, ok := strings.Cut(field, "=")
			if !ok {
				return
			}
			key = strings.TrimRight(key, " \t")
			key = key[strings.LastIndexAny(key, "; \t)")+1:]
			var value string
			value, field = cutValue(strings.TrimLeft(rest, " \t"))
			if !yield(key, value) {
				return
			}
		}
	}
}

func cutValue(text string) (value, rest string) {
	if !strings.HasPrefix(text, `"`) {
		value, rest, _ = strings.Cut(text, ";")
		return strings.TrimSpace(value), rest
	}
	var unquoted strings.Builder
	for i := 1; i < len(text); i++ {
		if text[i] == '"' {
			return unquoted.String(), text[i+1:]
		}
		// Other backslashes are left alone: they come from Windows paths.
		if strings.HasPrefix(text[i:], `\"`) || strings.HasPrefix(text[i:], `\\`) {
			i++
		}
		unquoted.WriteByte(text[i])
	}
	return unquoted.String(), ""
}

func joinSections(sections []section) string {
	slices.SortStableFunc(sections, func(a, b section) int { return cmp.Compare(a.number, b.number) })
	var charset string
	if first := strings.SplitN(sections[0].text, "'", 3); sections[0].escaped && len(first) == 3 {
		charset, sections[0].text = first[0], first[2]
	}
	var joined []byte
	for _, s := range sections {
		if plain, err := url.PathUnescape(s.text); s.escaped && err == nil {
			s.text = plain
		}
		joined = append(joined, s.text...)
	}
	return toUTF8(joined, charset)
}
