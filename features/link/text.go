package link

import (
	"regexp"
	"strings"
	"sync"

	"pdfverdict/features/address"
)

// The patterns are compiled on first use: a worker never needs them.
var (
	hostPattern = sync.OnceValue(func() *regexp.Regexp {
		const host = `[^\s/\\?#"'<>]*`
		return regexp.MustCompile(`(?i)(?:(?:https?|ftp|mailto):[/\\]*|//|\\\\|\bwww\.)` + host +
			`|(?:[\pL\pN-]+\.)+[\pL\pN-]{2,}(?::\d+)?/`)
	})
	schemePattern = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)h(?:tt|xx)ps?:|[a-z]://|\b(?:javascript|vbscript|data|mailto|search-ms|ms-[a-z]+):\b`)
	})
)

// Defang rewrites every URL in text so that no terminal or mail client makes
// it clickable: https://example.com/a becomes hxxps://example[.]com/a.
func Defang(text string) string {
	if !strings.ContainsAny(text, " /:[\\") && strings.Contains(text, ".") && address.Parse(text).Guessed {
		return bracketDots(text)
	}
	if !mayHoldURL(text) {
		return text
	}
	text = hostPattern().ReplaceAllStringFunc(text, bracketDots)
	return schemePattern().ReplaceAllStringFunc(text, func(scheme string) string {
		switch lower := strings.ToLower(scheme); lower {
		case "http:", "https:", "hxxp:", "hxxps:":
			return "hxxp" + lower[len("http"):]
		}
		return strings.Replace(scheme, ":", "[:]", 1)
	})
}

// mayHoldURL spares the usual log line the patterns, which would cost more than
// the model. A colon before a blank is punctuation.
func mayHoldURL(text string) bool {
	return strings.ContainsAny(text, `/\`) || strings.Count(text, ":") > strings.Count(text, ": ") ||
		strings.Contains(strings.ToLower(text), "www.")
}

func bracketDots(host string) string {
	return strings.ReplaceAll(strings.ReplaceAll(host, "[.]", "."), ".", "[.]")
}

// InText returns the URLs that a phone offers to open for the text of a QR
// code. Payment orders, tickets and the like have none.
func InText(text string) (urls []string) {
	words := strings.Fields(text)
	if hasPrefixFold(text, "MECARD:") { // a contact, with all its fields on one line
		words = strings.Fields(strings.NewReplacer(";", " ", `\:`, ":").Replace(text))
	}
	if len(words) == 1 {
		if t := address.Parse(words[0]); t.Host != "" || schemeSignal(t).kind != nil {
			return words
		}
	}
	if t := address.Parse(text); t.Host == "" && schemeSignal(t).kind == &activeScheme {
		return []string{text}
	}
	for _, word := range words {
		for i := range len(word) {
			if hasPrefixFold(word[i:], "http://") || hasPrefixFold(word[i:], "https://") || i == 0 && hasPrefixFold(word, "www.") {
				urls = append(urls, word[i:])
				break
			}
		}
	}
	return urls
}

// InTails returns the addresses that a script could get by cutting off the start
// of text, as it does with the menu line "Data sheet: https://maker.example/a".
func InTails(text string) []string {
	const longestScheme = len("ms-appinstaller:")
	urls := address.InText(text)
	for i := range len(text) {
		tail := text[i:]
		startsServer := strings.HasPrefix(tail, `\\`) || strings.HasPrefix(tail, "//") && !strings.HasSuffix(text[:i], ":")
		if !startsServer && (tail[0] <= ' ' || !strings.Contains(tail[:min(len(tail), longestScheme)], ":")) {
			continue
		}
		if t := address.ParsePath(tail); t.Host != "" || schemeSignal(t).kind != nil {
			urls = append(urls, tail)
		}
	}
	return urls
}

func hasPrefixFold(text, prefix string) bool {
	return len(text) >= len(prefix) && strings.EqualFold(text[:len(prefix)], prefix)
}
