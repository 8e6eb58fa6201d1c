package measure

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/stat"
)

// A Figure is a fraction with its 95% confidence interval.
type Figure struct {
	Value, Low, High float64
}

// Known is false if the rows cannot give the figure.
func (f Figure) Known() bool { return !math.IsNaN(f.Value) }

func unknown() Figure { return Figure{math.NaN(), math.NaN(), math.NaN()} }

// Share is part/whole with Wilson's interval, which stays honest at 0 and 1.
func Share(part, whole int) Figure { return wilson(ratio(part, whole), whole) }

func wilson(p float64, trials int) Figure {
	if trials == 0 {
		return unknown()
	}
	const z = 1.959964
	n := float64(trials)
	centre := (p + z*z/(2*n)) / (1 + z*z/n)
	radius := z * math.Sqrt(p*(1-p)/n+z*z/(4*n*n)) / (1 + z*z/n)
	return Figure{p, min(max(centre-radius, 0), p), max(min(centre+radius, 1), p)}
}

func (s *Summary) figures() []*Figure {
	figures := []*Figure{&s.Accuracy, &s.Precision, &s.Recall, &s.F1, &s.AUC, &s.PRAUC, &s.Uncertain, &s.Held, &s.Stopped}
	for i := range s.Detection {
		figures = append(figures, &s.Detection[i].Figure)
	}
	return figures
}

// widen stretches each interval over that of a bootstrap of whole groups.
// Wilson's formula takes a thousand copies of one file for a thousand trials.
func (s *Summary) widen(all sample) {
	const replicates = 400
	groupOf, groups := numberGroups(len(all.outcomes), func(i int) string { return all.outcomes[i].Group })
	random := rand.New(rand.NewPCG(1, 1))
	figures := s.figures()
	values := make([][]float64, len(figures))
	drawn := make([]int, groups)
	resample := sample{all.outcomes, make([]int, len(all.outcomes))}
	for range replicates {
		clear(drawn)
		for range groups {
			drawn[random.IntN(groups)]++
		}
		for i, group := range groupOf {
			resample.times[i] = drawn[group]
		}
		replicate := resample.summary()
		for i, f := range replicate.figures() {
			if f.Known() {
				values[i] = append(values[i], f.Value)
			}
		}
	}
	for i, f := range figures {
		if slices.Sort(values[i]); len(values[i]) > 0 {
			f.Low = min(f.Low, stat.Quantile(0.025, stat.Empirical, values[i], nil))
			f.High = max(f.High, stat.Quantile(0.975, stat.Empirical, values[i], nil))
		}
	}
}

// numberGroups numbers the groups of n rows from 0. A row whose group has no
// name gets a number of its own.
func numberGroups(n int, name func(row int) string) (groupOf []int, groups int) {
	numbers := map[string]int{}
	groupOf = make([]int, n)
	for row := range groupOf {
		number, ok := numbers[name(row)]
		if !ok || name(row) == "" {
			number = groups
			numbers[name(row)] = number
			groups++
		}
		groupOf[row] = number
	}
	return groupOf, groups
}
