package classify

import "slices"

// LetterView is the name of the view that judges what a page asks of its reader.
// The other views judge how the file is built.
const LetterView = "letter"

// Judge returns the view's opinion of a row of its own columns.
func (v *View) Judge(row []float64, t Thresholds) Opinion {
	if !v.Judges(row) {
		return Opinion{View: v.Name, Verdict: Clean, Agreement: 1}
	}
	opinion := t.Judge(v.Predictor.Predict(row))
	opinion.View = v.Name
	if v.Name == LetterView && opinion.Verdict == Malicious {
		opinion.Verdict = Uncertain // it has learnt from invented lures
	}
	return opinion
}

// Judges reports whether the view has anything to say of a row. A PDF that asks
// for nothing has only zeros in the letter view.
func (v *View) Judges(row []float64) bool {
	return v.Name != LetterView || slices.ContainsFunc(row, func(x float64) bool { return x != 0 })
}

// AddLetterView gives a model that has no letter view that of the embedded model.
func (m *Model) AddLetterView() error {
	isLetter := func(v View) bool { return v.Name == LetterView }
	if slices.ContainsFunc(m.Views, isLetter) {
		return nil
	}
	embedded, err := Default()
	if err != nil {
		return err
	}
	if i := slices.IndexFunc(embedded.Views, isLetter); i >= 0 {
		view := embedded.Views[i]
		view.TrainedOn = append([]string{"taken from the embedded model " + embedded.ID()}, view.TrainedOn...)
		m.Views = append(m.Views, view)
	}
	return nil
}
