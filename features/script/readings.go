package script

import (
	"encoding/binary"
	"slices"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
)

// languageMark stands on both sides of a language code in a PDF's text.
const languageMark = "\x1b"

// readings returns the texts that viewers make of a script's bytes, the usual
// one first. pdf.js drops NULs and PDFium keeps them. Language codes are dropped
// by both, or kept, depending on the version and the encoding.
func readings(data string) (texts []string) {
	for _, text := range decodings(data) {
		text = strings.TrimRight(text, "\x00")
		for _, marked := range [...]string{withoutLanguageCodes(text), text} {
			for _, reading := range [...]string{strings.ReplaceAll(marked, "\x00", ""), marked} {
				if !slices.Contains(texts, reading) {
					texts = append(texts, reading)
				}
			}
		}
	}
	return texts
}

func decodings(data string) []string {
	if text, marked, valid := fromUnicode(data); marked && valid {
		return []string{text}
	} else if marked {
		return []string{text, fromSingleBytes(data)} // as pdf.js does with faulty Unicode
	}
	switch {
	case !utf8.ValidString(data), strings.Contains(data, "\x19"), strings.Contains(data, "\x1a"):
		return []string{fromSingleBytes(data)}
	case strings.Contains(data, "\u2028"), strings.Contains(data, "\u2029"): // they end a comment only if the bytes are taken for UTF-8
		return []string{data, fromSingleBytes(data)}
	}
	return []string{data}
}

// fromUnicode decodes text that starts with a byte order mark.
func fromUnicode(data string) (text string, marked, valid bool) {
	var order binary.ByteOrder = binary.BigEndian
	switch {
	case strings.HasPrefix(data, "\ufeff"):
		return strings.ToValidUTF8(data[len("\ufeff"):], "\ufffd"), true, utf8.ValidString(data)
	case strings.HasPrefix(data, "\xff\xfe"):
		order = binary.LittleEndian
	case !strings.HasPrefix(data, "\xfe\xff"):
		return "", false, false
	}
	units := make([]uint16, len(data)/2-1)
	_, _ = binary.Decode([]byte(data[2:]), order, units) // there are enough bytes
	runes := utf16.Decode(units)
	return string(runes), true, slices.Equal(utf16.Encode(runes), units)
}

// fromSingleBytes decodes PDFDocEncoding as far as it matters to JavaScript:
// what is a letter there must be one here. Byte 0xa0 stays Latin-1's blank,
// since code with a euro sign in its place would not run.
func fromSingleBytes(data string) string {
	letters := []rune("ﬁﬂŁŒŠŸŽıłœšž")
	var text strings.Builder
	for _, c := range []byte(data) {
		switch {
		case c == 0x19:
			text.WriteRune('ˇ')
		case c == 0x1a:
			text.WriteRune('ˆ')
		case c == 0x86:
			text.WriteRune('ƒ')
		case 0x93 <= c && c <= 0x9e:
			text.WriteRune(letters[c-0x93])
		default:
			text.WriteRune(rune(c))
		}
	}
	return text.String()
}

func withoutLanguageCodes(text string) string {
	if !strings.Contains(text, languageMark) {
		return text
	}
	var kept strings.Builder
	for text != "" {
		before, code, _ := strings.Cut(text, languageMark)
		kept.WriteString(before)
		_, text, _ = strings.Cut(code, languageMark)
	}
	return kept.String()
}

// isSeparator reports the four ASCII separators, which are blanks in Java's
// character tables, and so may be in old engines that borrowed those.
func isSeparator(r rune) bool { return 0x1c <= r && r <= 0x1f }

// isInvisible reports characters such as the zero-width space, which come with code that
// was pasted from a web page. Old engines drop them.
func isInvisible(r rune) bool { return unicode.Is(unicode.Cf, r) }

// isStray reports whether a character is neither a letter, a blank nor an
// operator. Outside strings and comments it is a syntax error.
func isStray(r rune) bool {
	const middleDot, dashes, quotes = 0xb7, 0x2010, 0x2027
	return unicode.IsControl(r) && !strings.ContainsRune("\t\n\v\f\r", r) || r == utf8.RuneError || dashes <= r && r <= quotes ||
		0xa0 < r && r <= 0xff && !unicode.IsLetter(r) && r != middleDot || isInvisible(r)
}
