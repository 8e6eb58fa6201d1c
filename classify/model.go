// Package classify turns the columns of a PDF into votes, a score and a verdict.
//
// Start with Default or Load, then Model.Bind and Classifier.Classify. A model
// is a list of views, each a Predictor over some columns. The embedded model's is
// in pair.go, which joins forest.go and mlp.go; stack.go, boost.go and svm.go serve
// the other recipes. verdict.go holds the agreement rule and letter.go what
// is special about the letter view. file.go and codec.go
// store a model, explain*.go account for a score, and package train makes models.
package classify

import (
	"fmt"
	"strings"
)

// A Predictor judges one row of a view. Votes is the share of its members that
// say malicious, and score its probability of malice. Predict must be safe for
// concurrent use and must not keep or change row.
type Predictor interface {
	Predict(row []float64) (votes, score float64)
}

// A Model is what a model file holds.
type Model struct {
	Views []View

	id string
}

// A View is one way of looking at a PDF.
type View struct {
	Name      string
	Columns   []string
	Predictor Predictor
	Reference Reference
	// TrainedOn has a line for each input and each step of training.
	TrainedOn []string
}

// Voters is the word for the blank in "60% of the ... say malicious".
func (v View) Voters() string {
	switch v.Predictor.(type) {
	case *Pair, *Forest:
		return "trees"
	case *SVMs:
		return "SVMs"
	}
	return "votes"
}

// Reference holds synthetic rows that resemble those a view was trained on.
// They stand in for the training tables in explanations and in retraining.
type Reference struct {
	Benign, Malicious [][]float64
}

// ID is the start of the model file's checksum. It is empty for a model that
// did not come from Decode, Load or Default.
func (m *Model) ID() string { return m.id }

// Describe says, in several lines, what each view is and what it was trained on.
func (m *Model) Describe() string {
	var lines []string
	for _, view := range m.Views {
		lines = append(lines, fmt.Sprintf("view %s, %d columns", view.Name, len(view.Columns)))
		for _, line := range view.TrainedOn {
			lines = append(lines, "  "+line)
		}
	}
	return strings.Join(lines, "\n")
}
