package classify

import "errors"

// A Pair is the default predictor: a forest, which gives the votes, and an MLP.
type Pair struct {
	Forest Forest
	MLP    MLP
}

// Predict returns the forest's votes, and their mean with the MLP's output.
func (p *Pair) Predict(row []float64) (votes, score float64) {
	votes, _ = p.Forest.Predict(row)
	_, output := p.MLP.Predict(row)
	return votes, (votes + output) / 2
}

func (*Pair) kind() string { return "pair" }

func (p *Pair) code(c *codec) {
	p.Forest.code(c)
	p.MLP.code(c)
}

func (p *Pair) check(width int) error {
	return errors.Join(p.Forest.check(width), p.MLP.check(width))
}
