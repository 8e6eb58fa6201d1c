package transfer

import (
	"bytes"
	"iter"
	"strings"
)

const (
	// minRun is longer than words, and shorter than the lines of any encoder.
	minRun = 40
	// PDFInBase64 is how a PDF starts in base64. It marks a run however short its lines are.
	PDFInBase64 = "JVBER"
)

var inAlphabet = func() (table [256]bool) {
	for c := range table {
		table[c] = sextet(byte(c)) >= 0
	}
	return table
}()

// Run is a stretch of a text that may be base64, though nothing declares it.
type Run struct {
	Start, End int
	// Folded is where it starts if its first line was folded, as in a calendar.
	Folded int
	// PDF is where a PDF starts in its first word, or Start.
	PDF int
}

// Base64Runs yields the runs of a text in order.
func Base64Runs(text []byte) iter.Seq[Run] {
	return func(yield func(Run) bool) {
		pdf := -1
		for from := 0; from < len(text); {
			if pdf < from {
				before, _, _ := bytes.Cut(text[from:], []byte(PDFInBase64))
				pdf = from + len(before)
			}
			start := from + longWord(text[from:pdf])
			if start == len(text) {
				return
			}
			r := Run{Start: from + wordStart(text[from:start]), End: start + runLength(text[start:]), PDF: start}
			r.Folded = from + foldedStart(text[from:r.Start])
			if start < pdf && pdf < r.End && text[pdf-1] == '\n' {
				r.End = pdf
			}
			if from = r.End; !yield(r) {
				return
			}
		}
	}
}

// longWord returns where the first long word of the alphabet starts, or the
// text's length. Looking backwards, it passes over most of prose unseen.
func longWord(text []byte) int {
	for start := 0; start+minRun <= len(text); {
		at := start + minRun
		for at > start && inAlphabet[text[at-1]] {
			at--
		}
		if at == start {
			return start
		}
		start = at
	}
	return len(text)
}

func foldedStart(before []byte) int {
	line, folded := bytes.CutSuffix(bytes.TrimRight(before, " \t"), []byte("\n"))
	if !folded {
		return len(before)
	}
	return wordStart(bytes.TrimSuffix(line, []byte("\r")))
}

// wordStart returns where the word that ends text starts.
func wordStart(text []byte) int {
	start := len(text)
	for start > 0 && (inAlphabet[text[start-1]] || bytes.HasPrefix(text[start-1:], []byte(`\/`))) {
		start--
	}
	return start
}

// runLength goes over line ends and indents, but not over a blank line or padding.
func runLength(text []byte) int {
	for end, lastLine := 0, 0; ; {
		for end < len(text) && inAlphabet[text[end]] {
			end++
		}
		rest := text[end:]
		if _, length := escapeInRun(rest); length > 0 {
			end += length
			continue
		}
		after, isLineEnd := bytes.CutPrefix(bytes.TrimLeft(rest, " \t\r"), []byte("\n"))
		if after = bytes.TrimLeft(after, " \t"); isLineEnd && len(after) > 0 && inAlphabet[after[0]] {
			lastLine, end = end, len(text)-len(after)
			continue
		}
		// A short last line that goes on as prose or as a field is not part of it.
		if lastLine > 0 && end-lastLine < minRun && !isLineEnd && len(rest) > 0 && strings.IndexByte(":;-,. ", rest[0]) >= 0 {
			return lastLine
		}
		return len(text) - len(bytes.TrimLeft(rest, "="))
	}
}
