package report

import (
	"cmp"
	"fmt"
	"image/color"
	"math"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg/draw"
)

// Blue and orange stay apart for colour-blind readers.
var (
	blue   = color.NRGBA{0x00, 0x72, 0xb2, 0xff}
	orange = color.NRGBA{0xd5, 0x5e, 0x00, 0xff}
	grey   = color.Gray{0x80}
)

// A chart is a plot in the page's style. It keeps the first error, so that
// drawing need not check each step. Without a plot, the caption says why.
type chart struct {
	title, caption string
	plot           *plot.Plot
	err            error
}

func newChart(title, caption, x, y string) *chart {
	p := plot.New()
	p.X.Label.Text, p.Y.Label.Text = x, y
	for _, f := range []*font.Font{
		&p.X.Label.TextStyle.Font, &p.Y.Label.TextStyle.Font, &p.X.Tick.Label.Font, &p.Y.Tick.Label.Font, &p.Legend.TextStyle.Font,
	} {
		*f = sans(9)
	}
	p.Legend.Top, p.Legend.Padding = true, 2
	rules := plotter.NewGrid()
	rules.Horizontal.Color, rules.Vertical.Color = color.Gray{0xe8}, color.Gray{0xe8}
	p.Add(rules)
	return &chart{title: title, caption: caption, plot: p}
}

func sans(size font.Length) font.Font {
	return font.Font{Typeface: "Liberation", Variant: "Sans", Size: size}
}

// cell draws a unit square with text, the darker the greater the share.
func (c *chart) cell(x, y float64, colour color.NRGBA, share float64, text string) {
	const half = 0.49
	square, squareErr := plotter.NewPolygon(plotter.XYs{{X: x - half, Y: y - half}, {X: x + half, Y: y - half}, {X: x + half, Y: y + half}, {X: x - half, Y: y + half}})
	label, labelErr := plotter.NewLabels(plotter.XYLabels{XYs: plotter.XYs{{X: x, Y: y}}, Labels: []string{text}})
	if c.err = cmp.Or(c.err, squareErr, labelErr); c.err != nil {
		return
	}
	lighten := func(v uint8) uint8 { return 255 - uint8(float64(255-v)*(0.1+0.45*share)) }
	square.Color, square.Width = color.NRGBA{lighten(colour.R), lighten(colour.G), lighten(colour.B), 0xff}, 0
	style := &label.TextStyle[0]
	style.Font, style.XAlign, style.YAlign = sans(12), draw.XCenter, draw.YCenter
	c.plot.Add(square, label)
}

func (c *chart) line(points plotter.XYs, colour color.Color) *plotter.Line {
	line, err := plotter.NewLine(corners(points))
	if err != nil {
		c.err = cmp.Or(c.err, err)
		return new(plotter.Line)
	}
	line.Color, line.Width = colour, 1.5
	c.plot.Add(line)
	return line
}

// corners drops the points inside level and upright runs, which are nearly all
// of a good model's curves, and would only make the page large.
func corners(points plotter.XYs) plotter.XYs {
	var kept plotter.XYs
	for _, p := range points {
		if n := len(kept); n >= 2 && (kept[n-2].X == p.X && kept[n-1].X == p.X || kept[n-2].Y == p.Y && kept[n-1].Y == p.Y) {
			kept = kept[:n-1]
		}
		kept = append(kept, p)
	}
	return kept
}

// showShares makes an axis run in percent, from a round figure at or below lowest to just over 100.
func showShares(axis *plot.Axis, lowest float64) {
	axis.Min = math.Floor(lowest*50) / 50
	axis.Max = 1 + (1-axis.Min)/100 // or a line at 100% is cut in half
	axis.Tick.Marker = inPercent(plot.DefaultTicks{})
}

func inPercent(ticker plot.Ticker) plot.Ticker {
	return plot.TickerFunc(func(low, high float64) []plot.Tick {
		ticks := ticker.Ticks(low, high)
		for i, tick := range ticks {
			if !tick.IsMinor() {
				ticks[i].Label = fmt.Sprintf("%.4g%%", tick.Value*100)
			}
		}
		return ticks
	})
}
