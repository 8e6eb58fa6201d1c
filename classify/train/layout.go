package train

import (
	"slices"
	"strings"
)

// A layout is a row of the layout view, read and changed by column name.
// A column that the row lacks reads as zero and cannot be set.
type layout struct {
	place  map[string]int
	values []float64
}

// layouts returns a function that wraps a copy of a row with these columns.
func layouts(columns []string) func(values []float64) layout {
	place := map[string]int{}
	for i, name := range columns {
		place[name] = i
	}
	return func(values []float64) layout { return layout{place, slices.Clone(values)} }
}

func (l layout) get(name string) float64 {
	if i, ok := l.place[name]; ok {
		return l.values[i]
	}
	return 0
}

func (l layout) set(name string, x float64) {
	if i, ok := l.place[name]; ok {
		l.values[i] = x
	}
}

func (l layout) add(name string, x float64) { l.set(name, l.get(name)+x) }

// count includes the disguised spellings of a name.
func (l layout) count(name string) float64 { return l.get("count_"+name) + l.get("count_"+name+"_obs") }

// scripted needs both names, since /JS alone turns up by chance in compressed data.
func (l layout) scripted() bool { return l.count("js") > 0 && l.count("javascript") > 0 }

// A spread is the least, mean and greatest of some positions or lengths, and their number.
type spread struct{ least, mean, greatest, n float64 }

// spread reads the columns such as pos_page_min. Where the row has no count for
// them, as for boxes, there is taken to be one.
func (l layout) spread(prefix string) spread {
	s := spread{l.get(prefix + "_min"), l.get(prefix + "_avg"), l.get(prefix + "_max"), 0}
	if _, name, _ := strings.Cut(prefix, "_"); s.greatest > 0 {
		s.n = max(l.get("count_"+name), 1)
	}
	return s
}

// setSpread leaves the columns as they are if s is empty.
func (l layout) setSpread(prefix string, s spread) {
	if s.n > 0 {
		l.set(prefix+"_min", s.least)
		l.set(prefix+"_avg", s.mean)
		l.set(prefix+"_max", s.greatest)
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

// settle recomputes the columns that follow from others, and returns the row.
func (l layout) settle() []float64 {
	for _, name := range []string{"obj", "stream", "page"} {
		l.set("ratio_size_"+name, l.get("size")/(l.get("count_"+name)+1e-6))
	}
	l.set("count_stream_diff", l.get("count_stream")-l.get("count_endstream"))
	return l.values
}
