package measure

import (
	"fmt"
	"math/rand/v2"
	"slices"
)

// A Fold lists, in order, the rows to fit on and the rows to measure on.
type Fold struct{ Train, Test []int }

// Folds splits rows into n folds with about equal shares of each label. The
// rows of one group stay in one fold; nil groups give stratified row folds.
func Folds(malicious []bool, groups []string, n int, seed uint64) ([]Fold, error) {
	if n < 2 {
		return nil, fmt.Errorf("%d folds leave nothing to compare: ask for 2 or more", n)
	}
	if groups == nil {
		groups = make([]string, len(malicious))
	}
	groupOf, count := numberGroups(len(malicious), func(row int) string { return groups[row] })
	if count < n {
		return nil, fmt.Errorf("%d folds need as many rows, families or sources, and there are %d: ask for fewer folds or give more rows", n, count)
	}
	sizes := make([]step, count)
	var total step
	for row, group := range groupOf {
		sizes[group].count(malicious[row])
		total.count(malicious[row])
	}
	foldOf, loads := deal(sizes, total, n, seed)
	for _, load := range loads {
		if load.benign == total.benign || load.malicious == total.malicious {
			return nil, fmt.Errorf("a fold would be fitted on one label alone (%d benign and %d malicious rows in all): give each label two or more rows, families or sources",
				total.benign, total.malicious)
		}
	}
	folds := make([]Fold, n)
	for row, group := range groupOf {
		for i := range folds {
			if i == foldOf[group] {
				folds[i].Test = append(folds[i].Test, row)
			} else {
				folds[i].Train = append(folds[i].Train, row)
			}
		}
	}
	return folds, nil
}

func (s *step) count(malicious bool) {
	if malicious {
		s.malicious++
	} else {
		s.benign++
	}
}

func (s step) rows() int { return s.benign + s.malicious }

// deal gives each group, largest first, to the fold that has least of the
// group's labels, or among such folds to the smallest.
func deal(groups []step, total step, n int, seed uint64) (foldOf []int, loads []step) {
	order := rand.New(rand.NewPCG(seed, 0)).Perm(len(groups))
	slices.SortStableFunc(order, func(a, b int) int { return groups[b].rows() - groups[a].rows() })
	foldOf, loads = make([]int, len(groups)), make([]step, n)
	for _, i := range order {
		group := groups[i]
		crowding := func(load step) float64 {
			return ratio(group.benign*load.benign, total.benign+1) + ratio(group.malicious*load.malicious, total.malicious+1)
		}
		best := 0
		for fold, load := range loads {
			if d := crowding(load) - crowding(loads[best]); d < 0 || d == 0 && load.rows() < loads[best].rows() {
				best = fold
			}
		}
		foldOf[i] = best
		loads[best].benign += group.benign
		loads[best].malicious += group.malicious
	}
	return foldOf, loads
}
