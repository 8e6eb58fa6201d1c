package mime

import (
	"html"
	"slices"
	"strings"
	"unicode"
)

// maxText is how much of one subject or body is read as text.
const maxText = 256 << 10

// plainText returns what a reader sees of the start of a text part, in UTF-8.
func plainText(data []byte, mediaType, charsetName string) string {
	text := toUTF8(data[:min(len(data), maxText)], charsetName)
	if mediaType == "text/html" {
		return visibleText(text)
	}
	return text
}

// visibleText returns what a reader sees of HTML. Inline tags do not end a
// word, so a password that is spread over several comes out whole.
func visibleText(markup string) string {
	var text strings.Builder
	for markup != "" {
		var plain, tag string
		plain, markup, _ = strings.Cut(markup, "<")
		text.WriteString(html.UnescapeString(strings.ReplaceAll(plain, "\n", " ")))
		if strings.HasPrefix(markup, "!--") {
			_, markup, _ = strings.Cut(markup, "-->")
			continue
		}
		tag, markup, _ = strings.Cut(markup, ">")
		if end := strings.IndexFunc(tag, unicode.IsSpace); end >= 0 {
			tag = tag[:end]
		}
		switch tag = strings.ToLower(tag); {
		case tag == "style" || tag == "script":
			_, markup, _ = strings.Cut(markup, "</")
			_, markup, _ = strings.Cut(markup, ">")
		case !slices.Contains([]string{"a", "b", "i", "u", "em", "strong", "span", "font", "code", "tt", "mark", "small", "big", "wbr"}, strings.Trim(tag, "/")):
			text.WriteByte('\n')
		}
	}
	return text.String()
}
