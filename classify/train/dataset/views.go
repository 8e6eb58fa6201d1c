package dataset

import (
	"slices"

	"pdfverdict/classify"
)

// IsLayout reports whether the rows are those of the layout view.
func (s Set) IsLayout() bool { return slices.Contains(s.Columns, "len_obj_avg") }

// IsKeywords reports whether the rows are those of the keywords view.
func (s Set) IsKeywords() bool { return slices.Contains(s.Columns, "page_command") }

// IsLetters reports whether the rows are those of the letter view.
func (s Set) IsLetters() bool { return slices.Contains(s.Columns, "letter_link_wording") }

// SplitReference parts a view's reference rows into those that steady its
// retraining and those that check the result.
func SplitReference(view *classify.View) (anchors, checks Set) {
	all := Set{Columns: view.Columns}
	for _, row := range view.Reference.Benign {
		all.Add(row, false)
	}
	for _, row := range view.Reference.Malicious {
		all.Add(row, true)
	}
	anchors = all.Subset(all.Where(func(row int) bool { return row%3 > 0 }))
	checks = all.Subset(all.Where(func(row int) bool { return row%3 == 0 }))
	return anchors, checks
}
