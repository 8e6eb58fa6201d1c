package train

import (
	"fmt"
	"slices"
	"strings"

	"pdfverdict/classify"
	"pdfverdict/classify/train/dataset"
	"pdfverdict/classify/train/table"
)

// Material is the rows that one view learns from.
type Material struct {
	View string
	Set  dataset.Set
	// Inputs has a line for each table that gave rows.
	Inputs []string
}

// EnoughRows is the least number of rows of each label that makes a sound view.
const EnoughRows = 100

// Weak reports whether there are too few rows to fit a new view to.
func (m Material) Weak() bool {
	benign, malicious := m.Set.Count()
	return min(benign, malicious) < EnoughRows
}

// Gather gives each table's labelled rows to every view whose columns it has,
// and returns the views that got any. Only the views' names and columns are read.
// Each row's group is its family if it is malicious, and else its source.
func Gather(tables []*table.Table, views []classify.View) ([]Material, error) {
	materials := make([]Material, len(views))
	for _, t := range tables {
		if !slices.ContainsFunc(t.Rows, func(r table.Row) bool { return r.Label != table.Unlabelled }) {
			return nil, fmt.Errorf("%s has no labelled row: add a column named label, with benign or malicious in it", t.Name)
		}
		var lacks []string
		for i, view := range views {
			if err := t.Adopt(view.Columns); err != nil {
				return nil, err
			}
			if _, missing := classify.Locate(view.Columns, t.Columns); missing != nil {
				lacks = append(lacks, fmt.Sprintf("%s needs %q", view.Name, missing[0]))
				continue
			}
			materials[i].add(t, view)
		}
		if len(lacks) == len(views) {
			return nil, fmt.Errorf("%s has the columns of no view (%s): leave it out, or train a new model on it alone", t.Name, strings.Join(lacks, "; "))
		}
	}
	return slices.DeleteFunc(materials, func(m Material) bool { return m.Inputs == nil }), nil
}

func (m *Material) add(t *table.Table, view classify.View) {
	m.View, m.Set.Columns = view.Name, view.Columns
	places, _ := classify.Locate(view.Columns, t.Columns)
	families := t.Families()
	count := map[table.Label]int{}
	for i, row := range t.Rows {
		values := dataset.Pick(row.Values, places)
		if row.Label == table.Unlabelled || !view.Judges(values) {
			continue
		}
		count[row.Label]++
		group := row.Source
		if row.Label == table.Malicious {
			group = families[i]
		}
		m.Set.Add(values, row.Label == table.Malicious)
		m.Set.Group = append(m.Set.Group, group)
	}
	if len(count) > 0 {
		m.Inputs = append(m.Inputs, fmt.Sprintf("%q: %d benign and %d malicious rows", t.Name, count[table.Benign], count[table.Malicious]))
	}
}

// ViewsFor returns the known views if a table has the columns of one, and else
// a single view of the columns that all the tables share.
func ViewsFor(tables []*table.Table, known []classify.View) ([]classify.View, error) {
	for _, t := range tables {
		for _, view := range known {
			if err := t.Adopt(view.Columns); err != nil {
				return nil, err
			}
			if _, missing := classify.Locate(view.Columns, t.Columns); missing == nil {
				return known, nil
			}
		}
	}
	shared := slices.Clone(tables[0].Columns)
	for _, t := range tables[1:] {
		if err := t.Adopt(shared); err != nil {
			return nil, err
		}
		shared = slices.DeleteFunc(shared, func(name string) bool { return !slices.Contains(t.Columns, name) })
	}
	return []classify.View{{Name: "table", Columns: shared}}, nil
}
