package report

import (
	"fmt"
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"pdfverdict/classify"
	"pdfverdict/classify/train/measure"
)

func (r *Report) charts(s measure.Summary) []*chart {
	return []*chart{
		rocChart(measure.ROC(r.outcomes), s.Benign.Total()),
		prChart(measure.PR(r.outcomes)),
		calibrationChart(measure.Calibration(r.outcomes)),
		confusionChart(s.Confusion),
		voteChart(r.outcomes, r.Thresholds.MinAgreement),
		importanceChart(r.Importance),
	}
}

const needsBothLabels = "This needs both benign and malicious samples."

// rocChart has a logarithmic axis: mail can afford only the far left of the curve.
func rocChart(curve []measure.Point, benign int) *chart {
	const title = "ROC curve"
	if curve == nil {
		return &chart{title: title, caption: needsBothLabels}
	}
	c := newChart(title, "What each threshold on the score detects, and at what price. The left edge stands for no false positive.",
		"false positives", "detected")
	edge := math.Pow(10, math.Floor(math.Log10(0.5/float64(benign))))
	points := make(plotter.XYs, len(curve))
	lowest := 1.0
	for i, p := range curve {
		points[i] = plotter.XY{X: max(p.X, edge), Y: p.Y}
		if p.X == 0 {
			lowest = p.Y
		}
	}
	c.line(points, blue)
	c.plot.X.Scale, c.plot.X.Tick.Marker = plot.LogScale{}, inPercent(plot.LogTicks{})
	c.plot.X.Min, c.plot.X.Max = edge, 1
	showShares(&c.plot.Y, min(lowest, 0.99))
	return c
}

func prChart(curve []measure.Point) *chart {
	const title = "Precision and recall"
	if curve == nil {
		return &chart{title: title, caption: needsBothLabels}
	}
	c := newChart(title, "Precision depends on the share of malware, which is far lower in mail than in most tables.", "recall", "precision")
	points := make(plotter.XYs, len(curve))
	for i, p := range curve {
		points[i] = plotter.XY(p)
	}
	c.line(points, blue).StepStyle = plotter.PreStep
	showShares(&c.plot.X, 0)
	showShares(&c.plot.Y, min(c.plot.Y.Min, 0.99))
	return c
}

func calibrationChart(bands []measure.Band) *chart {
	c := newChart("Calibration", "On the diagonal a score is a true probability. The bars are 95% intervals.", "score", "samples that are malicious")
	c.line(plotter.XYs{{X: 0, Y: 0}, {X: 1, Y: 1}}, grey).Dashes = []vg.Length{4, 3}
	var points plotter.XYs
	for _, b := range bands {
		points = append(points, plotter.XY{X: b.MeanScore, Y: b.Malicious.Value})
		c.line(plotter.XYs{{X: b.MeanScore, Y: b.Malicious.Low}, {X: b.MeanScore, Y: b.Malicious.High}}, blue).Width = 0.6
	}
	c.line(points, blue)
	c.plot.Add(&plotter.Scatter{XYs: points, GlyphStyle: draw.GlyphStyle{Color: blue, Radius: 2.5, Shape: draw.CircleGlyph{}}})
	showShares(&c.plot.Y, 0)
	return c
}

// confusionChart shades each cell by its share of the samples with that label.
func confusionChart(m measure.Confusion) *chart {
	c := newChart("Confusion matrix", fmt.Sprintf("A sample counts as scored malicious from %g up.", measure.Cut), "", "")
	for label, counts := range [2][2]int{{m.TrueNegatives, m.FalsePositives}, {m.FalseNegatives, m.TruePositives}} {
		for scored, n := range counts {
			total, colour := counts[0]+counts[1], blue
			if scored != label {
				colour = orange
			}
			c.cell(float64(scored), float64(1-label), colour, float64(n)/float64(max(total, 1)), portion(n, total))
		}
	}
	c.plot.NominalX("scored benign", "scored malicious")
	c.plot.NominalY("malicious", "benign")
	c.plot.X.Padding, c.plot.Y.Padding = 4, 4
	return c
}

func voteChart(outcomes []measure.Outcome, minAgreement float64) *chart {
	const bins, floor = 20, 0.5 // the floor gives a single sample a bar
	c := newChart("Votes", "Between the dashed lines the members disagree, and the verdict is uncertain.", "members that say malicious", "samples")
	counts := map[bool]*[bins]float64{false: {}, true: {}}
	for _, o := range outcomes {
		counts[o.Malicious][min(int(o.Votes*bins), bins-1)]++
	}
	top := 10 * max(slices.Max(counts[false][:]), slices.Max(counts[true][:])) // room for the legend
	for side, label := range []string{"benign", "malicious"} {
		h := &plotter.Histogram{FillColor: []color.Color{blue, orange}[side]}
		for bin, n := range counts[side == 1] {
			left := (float64(bin) + 0.05 + 0.45*float64(side)) / bins
			h.Bins = append(h.Bins, plotter.HistogramBin{Min: left, Max: left + 0.45/bins, Weight: n})
		}
		c.plot.Add(h)
		c.plot.Legend.Add(label, h)
	}
	for _, x := range []float64{0.5 - minAgreement/2, 0.5 + minAgreement/2} {
		c.line(plotter.XYs{{X: x, Y: floor}, {X: x, Y: top / 10}}, grey).Dashes = []vg.Length{4, 3}
	}
	showShares(&c.plot.X, 0)
	c.plot.Y.Scale, c.plot.Y.Tick.Marker = plot.LogScale{}, plot.LogTicks{Prec: -1}
	c.plot.Y.Min, c.plot.Y.Max = floor, top
	return c
}

func importanceChart(weights []measure.Weight) *chart {
	const title, shown = "Column importance", 15
	if len(weights) == 0 {
		return &chart{title: title, caption: "No column moves the score among these samples."}
	}
	c := newChart(title, "How far a sample's score moves, on average, when one column is taken from another sample.", "shift of the score", "")
	var shifts plotter.Values
	var names []string
	for _, w := range slices.Backward(weights[:min(len(weights), shown)]) {
		name := fmt.Sprintf("%.30s", visible(w.Column))
		if phrase := classify.Phrase(w.Column); phrase != w.Column {
			name = fmt.Sprintf("%s (%s)", phrase, name)
		}
		shifts, names = append(shifts, w.Shift), append(names, name)
	}
	bars, err := plotter.NewBarChart(shifts, 10)
	if c.err = err; err == nil {
		bars.Horizontal, bars.Color, bars.LineStyle.Width = true, blue, 0
		c.plot.Add(bars)
		c.plot.NominalY(names...)
		c.plot.Y.Padding = 4
	}
	return c
}
