package mime

import (
	"bytes"
	"slices"
)

// These functions look at text without allocating, to decide whether go-message
// needs to parse it.

// cutLine returns the first line without its end, and the text after it.
func cutLine(text []byte) (line, rest []byte) {
	if end := bytes.IndexByte(text, '\n'); end >= 0 {
		text, rest = text[:end], text[end+1:]
	}
	for len(text) > 0 && text[len(text)-1] == '\r' {
		text = text[:len(text)-1]
	}
	return text, rest
}

// cutField returns the first line together with its continuation lines.
func cutField(text []byte) (field, rest []byte) {
	_, rest = cutLine(text)
	for len(rest) > 0 && isBlank(rest[0]) {
		_, rest = cutLine(rest)
	}
	return text[:len(text)-len(rest)], rest
}

func splitField(field []byte) (name, value []byte, ok bool) {
	name, value, ok = bytes.Cut(field, []byte(":"))
	name = bytes.Trim(name, " \t")
	return name, value, ok && len(name) > 0 && !slices.ContainsFunc(name, func(c byte) bool { return c <= ' ' })
}

func isBlank(c byte) bool { return c == ' ' || c == '\t' }

func equalFold(text []byte, word string) bool {
	return len(text) == len(word) && bytes.EqualFold(text, []byte(word))
}

func hasPrefixFold(text []byte, word string) bool {
	return len(text) >= len(word) && equalFold(text[:len(word)], word)
}

// indexFold finds a word in either case. It searches for the byte at
// word[rare], which must have no case, since that is many times faster.
func indexFold(text []byte, word string, rare int) int {
	for at := rare; at < len(text); at++ {
		next := bytes.IndexByte(text[at:], word[rare])
		if next < 0 {
			break
		}
		if at += next; text[at-rare]|0x20 == word[0] && hasPrefixFold(text[at-rare:], word) {
			return at - rare
		}
	}
	return -1
}

func hasBareReturn(text []byte) bool {
	return bytes.Count(text, []byte("\r")) > bytes.Count(text, []byte("\r\n"))
}
