package cli

import (
	"strconv"
	"strings"
	"unicode"

	"pdfverdict/features/link"
)

// printable escapes what a terminal would act on or hide: control characters,
// line breaks, changes of direction and invalid bytes.
func printable(text string) string {
	var out strings.Builder
	for _, r := range text {
		if unicode.IsGraphic(r) {
			out.WriteRune(r)
		} else {
			out.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		}
	}
	return out.String()
}

// printableLines is for our own text of several lines that may quote a stranger's.
func printableLines(text string) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		lines[i] = printable(line)
	}
	return strings.Join(lines, "\n")
}

// quoted makes text from a message safe to show: it cannot move the cursor,
// and its links cannot be clicked.
func quoted(text string) string {
	return printable(link.Defang(text))
}
