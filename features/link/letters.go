package link

import (
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// latinTwins lists, for Latin letters, the characters that pass for them in a
// host name. The letter i goes with l because hosts are often shown in
// capitals.
var latinTwins = [...]struct {
	latin rune
	twins string
}{
	{'a', "аαɑ"}, {'b', "ьЬƅ"}, {'c', "сϲ"}, {'d', "ԁđ"}, {'e', "еεҽ"}, {'g', "ɡց"}, {'h', "һհ"},
	{'j', "јϳ"}, {'k', "кκ"}, {'l', "іιıɩӏł"}, {'m', "м"}, {'n', "пηո"}, {'o', "оοօσø"},
	{'p', "рρ"}, {'q', "ԛզ"}, {'r', "г"}, {'s', "ѕ"}, {'t', "тτ"}, {'u', "υս"}, {'v', "νѵ"},
	{'w', "ԝѡω"}, {'x', "хχ"}, {'y', "уγү"},
}

// skeleton gives one spelling to all the words that look the same at a glance.
func skeleton(text string) string {
	text = strings.Map(latinTwin, norm.NFD.String(text))
	return strings.ReplaceAll(strings.ReplaceAll(text, "rn", "m"), "vv", "w")
}

func latinTwin(r rune) rune {
	switch {
	case r == '0':
		return 'o'
	case r == '1' || r == 'i':
		return 'l'
	case r == '3':
		return 'e'
	case r == '5':
		return 's'
	case r <= unicode.MaxASCII:
		return r
	case unicode.Is(unicode.Mn, r): // an accent
		return -1
	}
	for _, letter := range latinTwins {
		if strings.ContainsRune(letter.twins, r) {
			return letter.latin
		}
	}
	return r
}

func isASCII(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r > unicode.MaxASCII })
}

// mixesAlphabets looks only at the alphabets that share letter shapes. Latin
// beside Chinese, Japanese or Korean is ordinary.
func mixesAlphabets(word string) bool {
	if isASCII(word) {
		return false
	}
	used := 0
	for _, alphabet := range [...]*unicode.RangeTable{unicode.Latin, unicode.Cyrillic, unicode.Greek, unicode.Armenian, unicode.Cherokee} {
		if strings.ContainsFunc(word, func(r rune) bool { return unicode.Is(alphabet, r) }) {
			used++
		}
	}
	return used > 1
}
