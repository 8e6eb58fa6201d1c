package report

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"pdfverdict/classify/train/measure"
)

// A grid is a table of text.
type grid struct {
	Title string
	Head  []string
	Rows  [][]string
}

func (r *Report) tables(s measure.Summary) []grid {
	tables := []grid{r.scoreTable(s), confusionTable(s.Confusion), r.verdictTable(s), r.inputTable()}
	if r.mail != nil {
		// On mail the verdicts are what counts, and the scores are only a part of them.
		tables[0].Title = fmt.Sprintf("The model's scores alone, without the findings, malicious from %g up", measure.Cut)
		tables = slices.Concat(tables[2:], tables[:2])
	}
	if r.Sweep != nil {
		tables = append(tables, r.sweepTable())
	}
	return tables
}

func (r *Report) figureTable(title string) grid {
	return grid{Title: title, Head: []string{"figure", "value", fmt.Sprintf("95%% interval, by %s", r.By)}}
}

// add leaves out a figure that the rows cannot give.
func (g *grid) add(name string, f measure.Figure) {
	if f.Known() {
		g.Rows = append(g.Rows, []string{name, percent(f.Value), percent(f.Low) + " to " + percent(f.High)})
	}
}

func (r *Report) scoreTable(s measure.Summary) grid {
	g := r.figureTable(fmt.Sprintf("Scores, malicious from %g up", measure.Cut))
	g.add("accuracy", s.Accuracy)
	g.add("precision", s.Precision)
	g.add("recall", s.Recall)
	g.add("F1", s.F1)
	g.add("ROC area", s.AUC)
	g.add("PR area", s.PRAUC)
	for _, d := range s.Detection {
		g.add(fmt.Sprintf("detection at %.3g%% false positives", d.FalsePositiveRate*100), d.Figure)
	}
	return g
}

func confusionTable(c measure.Confusion) grid {
	return grid{"Samples by label and score", []string{"label", "scored benign", "scored malicious"}, [][]string{
		{"benign", strconv.Itoa(c.TrueNegatives), strconv.Itoa(c.FalsePositives)},
		{"malicious", strconv.Itoa(c.FalseNegatives), strconv.Itoa(c.TruePositives)},
	}}
}

func (r *Report) verdictTable(s measure.Summary) grid {
	g := r.figureTable(fmt.Sprintf("Verdicts at min_agreement %g and malicious_score %g", r.Thresholds.MinAgreement, r.Thresholds.MaliciousScore))
	g.add("uncertain", s.Uncertain)
	g.add("benign held", s.Held)
	g.add("malicious stopped", s.Stopped)
	return g
}

func (r *Report) inputTable() grid {
	g := grid{Title: "Verdicts by input", Head: []string{"input", "label", "clean", "uncertain", "malicious"}}
	add := func(name, label string, v measure.Verdicts) {
		if v.Total() > 0 {
			g.Rows = append(g.Rows, []string{visible(name), label, strconv.Itoa(v.Clean), strconv.Itoa(v.Uncertain), strconv.Itoa(v.Malicious)})
		}
	}
	for _, in := range r.inputs {
		add(in.Name, "benign", in.Benign)
		add(in.Name, "malicious", in.Malicious)
	}
	return g
}

func (r *Report) sweepTable() grid {
	g := grid{
		Title: "What other thresholds would do",
		Head:  []string{"min_agreement", "malicious_score", "benign held", "benign called malicious", "malicious missed", "malicious only uncertain"},
	}
	for _, s := range r.Sweep {
		score := fmt.Sprint(s.MaliciousScore)
		if s.Current {
			score += " (current)"
		}
		g.Rows = append(g.Rows, []string{
			fmt.Sprint(s.MinAgreement), score,
			portion(s.Benign.Stopped(), s.Benign.Total()), portion(s.Benign.Malicious, s.Benign.Total()),
			portion(s.Malicious.Clean, s.Malicious.Total()), portion(s.Malicious.Uncertain, s.Malicious.Total()),
		})
	}
	return g
}

func portion(n int, total int) string {
	if total == 0 {
		return "-"
	}
	return fmt.Sprintf("%d (%s)", n, percent(float64(n)/float64(total)))
}

// percent never rounds a few mistakes away.
func percent(fraction float64) string {
	if distance := min(fraction, 1-fraction); distance > 0 && distance < 0.0001 {
		return fmt.Sprintf("%.4f%%", fraction*100)
	}
	return fmt.Sprintf("%.2f%%", fraction*100)
}

// visible keeps a name from moving a terminal's cursor.
func visible(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsGraphic(r) {
			return r
		}
		return unicode.ReplacementChar
	}, name)
}
