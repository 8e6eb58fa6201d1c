package letter

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"pdfverdict/features/address"
	"pdfverdict/features/skeleton"
)

// A text is a page's words in one spelling, without case, accents or look-alike letters.
type text struct {
	source   string
	spelling []byte // each word, and a blank after it
	words    []word
	// length counts the words that are neither numbers nor addresses.
	length int
}

type word struct {
	at       int // in the spelling
	from, to int // in the source
	kind     wordKind
	cues     cueSet
	brand    bool // it is part of a brand's name
}

// A word that is not made of letters is spelt as its kind.
type wordKind byte

const (
	letters     wordKind = 0
	number      wordKind = '0' // with the groups of digits that follow it
	currency    wordKind = '$'
	mailAddress wordKind = '@'
	webAddress  wordKind = '/'
)

// maxTokens allows for numbers and signs among the words, and maxSource for any script.
const maxTokens, maxSource = 2 * MaxWords, 64 * MaxWords

func split(source string) *text {
	source = source[:min(len(source), maxSource)]
	t := &text{source: source, spelling: make([]byte, 0, len(source)+1), words: make([]word, 0, min(len(source)/5+1, maxTokens))}
	for from := 0; from < len(source) && len(t.words) < maxTokens; {
		to := from
		for to < len(source) && isLatin(source[to]) {
			to++
		}
		lettersEnd := to
		for to < len(source) && source[to] != ' ' && source[to] != '\n' {
			to++
		}
		if to == lettersEnd || to == lettersEnd+1 && isPause(source[lettersEnd]) { // as most fields are
			t.addWord(from, lettersEnd)
		} else {
			t.addField(from, to)
		}
		from = to + 1
	}
	return t
}

// spelt returns the spelling of one word.
func (t *text) spelt(index int) []byte {
	end := len(t.spelling)
	if index+1 < len(t.words) {
		end = t.words[index+1].at
	}
	return t.spelling[t.words[index].at : end-1]
}

// written returns a word as the page has it.
func (t *text) written(index int) string { return t.source[t.words[index].from:t.words[index].to] }

// addField adds what stands between two blanks.
func (t *text) addField(from, to int) {
	if field := t.source[from:to]; strings.Contains(strings.TrimRight(field, "."), ".") {
		if strings.IndexByte(field, '@') > 0 {
			t.addKind(mailAddress, from, to)
			return
		}
		if len(address.InText(field)) > 0 {
			t.addKind(webAddress, from, to)
			return
		}
	}
	start := from
	for i, r := range t.source[from:to] {
		if inWord(r) {
			continue
		}
		at := from + i
		_, size := utf8.DecodeRuneInString(t.source[at:])
		t.addWord(start, at)
		switch start = at + size; {
		case r == '$' || r > unicode.MaxASCII && unicode.Is(unicode.Sc, r):
			t.addKind(currency, at, start)
		case r > unicode.MaxASCII && unicode.IsLetter(r):
			t.addWord(at, start)
		}
	}
	t.addWord(start, to)
}

// inWord takes invisible and unknown characters for a part of their word. In the scripts
// that have no blanks, each sign stands alone.
func inWord(r rune) bool {
	if r <= unicode.MaxASCII {
		return isLatin(byte(r)) || isDigit(byte(r))
	}
	const firstUnspaced = 0xe00
	return r == utf8.RuneError || unicode.In(r, unicode.L, unicode.Nd, unicode.Mn, unicode.Cf) &&
		(r < firstUnspaced || !unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai))
}

func isLatin(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' }
func isPause(c byte) bool { return c == ',' || c == '.' || c == ':' }
func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func (t *text) addKind(kind wordKind, from, to int) {
	t.words = append(t.words, word{at: len(t.spelling), from: from, to: to, kind: kind})
	t.spelling = append(t.spelling, byte(kind), ' ')
}

func (t *text) addWord(from, to int) {
	written := t.source[from:to]
	last, digits := len(t.words)-1, digitsIn(written)
	switch {
	case written == "":
	case digits > 0 && last >= 0 && t.words[last].kind == number && joinsDigits(t.source[t.words[last].to:from], written):
		t.words[last].to = to
	case digits > 0:
		t.addKind(number, from, to)
	case t.spacedOut(from, to):
		t.spelling = append(skeleton.Append(t.spelling[:len(t.spelling)-1], written), ' ')
		t.words[last].to = to
	default:
		t.words = append(t.words, word{at: len(t.spelling), from: from, to: to})
		t.spelling = append(skeleton.Append(t.spelling, written), ' ')
		t.length++
	}
}

// spacedOut reports whether a lone letter follows another, as in "P a y P a l".
func (t *text) spacedOut(from, to int) bool {
	if to-from != 1 || len(t.words) == 0 {
		return false
	}
	last := t.words[len(t.words)-1]
	return last.kind == letters && t.source[last.to:from] == " " && (last.to-last.from == 1 || t.source[last.to-2] == ' ')
}

// legible drops the lines that OCR makes of a blur, a logo or a QR code, such as "ee - Ss ow".
func legible(read string) string {
	const shortest = 4
	var kept strings.Builder
	for line := range strings.Lines(read) {
		for field := range strings.FieldsFuncSeq(line, func(r rune) bool { return !inWord(r) }) {
			if len(field) >= shortest || len(field) > 1 && isDigit(field[0]) {
				kept.WriteString(line)
				break
			}
		}
	}
	return kept.String()
}
