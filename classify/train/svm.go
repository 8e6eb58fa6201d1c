package train

import (
	"math"
	"math/rand/v2"
	"sync/atomic"

	"pdfverdict/classify"
)

const (
	// svmCost is the price of an average row on the wrong side of the margin.
	svmCost = 10
	// The solver stops when no row's margin is further from its due than
	// svmTolerance, or after maxSVMSteps, so that time stays linear in the rows.
	svmTolerance = 0.1
	maxSVMSteps  = 10000
	// maxKernelCache is in values, for each machine in training.
	maxKernelCache = 32 << 20
)

// SVM is the recipe for support vector machines that each see a random third
// of the columns. An attack tuned against one boundary then splits the vote
// (Smutz and Stavrou, 2016).
func SVM(set Set, o Options) (classify.Predictor, error) {
	return svmEnsemble{members: 25, columnShare: 1.0 / 3}.fit(set, o)
}

type svmEnsemble struct {
	members     int
	columnShare float64
	// bagged gives each member a bootstrap of the rows.
	bagged bool
}

func (e svmEnsemble) fit(set Set, o Options) (classify.Predictor, error) {
	if err := set.check(); err != nil {
		return nil, err
	}
	scaler, inputs := scaled(set)
	standard := Set{Columns: set.Columns, X: inputs, Y: set.Y, Weight: set.weighing(float64(len(set.X))).Weight}
	model := &classify.SVMs{Scaler: scaler, Members: make([]classify.SVM, e.members)}
	var done atomic.Int64
	return model, inParallel(e.members, func(i int) error {
		rng, rows := o.random("svm", i), standard
		if e.bagged {
			rows = bootstrap(standard, rng)
		}
		model.Members[i] = newSolver(rows, someColumns(len(set.Columns), e.columnShare, rng)).solve()
		o.report("svm", int(done.Add(1)), e.members)
		return nil
	})
}

func bootstrap(set Set, rng *rand.Rand) Set {
	return set.Subset(newUrn(Set{X: set.X}).draw(len(set.X), rng))
}

// A solver finds one machine's weights by coordinate descent on the dual problem.
type solver struct {
	columns []int
	points  []*point
	kernels map[*point][]float32
}

// A point stands for all the rows of a class that look alike in the machine's columns.
type point struct {
	values []float64
	sign   float64 // 1 if malicious, else -1
	// alpha is the point's pull on the boundary, from 0 to limit.
	alpha, limit float64
	margin       float64 // what the machine makes of it so far
}

func newSolver(set Set, columns []int) *solver {
	s := &solver{columns: columns, kernels: map[*point][]float32{}}
	seen := map[bool]map[string]*point{false: {}, true: {}}
	for row := range set.X {
		values := pick(set.X[row], columns)
		class, key := seen[set.Y[row]], fingerprint(values)
		if class[key] == nil {
			class[key] = &point{values: values, sign: 2*target(set.Y[row]) - 1}
			s.points = append(s.points, class[key])
		}
		class[key].limit += svmCost * set.weight(row)
	}
	return s
}

func (s *solver) solve() classify.SVM {
	for range maxSVMSteps {
		p := s.worst()
		if p == nil {
			break
		}
		alpha := min(max(p.alpha+p.shortfall()/classify.Kernel(p.values, p.values), 0), p.limit)
		change := (alpha - p.alpha) * p.sign
		p.alpha = alpha
		for i, k := range s.kernel(p) {
			s.points[i].margin += change * float64(k)
		}
	}
	machine := classify.SVM{Columns: s.columns}
	for _, p := range s.points {
		if p.alpha > 0 {
			machine.Support, machine.Weights = append(machine.Support, p.values...), append(machine.Weights, p.alpha*p.sign)
		}
	}
	return machine
}

// shortfall is how far the point lies inside the margin.
func (p *point) shortfall() float64 { return 1 - p.sign*p.margin }

// worst returns the point whose pull most needs changing and can, if any.
func (s *solver) worst() (worst *point) {
	most := svmTolerance
	for _, p := range s.points {
		if gap := p.shortfall(); math.Abs(gap) > most && (gap > 0 && p.alpha < p.limit || gap < 0 && p.alpha > 0) {
			worst, most = p, math.Abs(gap)
		}
	}
	return worst
}

// kernel returns the kernel of p with every point.
func (s *solver) kernel(p *point) []float32 {
	if row, ok := s.kernels[p]; ok {
		return row
	}
	row := make([]float32, len(s.points))
	for i, other := range s.points {
		row[i] = float32(classify.Kernel(p.values, other.values))
	}
	if len(s.kernels)*len(row) < maxKernelCache {
		s.kernels[p] = row
	}
	return row
}
