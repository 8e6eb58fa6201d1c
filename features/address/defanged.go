package address

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// A respelling turns one way of writing a sign back into the sign.
type respelling struct {
	pattern *regexp.Regexp
	sign    string
}

var respellings = sync.OnceValue(func() []respelling {
	bracketed := func(names string) string { return ` ?[\[({] ?(?:` + names + `) ?[\])}] ?` }
	rule := func(pattern, sign string) respelling { return respelling{regexp.MustCompile("(?i)" + pattern), sign} }
	return []respelling{
		rule(bracketed(`\.|dot|punkt|point|punto|ponto|punt`)+`| dot | \. ?`, "."),
		rule(bracketed(`/|slash`)+`| slash | / `, "/"),
		rule(bracketed(`@|at`)+`| @ `, "@"),
		rule(`\bh(?:xx|tt)p(s?) ?\[? ?: ?\]? ?/ ?/\]? ?`, "http$1://"),
	}
})

// spacedOut matches signs that each stand alone, as in "s h o p . e x a m p l e".
var spacedOut = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?:^| )(?:\S ){6,}\S(?: |$)`) })

// Refang finds the addresses that are written so that only a person can follow them:
// hxxps://shop[.]example, shop (dot) example, shop . example. It returns the text
// with those written as usual.
func Refang(text string) (plain string, found []string) {
	if !mayBeDefanged(text) {
		return text, nil
	}
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		if !mayBeDefanged(line) {
			continue
		}
		usual, respelt := InText(line), respell(line)
		for _, url := range InText(respelt) {
			if !slices.Contains(usual, url) {
				lines[i], found = respelt, append(found, url)
			}
		}
	}
	return strings.Join(lines, "\n"), found
}

func respell(line string) string {
	line = spacedOut().ReplaceAllStringFunc(line, func(run string) string { return " " + strings.ReplaceAll(run, " ", "") + " " })
	for _, r := range respellings() {
		line = r.pattern.ReplaceAllString(line, r.sign)
	}
	return line
}

// mayBeDefanged spares ordinary text the patterns.
func mayBeDefanged(text string) bool {
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case ' ', '[', '(', '{':
			rest := text[i+1:]
			if rest == "" || rest[0] != '.' && rest[0]|' ' != 'd' && rest[0]|' ' != 'p' {
				continue
			}
			if rest[0] == '.' || hasPrefixFold(rest, "dot") || text[i] != ' ' && (hasPrefixFold(rest, "pun") || hasPrefixFold(rest, "po")) {
				return true
			}
		case 'x', 'X':
			if hasPrefixFold(text[i:], "xxp") {
				return true
			}
		}
	}
	return false
}
