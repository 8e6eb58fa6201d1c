package classify

// A Boost is gradient-boosted trees, whose leaves add up to the log-odds of malice.
type Boost struct {
	Bias  float64
	Trees []Tree
}

// Predict returns the probability as both votes and score: each tree only
// corrects those before it, so none has an opinion of its own.
func (b *Boost) Predict(row []float64) (votes, score float64) {
	logit := b.Bias
	for _, tree := range b.Trees {
		logit += tree.Value(row)
	}
	p := Sigmoid(logit)
	return p, p
}

func (*Boost) kind() string { return "boost" }

func (b *Boost) code(c *codec) {
	c.float64(&b.Bias)
	list(c, &b.Trees, c.tree)
}

func (b *Boost) check(width int) error { return (&Forest{Trees: b.Trees}).check(width) }
