package classify

import (
	"errors"
	"slices"
)

// A Pair is the default predictor: a forest, which gives the votes, and an MLP.
// The MLP sees the view's columns and the ratios. The trees see those and the MLP's output.
type Pair struct {
	Ratios Ratios
	Forest Forest
	MLP    MLP
	// Lean moves the score this part of the way from the mean to the votes.
	Lean float64
}

// Predict returns the forest's votes, and their mean with the MLP's output.
func (p *Pair) Predict(row []float64) (votes, score float64) {
	var buffer [96]float64
	row = p.Inputs(buffer[:0], row)
	votes, _ = p.Forest.Predict(row)
	mean := (votes + row[len(row)-1]) / 2
	return votes, mean + p.Lean*(votes-mean)
}

// Inputs returns what the trees see of a row, in buffer if it fits.
func (p *Pair) Inputs(buffer, row []float64) []float64 {
	row = p.Ratios.Extend(buffer[:0], row)
	_, output := p.MLP.Predict(row)
	return append(row, output)
}

func (*Pair) kind() string { return "pair" }

func (p *Pair) code(c *codec) {
	list(c, (*[]Ratio)(&p.Ratios), func(r *Ratio) {
		list(c, &r.Over, c.int)
		list(c, &r.Under, c.int)
	})
	p.Forest.code(c)
	p.MLP.code(c)
	c.float64(&p.Lean)
}

func (p *Pair) check(width int) error {
	for _, r := range p.Ratios {
		if slices.ContainsFunc(slices.Concat(r.Over, r.Under), func(column int) bool { return column < 0 || column >= width }) {
			return errors.New("a ratio names no column")
		}
	}
	if p.Lean < 0 || p.Lean > 1 {
		return errors.New("its score leans out of range")
	}
	width += len(p.Ratios)
	return errors.Join(p.Forest.check(width+1), p.MLP.check(width))
}

// A Ratio relates columns, such as links to pages, which a tree cannot do by itself.
type Ratio struct {
	Over, Under []int
}

// Ratios are the further columns that a predictor derives from a row.
type Ratios []Ratio

// Extend appends row to dst, and then each ratio: the sum of Squash over the
// columns Over, less that over the columns Under.
func (ratios Ratios) Extend(dst, row []float64) []float64 {
	dst = append(dst, row...)
	for _, r := range ratios {
		sum := 0.0
		for _, column := range r.Over {
			sum += Squash(row[column])
		}
		for _, column := range r.Under {
			sum -= Squash(row[column])
		}
		dst = append(dst, sum)
	}
	return dst
}
