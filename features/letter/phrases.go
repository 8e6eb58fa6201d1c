package letter

import "strings"

// phrases finds fixed words and beginnings of words in a text. It is keyed by
// the first three bytes, so most words cost one look-up that finds nothing.
type phrases[T any] map[uint32][]phrase[T]

type phrase[T any] struct {
	spelling string // as in text.spelling, with a blank at the end unless it is a beginning
	value    T
}

// keyOf packs the bytes into a number, which a map looks up faster than an array.
func keyOf(spelling []byte) uint32 {
	return uint32(spelling[0])<<16 | uint32(spelling[1])<<8 | uint32(spelling[2])
}

// add takes a phrase as people write it. A * at its end stands for any further letters.
func (p phrases[T]) add(written string, value T) {
	spelling := string(split(written).spelling)
	if strings.HasSuffix(written, "*") {
		spelling = strings.TrimSuffix(spelling, " ")
	}
	if len(spelling) >= 3 {
		key := keyOf([]byte(spelling))
		p[key] = append(p[key], phrase[T]{spelling, value})
	}
}

// each calls found for every phrase that starts at a word of t, with the word's index.
func (p phrases[T]) each(t *text, found func(index int, match phrase[T])) {
	for i, w := range t.words {
		rest := t.spelling[w.at:]
		if len(rest) < 3 {
			return
		}
		for _, candidate := range p[keyOf(rest)] {
			if n := len(candidate.spelling); len(rest) >= n && string(rest[:n]) == candidate.spelling {
				found(i, candidate)
			}
		}
	}
}
