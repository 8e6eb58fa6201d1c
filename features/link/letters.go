package link

import (
	"strings"
	"unicode"

	"pdfverdict/features/skeleton"
)

// hostSkeleton also joins the pairs of letters that pass for one in an address bar.
func hostSkeleton(text string) string {
	text = string(skeleton.Append(nil, text))
	return strings.ReplaceAll(strings.ReplaceAll(text, "rn", "m"), "vv", "w")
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

func isASCII(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r > unicode.MaxASCII })
}
