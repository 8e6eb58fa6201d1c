package classify

import (
	"fmt"
	"slices"
	"strings"
	"sync"
)

// A Classifier is a model bound to the order of columns in the caller's rows.
// It is safe for concurrent use.
type Classifier struct {
	views   []boundView
	missing []string
	scratch sync.Pool // of *[]float64
}

type boundView struct {
	*View
	indexes []int // where each of the view's columns is in the caller's row
}

// Bind keeps the views whose columns are all there, and fails if there is none.
func (m *Model) Bind(columns []string) (*Classifier, error) {
	c := &Classifier{}
	c.scratch.New = func() any { return new([]float64) }
	var lacks []string
	for i := range m.Views {
		view := &m.Views[i]
		indexes, missing := Locate(view.Columns, columns)
		if len(missing) == 0 {
			c.views = append(c.views, boundView{view, indexes})
			continue
		}
		c.missing = append(c.missing, missing...)
		lacks = append(lacks, fmt.Sprintf("view %s lacks %s", view.Name, abridge(missing)))
	}
	if len(c.views) == 0 {
		return nil, fmt.Errorf("no view of the model has all its columns (%s): use a model trained on these columns",
			strings.Join(lacks, "; "))
	}
	return c, nil
}

// Locate returns the index of each wanted column among columns, and the names that are not there.
func Locate(wanted, columns []string) (indexes []int, missing []string) {
	for _, name := range wanted {
		index := slices.Index(columns, name)
		if index < 0 {
			missing = append(missing, name)
		}
		indexes = append(indexes, index)
	}
	return indexes, missing
}

func abridge(names []string) string {
	const shown = 4
	if len(names) <= shown {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(names[:shown], ", "), len(names)-shown)
}

// Missing returns the columns that the views left out by Bind would need.
func (c *Classifier) Missing() []string { return c.missing }

// Classify returns the opinion of the worst view.
func (c *Classifier) Classify(row []float64, t Thresholds) Opinion {
	_, opinion := c.worst(row, t)
	return opinion
}

// Views returns the opinion of each bound view.
func (c *Classifier) Views(row []float64, t Thresholds) []Opinion {
	opinions := make([]Opinion, len(c.views))
	for i, view := range c.views {
		opinions[i] = c.ask(view, row, t)
	}
	return opinions
}

func (c *Classifier) worst(row []float64, t Thresholds) (view boundView, worst Opinion) {
	for i, v := range c.views {
		if opinion := c.ask(v, row, t); i == 0 || opinion.WorseThan(worst) {
			view, worst = v, opinion
		}
	}
	return view, worst
}

func (c *Classifier) ask(view boundView, row []float64, t Thresholds) Opinion {
	scratch := c.scratch.Get().(*[]float64)
	defer c.scratch.Put(scratch)
	*scratch = view.gather((*scratch)[:0], row)
	return view.Judge(*scratch, t)
}

// gather appends the view's own columns of the caller's row to dst.
func (v boundView) gather(dst, row []float64) []float64 {
	for _, index := range v.indexes {
		dst = append(dst, row[index])
	}
	return dst
}
