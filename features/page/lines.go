package page

import (
	"bytes"
	"cmp"
	"math"
	"slices"
	"strings"
)

const (
	// sameDirection is the cosine of the angle within which text is parallel.
	sameDirection = 0.995
	// In units of the font's size: the gap that parts two columns, how far
	// baselines of one line differ, and the widest spacing of a word's letters.
	columnGap, sameLine, letterGap = 2.5, 0.4, 0.6
)

// An alignedWord has coordinates in its own direction of writing.
type alignedWord struct {
	*word
	direction      int
	baseline, left float64
}

func (w *alignedWord) right() float64 { return w.to.Dot(w.along) }

// setLines puts the words in the order of the page, whatever the order in which they were drawn.
func (p *Page) setLines() {
	visible := p.arrange(func(w *word) bool { return !w.hidden })
	for _, row := range visible {
		for _, w := range row {
			p.Words, p.Glyphs, p.Unknown = p.Words+w.weight(), p.Glyphs+w.glyphs, p.Unknown+w.unknown
		}
	}
	p.Lines = p.lines(visible)
}

// Hidden returns the text that no one sees: unpainted, transparent, of the
// colour of its ground, tiny, outside the page, clipped away or covered.
func (p *Page) Hidden() []Line { return p.lines(p.arrange(func(w *word) bool { return w.hidden })) }

// Label returns the visible words in an area, such as that of a link.
func (p *Page) Label(area Box) string {
	if !p.doc.afford(len(p.words)) {
		return ""
	}
	var texts []string
	for _, line := range p.lines(p.arrange(func(w *word) bool {
		const enough = 0.3
		return !w.hidden && w.box.Meets(area) && w.box.clippedTo(area).area() >= enough*min(w.box.area(), area.area())
	})) {
		texts = append(texts, line.Text)
	}
	label := strings.Join(texts, " ")
	p.doc.afford(glyphCost * len(label))
	return label
}

// A run is a series of words that were drawn one after another on one baseline.
type run struct {
	direction  int
	baseline   float64
	first, end int // in Page.words
}

// runs returns those of the wanted words, from the top down. There are far fewer to sort than words.
func (p *Page) runs(wanted func(*word) bool) []run {
	runs := p.doc.scratch.runs[:0]
	for i := range p.words {
		w := &p.words[i]
		if !wanted(w) {
			continue
		}
		baseline := w.along.Cross(w.from)
		if last := len(runs) - 1; last >= 0 && runs[last].end == i && runs[last].baseline == baseline && p.words[i-1].along == w.along {
			runs[last].end++
		} else {
			runs = append(runs, run{direction(w.along), baseline, i, i + 1})
		}
	}
	p.doc.scratch.runs = runs
	slices.SortFunc(runs, func(a, b run) int {
		switch {
		case a.direction != b.direction:
			return a.direction - b.direction
		case a.baseline < b.baseline:
			return -1
		case a.baseline > b.baseline:
			return 1
		}
		return a.first - b.first
	})
	return runs
}

// arrange returns the wanted words in rows, which last until its next call.
func (p *Page) arrange(wanted func(*word) bool) [][]alignedWord {
	s := p.doc.scratch
	words, rows := s.aligned[:0], s.rows[:0]
	for _, r := range p.runs(wanted) {
		for i := r.first; i < r.end; i++ {
			w := &p.words[i]
			words = append(words, alignedWord{w, r.direction, r.baseline, w.from.Dot(w.along)})
		}
	}
	s.aligned = words
	for len(words) > 0 {
		first, n := words[0], 1
		for n < len(words) && words[n].direction == first.direction && words[n].baseline-first.baseline <= sameLine*min(first.size, words[n].size) {
			n++
		}
		slices.SortStableFunc(words[:n], func(a, b alignedWord) int { return cmp.Compare(a.left, b.left) })
		rows, words = append(rows, slices.CompactFunc(words[:n], p.overprints)), words[n:]
	}
	s.rows = rows
	return rows
}

// direction numbers the angles in steps of five degrees, upright text first.
func direction(along Point) int {
	const steps = 72
	if along.X == 1 {
		return 0
	}
	return nearest((math.Atan2(along.Y, along.X)/(2*math.Pi)+1)*steps, 2*steps) % steps
}

// overprints reports whether a word is drawn again, as for a shadow or for boldness.
func (p *Page) overprints(a, b alignedWord) bool {
	return math.Abs(a.left-b.left) < wordGap*a.size && bytes.Equal(p.text[a.start:a.end], p.text[b.start:b.end])
}

// lines cuts the texts of all the lines from one string.
func (p *Page) lines(rows [][]alignedWord) []Line {
	s := p.doc.scratch
	lines, text, ends := s.lines[:0], s.lineText[:0], s.lineEnds[:0]
	for _, row := range rows {
		for len(row) > 0 {
			line, n := Line{Box: row[0].box}, 0
			for ; n < len(row) && (n == 0 || gapBefore(row, n) < columnGap); n++ {
				if n > 0 && spaceBefore(row, n) {
					text = append(text, ' ')
				}
				text = append(text, p.text[row[n].start:row[n].end]...)
				line.Box, line.Size = line.Box.union(row[n].box), max(line.Size, row[n].size)
			}
			lines, ends, row = append(lines, line), append(ends, len(text)), row[n:]
		}
	}
	s.lines, s.lineText, s.lineEnds = lines, text, ends
	lines = slices.Clone(lines)
	all, start := string(text), 0
	for i, end := range ends {
		lines[i].Text, start = all[start:end], end
	}
	return lines
}

// gapBefore is in units of the font's size.
func gapBefore(row []alignedWord, i int) float64 {
	return (row[i].left - row[i-1].right()) / max(row[i].size, row[i-1].size)
}

// spaceBefore joins the pieces of a word: those that touch, and letters that are spaced out.
func spaceBefore(row []alignedWord, i int) bool {
	gap := gapBefore(row, i)
	if follows := row[i].start == row[i-1].end; follows && row[i].afterSpace && gap > wordGap/4 || gap < -overlap {
		return true
	}
	if gap < wordGap {
		return false
	}
	loose := func(j int) bool {
		return j > 0 && j < len(row) && row[j].glyphs == 1 && row[j-1].glyphs == 1 && !row[j].afterSpace && gapBefore(row, j) < letterGap
	}
	// The gaps in a word are even, and that between two words is wider.
	narrowest := math.Inf(1)
	for _, j := range [...]int{i - 2, i - 1, i + 1, i + 2, i + 3} {
		if loose(j) {
			narrowest = min(narrowest, gapBefore(row, j))
		}
	}
	return !loose(i) || math.IsInf(narrowest, 1) || gap > narrowest+wordGap
}
