package mime

import (
	"bytes"
	"slices"
	"strings"
)

// header holds the fields of a message or part that matter here. Clients
// disagree on which of two like fields counts, so repeats are kept.
type header struct {
	types        []string
	dispositions []string
	encodings    []encoding
	subject      []byte
	recipients   [][]byte

	body []byte
	// stray is set if the header ends in lines that are no fields. Some
	// clients start the body at those, as body does; others skip to the blank
	// line, as stray does.
	stray []byte
}

// maxRepeats bounds the like fields or parameters that are kept.
const maxRepeats = 4

// appendRepeat keeps the first few values and the last, which are the ones
// that clients choose.
func appendRepeat[T comparable](values []T, value T) []T {
	if slices.Contains(values, value) {
		return values
	}
	return append(values[:min(len(values), maxRepeats-1)], value)
}

// parseHeader splits an entity into header and body. A line that is no field
// is passed over if a Content field follows it.
func parseHeader(entity []byte) header {
	var h header
	var firstStray []byte
	rest := entity
	for len(rest) > 0 {
		if line, after := cutLine(rest); len(line) == 0 {
			rest = after
			break
		}
		if bytes.HasPrefix(rest, []byte("--")) && h.isMultipart() {
			break
		}
		field, after := cutField(rest)
		name, value, ok := splitField(field)
		if !ok && firstStray == nil {
			firstStray = rest
		}
		if ok && h.add(name, value) {
			firstStray = nil
		}
		rest = after
	}
	h.body = rest
	if firstStray != nil {
		h.body, h.stray = firstStray, rest
	}
	return h
}

// add records a field and reports whether it describes the content.
func (h *header) add(name, value []byte) bool {
	switch {
	case equalFold(name, "content-type"):
		h.types = appendRepeat(h.types, unfold(value))
	case equalFold(name, "content-disposition"):
		h.dispositions = appendRepeat(h.dispositions, unfold(value))
	case equalFold(name, "content-transfer-encoding"):
		h.encodings = appendRepeat(h.encodings, parseEncoding(unfold(value)))
	case equalFold(name, "subject"):
		h.subject = value
	case (equalFold(name, "to") || equalFold(name, "cc")) && len(h.recipients) < maxRepeats:
		h.recipients = append(h.recipients, value)
	}
	return hasPrefixFold(name, "content-")
}

func (h *header) isMultipart() bool { return slices.ContainsFunc(h.types, isMultipart) }

func isMultipart(contentType string) bool {
	return strings.HasPrefix(firstWord(contentType), "multipart/")
}

// mediaType returns the declared type of a leaf; of several, the one that
// asks most of us.
func (h *header) mediaType(otherwise string) string {
	chosen := ""
	for _, field := range h.types {
		word := firstWord(field)
		if !isMultipart(word) && !isPDFType(chosen) && (chosen == "" || !isBodyType(word)) {
			chosen = word
		}
	}
	if chosen == "" {
		return otherwise
	}
	return chosen
}

// fileName returns the declared name; of several, one that ends in .pdf.
func (h *header) fileName() string {
	var names []string
	for _, field := range h.dispositions {
		names = append(names, parameter(field, "filename")...)
	}
	for _, field := range h.types {
		names = append(names, parameter(field, "name")...)
	}
	chosen := ""
	for _, name := range names {
		if name = DecodeHeader(name); chosen == "" || isPDFName(name) && !isPDFName(chosen) {
			chosen = name
		}
	}
	return chosen
}

func (h *header) isAttachment() bool {
	return slices.ContainsFunc(h.dispositions, func(field string) bool { return firstWord(field) == "attachment" })
}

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

func unfold(value []byte) string {
	text := string(bytes.TrimSpace(value))
	return strings.ReplaceAll(strings.ReplaceAll(text, "\r", ""), "\n", "")
}

func isBlank(c byte) bool { return c == ' ' || c == '\t' }

func equalFold(text []byte, word string) bool {
	return len(text) == len(word) && bytes.EqualFold(text, []byte(word))
}

func hasPrefixFold(text []byte, word string) bool {
	return len(text) >= len(word) && equalFold(text[:len(word)], word)
}
