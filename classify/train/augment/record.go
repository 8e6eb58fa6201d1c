// Package augment makes up rows where the tables are thin: forms, padded malware,
// variants of an operator's files, and the reference rows of a model. It works on
// columns alone, and builds no PDF.
package augment

import (
	"math/rand/v2"
	"slices"
	"strings"

	"pdfverdict/classify/train/dataset"
)

// A record is a row, read and changed by column name.
// A column that the row lacks reads as zero and cannot be set.
type record struct {
	place  map[string]int
	values []float64
}

// records returns a function that wraps a copy of a row with these columns.
func records(columns []string) func(values []float64) record {
	place := map[string]int{}
	for i, name := range columns {
		place[name] = i
	}
	return func(values []float64) record { return record{place, slices.Clone(values)} }
}

// matching returns the rows of one class that pass a test.
func matching(s dataset.Set, malicious bool, test func(record) bool) dataset.Set {
	wrap := records(s.Columns)
	return s.Subset(s.Where(func(row int) bool { return s.Y[row] == malicious && test(wrap(s.X[row])) }))
}

// altered returns changed copies of n rows, drawn by weight.
func altered(s dataset.Set, n int, rng *rand.Rand, change func(record)) dataset.Set {
	copies, wrap := dataset.Set{Columns: s.Columns}, records(s.Columns)
	for _, row := range dataset.NewSampler(s).Draw(n, rng) {
		r := wrap(s.X[row])
		change(r)
		copies.Add(r.finish(), s.Y[row])
	}
	return copies
}

func (r record) get(name string) float64 {
	if i, ok := r.place[name]; ok {
		return r.values[i]
	}
	return 0
}

func (r record) set(name string, x float64) {
	if i, ok := r.place[name]; ok {
		r.values[i] = x
	}
}

func (r record) raise(by float64, names ...string) {
	for _, name := range names {
		r.set(name, r.get(name)+by)
	}
}

// count includes the disguised spellings of a name.
func (r record) count(name string) float64 { return r.get("count_"+name) + r.get("count_"+name+"_obs") }

// remove takes away every spelling of some names.
func (r record) remove(names ...string) {
	for _, name := range names {
		r.set("count_"+name, 0)
		r.set("count_"+name+"_obs", 0)
	}
}

// scripted ignores /JS, which turns up by chance in compressed data.
func (r record) scripted() bool { return r.count("javascript") > 0 }

// A spread is the least, mean and greatest of some positions or lengths, and their number.
type spread struct{ least, mean, greatest, n float64 }

// spread reads the columns such as pos_page_min. Where the row has no count for
// them, as for boxes, there is taken to be one.
func (r record) spread(prefix string) spread {
	s := spread{r.get(prefix + "_min"), r.get(prefix + "_avg"), r.get(prefix + "_max"), 0}
	if _, name, _ := strings.Cut(prefix, "_"); s.greatest > 0 {
		s.n = max(r.get("count_"+name), 1)
	}
	return s
}

// setSpread leaves the columns as they are if s is empty.
func (r record) setSpread(prefix string, s spread) {
	if s.n > 0 {
		r.set(prefix+"_min", s.least)
		r.set(prefix+"_avg", s.mean)
		r.set(prefix+"_max", s.greatest)
	}
}

func repeated(x, n float64) spread { return spread{x, x, x, n} }

// moved returns the positions after their file became the part of a longer one that starts at start.
func (s spread) moved(start, length float64) spread {
	return spread{start + s.least*length, start + s.mean*length, start + s.greatest*length, s.n}
}

func (s spread) with(t spread) spread {
	switch {
	case t.n <= 0:
		return s
	case s.n <= 0:
		return t
	}
	return spread{min(s.least, t.least), (s.mean*s.n + t.mean*t.n) / (s.n + t.n), max(s.greatest, t.greatest), s.n + t.n}
}

// endingAt returns the positions with the last one moved to end.
func (s spread) endingAt(end float64) spread {
	if s.n <= 1 {
		return repeated(end, s.n)
	}
	return spread{s.least, s.mean + (end-s.greatest)/s.n, end, s.n}
}

// finish recomputes the columns that follow from others, and returns the row.
func (r record) finish() []float64 {
	for _, name := range []string{"obj", "stream", "page"} {
		r.set("ratio_size_"+name, r.get("size")/(r.get("count_"+name)+1e-6))
	}
	r.set("count_stream_diff", r.get("count_stream")-r.get("count_endstream"))
	return r.values
}
