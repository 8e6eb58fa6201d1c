package mime

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/emersion/go-message/mail"

	"pdfverdict/mime/transfer"
)

const (
	// maxCoverWords is enough to tell a letter from a mail that says next to nothing.
	maxCoverWords = 20
	// maxCoverParts bounds the search for the text, which comes early in mail.
	maxCoverParts = 64
)

// Cover is what a message says besides its attachments.
type Cover struct {
	From     string // the address, in lower case
	FromName string
	Subject  string
	Date     string // as it is written
	// FailsDMARC says that an Authentication-Results field reports dmarc=fail.
	FailsDMARC bool
	// Words counts the words of the text, up to 20. Markup, attachments and
	// forwarded messages are left out.
	Words int
}

// ReadCover reads the header and the text of a message. It decodes no attachment.
func ReadCover(message []byte) Cover {
	p, partsLeft := readMessage(trimLead(message)), maxCoverParts
	name, address := parseSender(p.Get("From"))
	return Cover{
		From:       strings.ToLower(address),
		FromName:   strings.ToValidUTF8(name, "\uFFFD"),
		Subject:    DecodeHeader(p.Get("Subject")),
		Date:       p.Get("Date"),
		FailsDMARC: slices.ContainsFunc(p.Values("Authentication-Results"), dmarcFailure.MatchString),
		Words:      min(countWords(p, &partsLeft), maxCoverWords),
	}
}

var (
	dmarcFailure   = regexp.MustCompile(`(?i)(?:^|;)\s*dmarc\s*=\s*fail\b`)
	bracketAddress = regexp.MustCompile(`<\s*([^\s<>]+@[^\s<>]+)`)
	bareAddress    = regexp.MustCompile(`([^\s<>(),;:"']+@[^\s<>(),;:"']+)`)
)

// parseSender reads a From field. Of a malformed one, clients show the last
// address in angle brackets, or else the last word that has an at sign.
func parseSender(field string) (name, address string) {
	if sender, err := mail.ParseAddress(field); err == nil {
		return DecodeHeader(sender.Name), sender.Address
	}
	field = DecodeHeader(field)
	for _, pattern := range []*regexp.Regexp{bracketAddress, bareAddress} {
		if all := pattern.FindAllStringSubmatchIndex(field, maxRecipients); all != nil {
			last := all[len(all)-1]
			return strings.Trim(field[:last[0]], ` "',`), field[last[2]:last[3]]
		}
	}
	return strings.Trim(field, ` "'<>`), ""
}

func countWords(p part, partsLeft *int) int {
	c := p.content("text/plain")
	if isBodyType(c.mediaType) && !c.attached {
		return wordsIn(plainText(decodedText(p.body, c.encodings[0]), c.mediaType, c.parameters["charset"]))
	}
	if !isMultipart(c.mediaType) {
		return 0
	}
	words := 0
	for piece := range split(p.body, c.parameters["boundary"]) {
		if *partsLeft--; *partsLeft < 0 {
			break
		}
		switch {
		case !piece.isPart:
		case c.mediaType == "multipart/alternative":
			words = max(words, countWords(readPart(piece.text), partsLeft))
		default:
			words += countWords(readPart(piece.text), partsLeft)
		}
		if words >= maxCoverWords { // before the search for the end of an attachment
			break
		}
	}
	return words
}

// decodedText returns the start of a text part without its transfer encoding.
func decodedText(text []byte, e encoding) []byte {
	text = text[:min(len(text), maxText)]
	switch e {
	case base64:
		text = transfer.Base64(nil, text)
	case quotedPrintable:
		text = transfer.QuotedPrintable(nil, text)
	default:
	}
	return text
}

// wordsIn takes two characters for a word in scripts that use no blanks.
func wordsIn(text string) int {
	words := 0
	for word := range strings.FieldsSeq(text) {
		unspaced := 0
		for _, r := range word {
			if r > unicode.MaxLatin1 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai) {
				unspaced++
			}
		}
		if strings.ContainsFunc(word, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }) {
			words += max(1, unspaced/2)
		}
		if words >= maxCoverWords {
			break
		}
	}
	return words
}
