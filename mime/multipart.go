package mime

import (
	"bytes"
	"iter"
	"slices"
	"strings"
)

// boundaries returns the declared boundaries that occur in body. If none does,
// it falls back on the first line that looks like one, as some clients do.
func boundaries(h *header, body []byte) []string {
	var found []string
	for _, field := range h.types {
		for _, value := range parameter(field, "boundary") {
			for _, boundary := range spellings(value) {
				if !slices.Contains(found, boundary) && occurs(body, boundary) {
					found = append(found, boundary)
				}
			}
		}
	}
	if len(found) > 0 {
		return found
	}
	for rest := body; len(rest) > 0; {
		var line []byte
		line, rest = cutLine(rest)
		if boundary, ok := bytes.CutPrefix(line, []byte("--")); ok && hasPrefixFold(rest, "content-") {
			return []string{string(bytes.TrimRight(boundary, " \t"))}
		}
	}
	return nil
}

// spellings returns the ways in which clients read the value of a boundary.
func spellings(value string) []string {
	value = strings.TrimRight(value, " \t")
	all := []string{value}
	if end := strings.IndexAny(value, " \t("); end > 0 {
		all = append(all, value[:end])
	}
	if strings.Contains(value, "=?") {
		all = append(all, DecodeHeader(value))
	}
	return all
}

func occurs(body []byte, boundary string) bool {
	_, ok := nextDelimiter(body, []byte("--"+boundary))
	return ok
}

// delimiter is the place of a line that separates parts.
type delimiter struct {
	start, end int
	closes     bool
}

// nextDelimiter searches for the dashes and not for the line end before them:
// base64 has no dashes, so the search runs at the speed of memory.
func nextDelimiter(body, dashed []byte) (delimiter, bool) {
	for end := 0; ; {
		at := bytes.Index(body[end:], dashed)
		if at < 0 {
			return delimiter{}, false
		}
		start := end + at
		tail, rest := cutLine(body[start+len(dashed):])
		end = len(body) - len(rest)
		tail = bytes.TrimRight(tail, " \t")
		if (start == 0 || body[start-1] == '\n') && (len(tail) == 0 || string(tail) == "--") {
			return delimiter{start, end, len(tail) > 0}, true
		}
	}
}

// pieces yields what lies between the delimiters, and whether it is a part or
// the text before or after the parts. It goes on after the closing delimiter.
func pieces(body []byte, boundary string) iter.Seq2[[]byte, bool] {
	return func(yield func(piece []byte, isPart bool) bool) {
		dashed, isPart := []byte("--"+boundary), false
		for {
			d, ok := nextDelimiter(body, dashed)
			if !ok {
				yield(body, isPart)
				return
			}
			if !yield(trimLineEnd(body[:d.start]), isPart) {
				return
			}
			body, isPart = body[d.end:], !d.closes
		}
	}
}

// multipart walks the parts of body, and reports whether it has any.
func (w *Walker) multipart(h *header, body []byte, at Place) bool {
	partType := "text/plain"
	if slices.ContainsFunc(h.types, func(field string) bool { return firstWord(field) == "multipart/digest" }) {
		partType = "message/rfc822"
	}
	all := boundaries(h, body)
	for i, boundary := range all {
		if i > 0 && !w.mayReread(body, file{}, at) {
			break
		}
		for piece, isPart := range pieces(body, boundary) {
			if w.stopped {
				break
			}
			if isPart {
				w.entity(parseHeader(piece), partType, at.deeper())
			} else {
				w.bodyText(file{data: piece, mediaType: "text/plain"}, at.deeper())
			}
		}
	}
	return len(all) > 0
}
