// Package finding declares what the readers report besides columns. Padding
// can dilute a file's statistics, but it cannot remove the working parts of an
// attack, and those are what a finding points at.
package finding

import (
	"slices"
	"strings"
)

// Severity says what a finding does to the verdict.
type Severity string

const (
	// Note is reported and changes nothing by itself.
	Note Severity = "note"
	// Suspicious makes the PDF at least uncertain.
	Suspicious Severity = "suspicious"
	// Dangerous makes the PDF malicious.
	Dangerous Severity = "dangerous"
)

// Kind is an entry of the findings reference. Operators' settings and scripts
// name its ID, so an ID never changes.
type Kind struct {
	ID       string
	Severity Severity
	Summary  string // one sentence that says what raises it
}

// Finding is one occurrence of a Kind. Detail and Excerpt may quote the file.
type Finding struct {
	ID       string   `json:"id"`
	Severity Severity `json:"severity"`
	Detail   string   `json:"detail"`
	Object   int      `json:"object,omitempty"`
	Excerpt  string   `json:"excerpt,omitempty"`
}

// maxText keeps a report small whatever the file holds.
const maxText = 200

// New returns a finding of this kind.
func (k Kind) New(detail, excerpt string) Finding {
	return Finding{ID: k.ID, Severity: k.Severity, Detail: clip(detail), Excerpt: clip(excerpt)}
}

// In returns the finding, placed in the object with that number.
func (f Finding) In(object int) Finding {
	f.Object = object
	return f
}

// Add appends f unless list has it already, or has most of its kind. Each kind
// is bounded apart, so that a crowd of one cannot hide another.
func Add(list []Finding, f Finding, most int) []Finding {
	alike := 0
	for _, other := range list {
		if other.ID == f.ID {
			alike++
		}
	}
	if alike >= most || slices.Contains(list, f) {
		return list
	}
	return append(list, f)
}

// AnyHolds reports whether one of the findings is more than a note.
func AnyHolds(findings []Finding) bool {
	return slices.ContainsFunc(findings, func(f Finding) bool { return f.Severity != Note })
}

func clip(text string) string {
	if len(text) > maxText {
		text = text[:maxText] + "..."
	}
	return strings.ToValidUTF8(text, "?")
}
