package letter

import (
	"slices"
	"strings"
	"sync"

	"pdfverdict/features/address"
	"pdfverdict/features/link"
)

// reportWords are those of someone who writes about a lure.
var reportWords = vocabulary(`phish*, smish*, quish*, scam*, spam*, spoof*, fake, bogus, lure, lures, malicious, malware, ransomware,
abuse, ioc, iocs, indicator*, advisory, campaign, takedown, take down, defang*, blocklist*, block list, blacklist*, impersonat*,
attacker*, threat, threats, fraudulent*, do not visit, do not open, do not enter, do not type, do not go,
gefälscht*, fälschung*, betrüg*, schadsoftware, angreifer*,
hameçonn*, arnaque*, escroquerie*, faux, fausse*, frauduleu*, malveillant*, usurp*,
estafa*, falso*, falsa*, false, falsi, fraudol*, malicios*, suplant*, golpe, golpes, truffa, truffe, malevol*,
nep, nepmail*, nepsite*, valse, oplicht*, kwaadaardig*`)

// typingWords tell the reader to take an address to a browser.
var typingWords = vocabulary(`type, retype, enter, copy, paste, browser*, address bar, bracket*, visit, go to, navigate, sign in at, log in at,
geben sie, tippen, kopieren, klammern, adresszeile, besuchen,
tapez, saisissez, copiez, navigateur, crochets, rendez vous sur,
escriba, copie, navegador, corchetes, visite, digite, colchetes, acesse,
digita, copia, parentesi, visita, typ, kopieer, haakjes, ga naar`)

// vocabulary returns a test for phrases that are written as in cues.txt.
func vocabulary(list string) func(*text) bool {
	all := sync.OnceValue(func() phrases[bool] {
		all := phrases[bool]{}
		for written := range strings.SplitSeq(list, ",") {
			all.add(strings.TrimSpace(written), true)
		}
		return all
	})
	return func(t *text) (found bool) {
		all().each(t, func(int, phrase[bool]) { found = true })
		return found
	}
}

// refanged makes a link of a defanged address that the reader is urged to use.
// Advisories and abuse reports print such addresses too. But they list many, say
// what they are, or put the lure's words in quotes.
func (r *Reader) refanged(l Letter, mail func() Mail) Letter {
	const mostSites = 2
	plain, urls := address.Refang(l.Text)
	sites := map[string]bool{}
	for _, url := range urls {
		sites[address.Parse(url).Site] = true
	}
	if len(sites) == 0 || len(sites) > mostSites {
		return l
	}
	t := split(plain)
	// Analysts write these all day, but not "dot" or blanks. A lure has to explain them.
	unexplained := (strings.Contains(l.Text, "[.]") || strings.Contains(strings.ToLower(l.Text), "hxxp")) && !typingWords(t)
	if unexplained || reportWords(t) || inQuotation(plain, urls[0]) || !r.urgesToVisit(t) || reportWords(mail().heading()) {
		return l
	}
	l.Text, l.Links = plain, slices.Clone(l.Links)
	for _, url := range urls {
		l.Links = append(l.Links, link.Link{URL: url, Printed: true})
	}
	return l
}

// urgesToVisit reports whether the words that lead up to a printed address are like a lure's.
func (r *Reader) urgesToVisit(t *text) bool {
	f := &facts{weights: r.weights, text: t, link: request{Link: link.Link{Printed: true}}}
	f.mentions.add(t, r.names(), false)
	return f.weights.judge(t, nil, LinkModel, f.linkPlaces()).passage >= likeALure
}

// inQuotation reports whether quotes are around an address and some words before it.
func inQuotation(source, url string) bool {
	before, _, _ := strings.Cut(source, url)
	open, words := false, 0
	for _, r := range before {
		if strings.ContainsRune(`"“”„«»`, r) {
			open, words = !open, 0
		} else if r == ' ' {
			words++
		}
	}
	return open && words > 1
}
