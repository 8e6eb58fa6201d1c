package train

import (
	"fmt"
	"slices"

	"pdfverdict/classify"
	"pdfverdict/classify/train/dataset"
	"pdfverdict/classify/train/measure"
)

// A Change is what two models make of the same rows, which have one label, in one view.
type Change struct {
	View      string
	Malicious bool
	// Reference says that the rows are the old model's synthetic ones, which the new model did not learn from.
	Reference bool
	Old, New  measure.Verdicts
}

// Compare judges the materials and the old model's reference rows with both
// models, in each view that they have in common.
func Compare(old, improved *classify.Model, materials []Material, t classify.Thresholds) []Change {
	var changes []Change
	for _, m := range materials {
		before, after := viewOf(old, m), viewOf(improved, m)
		if before == nil || after == nil {
			continue
		}
		_, reference := dataset.SplitReference(before)
		for _, isReference := range []bool{false, true} {
			set := m.Set
			if isReference {
				set = reference
			}
			for _, malicious := range []bool{false, true} {
				if rows := set.Class(malicious).X; len(rows) > 0 {
					changes = append(changes, Change{
						View: m.View, Malicious: malicious, Reference: isReference,
						Old: verdicts(before, rows, t), New: verdicts(after, rows, t),
					})
				}
			}
		}
	}
	return changes
}

// viewOf returns the model's view with the material's name and columns, or nil.
func viewOf(model *classify.Model, m Material) *classify.View {
	for i, view := range model.Views {
		if view.Name == m.View && slices.Equal(view.Columns, m.Set.Columns) {
			return &model.Views[i]
		}
	}
	return nil
}

func verdicts(view *classify.View, rows [][]float64, t classify.Thresholds) (v measure.Verdicts) {
	for _, row := range rows {
		v.Add(view.Judge(row, t).Verdict, 1)
	}
	return v
}

// Harm returns an error if the new model does clearly worse on the reference rows.
func Harm(changes []Change) error {
	// The percentage points that each share may lose.
	const (
		stopped   = 2 // of malware
		condemned = 8 // of malware
		delivered = 2 // of ordinary files
		letters   = 1 // of honest letters, whose doubt no second opinion clears
	)
	for _, c := range changes {
		if !c.Reference {
			continue
		}
		points := func(before, after int) float64 { return 100 * float64(before-after) / float64(c.Old.Total()) }
		missed := points(c.Old.Stopped(), c.New.Stopped())
		doubted := points(c.Old.Malicious, c.New.Malicious)
		held := points(c.Old.Clean, c.New.Clean)
		switch {
		case c.Malicious && (missed > stopped || doubted > condemned):
			return fmt.Errorf("these labels would wreck detection: view %s would stop %.1f points less malware, and call %.1f points less of it malicious: look for malware among the files labelled benign",
				c.View, missed, doubted)
		case !c.Malicious && c.View == classify.LetterView && held > letters:
			return fmt.Errorf("these labels would hold honest letters: view %s would doubt %.1f points more of them: leave out the lures that read like honest mail, and block their links instead", c.View, held)
		case !c.Malicious && held > delivered:
			return fmt.Errorf("these labels would hold ordinary mail: view %s would doubt %.1f points more ordinary files: look for ordinary PDFs among the files labelled malicious", c.View, held)
		}
	}
	return nil
}
