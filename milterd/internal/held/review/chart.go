package review

import (
	"fmt"
	"slices"
	"time"

	"pdfverdict/milterd/internal/held/report"
	"pdfverdict/milterd/internal/policy"
)

// chart has a stacked column for each day. All its lengths are percentages, so
// it fills any width while its text keeps its size. Colours come from the style
// sheet, since the page's security policy forbids inline styles.
type chart struct {
	Title   string
	Total   int
	Legend  []series
	Columns []column
	// Top is the number of messages at the upper edge.
	Top int
}

type series struct {
	Verdict policy.Verdict
	Total   int
}

type column struct {
	Date             string
	X, Width, Middle string
	// Label is the date under the axis, for the few columns that have room for one.
	Label string
	Bars  []bar
}

type bar struct {
	Verdict   policy.Verdict
	Messages  int
	Y, Height string
}

// newChart stacks the verdicts from the bottom up.
func newChart(title string, days []report.Day, verdicts ...policy.Verdict) chart {
	c := chart{Title: title}
	sums := make([]int, len(days)+1) // never empty
	for _, verdict := range verdicts {
		total := 0
		for i, day := range days {
			total += day.Verdicts[verdict]
			sums[i] += day.Verdicts[verdict]
		}
		if c.Total += total; total > 0 {
			c.Legend = append(c.Legend, series{verdict, total})
		}
	}
	c.Top = roundUp(slices.Max(sums))
	for i, day := range days {
		col, below := placeColumn(day.Date, i, len(days)), 0
		for _, verdict := range verdicts {
			if messages := day.Verdicts[verdict]; messages > 0 {
				below += messages
				col.Bars = append(col.Bars, bar{verdict, messages, length(c.Top-below, c.Top), length(messages, c.Top)})
			}
		}
		c.Columns = append(c.Columns, col)
	}
	return c
}

// Half is the number of messages at the middle line.
func (c chart) Half() int { return c.Top / 2 }

func placeColumn(date string, i, days int) column {
	const fewestSlots, mostLabels = 7, 5
	// In tenths of a day's slot, of which the column takes the middle eight.
	slots := max(days, fewestSlots)
	col := column{Date: date, X: length(10*i+1, 10*slots), Width: length(8, 10*slots), Middle: length(10*i+5, 10*slots)}
	step := (slots + mostLabels - 1) / mostLabels
	if day, err := time.Parse(time.DateOnly, date); err == nil && i%step == (step-1)/2 {
		col.Label = day.Format("2 Jan")
	}
	return col
}

// roundUp returns a round number that is at least n, and whose half is whole.
func roundUp(n int) int {
	for power := 1; ; power *= 10 {
		for _, factor := range []int{2, 3, 4, 6, 8, 10, 12, 16} {
			if top := factor * power; top >= n && top%2 == 0 {
				return top
			}
		}
	}
}

// length is a share of the drawing's width or height.
func length(part, whole int) string {
	return fmt.Sprintf("%.2f%%", 100*float64(part)/float64(max(whole, 1)))
}
