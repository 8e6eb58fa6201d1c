package features

import (
	"slices"

	"pdfverdict/features/letter"
	"pdfverdict/features/raw"
)

// Columns names the values of [Document.Columns], in order: those of the bytes,
// and then those of the letter.
var Columns = slices.Concat(raw.Columns, letter.Columns)

// LetterColumns returns the part of a row that describes the letter.
func LetterColumns(row []float64) []float64 { return row[len(raw.Columns):] }

// contentColumns count scripts, programs and attachments, and triggerColumns the
// triggers that may start one. Many producers put a trigger in every file, to set the zoom.
var (
	contentColumns = []string{"count_js", "count_js_obs", "count_javascript", "count_javascript_obs", "JS", "JavaScript", "Launch", "EmbeddedFile", "XFA"}
	triggerColumns = []string{"count_action", "count_action_obs", "AA", "OpenAction"}
)

// WithoutActiveContent returns a copy of a row with the counts of scripts,
// actions and attachments at zero.
func WithoutActiveContent(row []float64) []float64 {
	inactive := slices.Clone(row)
	for _, name := range slices.Concat(contentColumns, triggerColumns) {
		inactive[slices.Index(Columns, name)] = 0
	}
	return inactive
}

// ShowsActiveContent reports whether a row counts a script, a launch action or an attachment.
func ShowsActiveContent(row []float64) bool {
	return slices.ContainsFunc(contentColumns, func(name string) bool { return row[slices.Index(Columns, name)] > 0 })
}
