// Package report writes a measurement as text, as JSON or as one HTML page.
//
// Start at Report. The text and the page show the same tables, which are
// laid out in tables.go; charts.go draws the page's pictures. README.md has the
// results on public benchmarks.
package report

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"pdfverdict/classify"
	"pdfverdict/classify/train/measure"
)

// A Report is everything that one run of a model or recipe showed.
type Report struct {
	// Model is the id of the model, or else Recipe was cross-validated on Folds.
	Model, Recipe string
	Folds         int
	By            measure.Grouping
	Thresholds    classify.Thresholds

	// Skipped counts unlabelled rows, and NoPDF the files and messages without a PDF.
	Skipped, NoPDF int
	// Notes are what a reader must know to trust the figures.
	Notes []string

	// These may be empty.
	Sweep      measure.Sweep
	Importance []measure.Weight

	inputs   []input
	outcomes []measure.Outcome
	mail     *mail // nil if only tables were measured
}

// input is the verdicts on one table or folder.
type input struct {
	Name      string           `json:"name"`
	Benign    measure.Verdicts `json:"benign"`
	Malicious measure.Verdicts `json:"malicious"`
}

// Add counts outcomes under the name of the table or folder that they are from.
func (r *Report) Add(name string, outcomes ...measure.Outcome) {
	i := slices.IndexFunc(r.inputs, func(in input) bool { return in.Name == name })
	if i < 0 {
		i, r.inputs = len(r.inputs), append(r.inputs, input{Name: name})
	}
	for _, o := range outcomes {
		if o.Malicious {
			r.inputs[i].Malicious.Add(o.Verdict, 1)
		} else {
			r.inputs[i].Benign.Add(o.Verdict, 1)
		}
	}
	r.outcomes = append(r.outcomes, outcomes...)
}

// Rows counts the outcomes so far.
func (r *Report) Rows() int { return len(r.outcomes) }

// headline says what was measured, and on how much.
func (r *Report) headline(s measure.Summary) string {
	subject := "Model " + r.Model
	if r.Recipe != "" {
		subject = fmt.Sprintf("Recipe %s, in %d folds by %s,", r.Recipe, r.Folds, r.By)
	}
	line := fmt.Sprintf("%s on %d benign and %d malicious samples.", subject, s.Benign.Total(), s.Malicious.Total())
	if r.Skipped > 0 {
		line += fmt.Sprintf(" Skipped as unlabelled: %d.", r.Skipped)
	}
	if r.NoPDF > 0 {
		line += fmt.Sprintf(" Skipped as holding no PDF: %d.", r.NoPDF)
	}
	return line
}

// WriteText writes the report for a terminal.
func (r *Report) WriteText(w io.Writer) error {
	s := measure.Summarise(r.outcomes)
	out := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	for _, sentence := range append(r.mail.lead(s), r.headline(s)) {
		fmt.Fprintln(out, sentence)
	}
	const mostFiles = 100
	for _, t := range append(r.mail.mistakes(mostFiles), r.tables(s)...) {
		fmt.Fprintf(out, "\n%s\n", t.Title)
		for _, row := range slices.Concat([][]string{t.Head}, t.Rows) {
			fmt.Fprintf(out, "  %s\n", strings.Join(row, "\t"))
		}
	}
	return out.Flush()
}
