package cases

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"pdfverdict/features/address"
	"pdfverdict/milterd/internal/policy"
)

// searchText returns all that a search finds a case by.
func searchText(c Case, report policy.Report) string {
	words := []string{c.QueueID, c.Sender, c.From, c.Subject, c.Login, c.Client, c.MessageID, c.Reason, c.Why}
	words = slices.Concat(words, linkHosts(report), c.Recipients)
	for _, pdf := range report.PDFs {
		words = append(words, pdf.Name, pdf.SHA256)
		if pdf.Asks.Number != "" {
			words = append(words, "+"+pdf.Asks.Number) // the plus parts it from the digits before it
		}
		for _, found := range pdf.Findings {
			words = append(words, found.ID)
		}
	}
	return withNumbers(foldWords(words))
}

// foldWords is done here because the two databases fold letter case differently.
func foldWords(words []string) string {
	return strings.ToLower(Clip(strings.Join(strings.Fields(strings.Join(words, " ")), " "), maxWords))
}

func linkHosts(report policy.Report) (hosts []string) {
	const most = 100
	for _, pdf := range report.PDFs {
		for _, link := range pdf.Links {
			if host := address.Parse(link).Host; host != "" && len(hosts) < most && !slices.Contains(hosts, host) {
				hosts = append(hosts, host)
			}
		}
	}
	return hosts
}

// term is a word or phrase that must occur. The classes are the characters
// that must not touch it.
type term struct{ before, text, after string }

const (
	maxTerms = 16
	// letters are those of the alphabets that put blanks between words.
	letters = "a-zß-öø-ɏͰ-ӿ"
	digits  = "0-9"
	// stemLength is the length from which a word also finds longer ones, as invoice finds invoices.
	stemLength = 5
)

// searchTerms reads what a person typed or pasted: words, phrases in quotes,
// phone numbers, addresses in angle brackets and links, which may be defanged.
func searchTerms(search string) (terms []term) {
	for i, piece := range strings.Split(foldSearch(search), `"`) {
		words := strings.Fields(piece)
		if quoted := i%2 == 1; quoted && len(words) > 0 {
			terms = append(terms, newTerm(strings.Join(words, " "), true))
			continue
		}
		for i, word := range words {
			words[i] = strings.TrimPrefix(strings.Trim(word, "<>,;"), "tel:")
		}
		for _, word := range joinNumbers(words) {
			if strings.Contains(word, "://") && address.Parse(word).Host != "" {
				word = address.Parse(word).Host
			}
			if word != "" {
				terms = append(terms, newTerm(word, false))
			}
		}
	}
	return terms[:min(len(terms), maxTerms)]
}

// searchRules takes a target as people meet it: an address in angle brackets, a number with
// its punctuation, a link on a blocked host, or "rule 7" as cases and the log have it.
func searchRules(c *conditions, search string) {
	text := strings.Trim(foldSearch(search), `<>" `)
	if number, named := strings.CutPrefix(text, "rule "); named {
		id, _ := strconv.ParseInt(number, 10, 64) // zero is no rule's id
		c.add(true, "id = $%d", id)
		return
	}
	host, phone := text, ""
	if numberPatterns().typed.MatchString(strings.Join(strings.Fields(text), "")) {
		phone = national(text)
	}
	if strings.Contains(text, "://") {
		host = address.Parse(text).Host
	}
	c.add(text != "", `(LOWER(target) LIKE $%d ESCAPE '!' OR kind = 'block-number' AND target LIKE $%d ESCAPE '!'
		OR kind = 'block-host' AND CAST($%d AS TEXT) LIKE '%%.' || target)`, term{text: text}.like(), term{text: cmp.Or(phone, text)}.like(), "."+host)
}

// foldSearch also undoes the defanging of links, since people search for what they see.
func foldSearch(search string) string {
	return strings.NewReplacer("“", `"`, "”", `"`, "„", `"`, "[.]", ".", "[:]", ":", "hxxp", "http").Replace(strings.ToLower(Clip(search, maxText)))
}

func newTerm(text string, quoted bool) term {
	first, _ := utf8.DecodeRuneInString(text)
	last, _ := utf8.DecodeLastRuneInString(text)
	t := term{classOf(first), text, classOf(last)}
	if !quoted && utf8.RuneCountInString(text) >= stemLength && !strings.Contains(text, "@") {
		t.after = ""
	}
	return t
}

func classOf(r rune) string {
	for _, class := range []string{letters, digits} {
		if matched, _ := regexp.MatchString("["+class+"]", string(r)); matched {
			return class
		}
	}
	return ""
}

func (t term) like() string {
	return "%" + strings.NewReplacer("!", "!!", "%", "!%", "_", "!_").Replace(t.text) + "%"
}

// noneOf is spelled alike in a glob and in a regular expression.
func noneOf(class string) string {
	if class == "" {
		return ""
	}
	return "[^" + class + "]"
}
