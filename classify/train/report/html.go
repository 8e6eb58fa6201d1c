package report

import (
	_ "embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"io"
	"strings"

	"codeberg.org/go-fonts/liberation/liberationsansregular"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgsvg"

	"pdfverdict/classify/train/measure"
)

// The size of a chart, in points.
const chartWidth, chartHeight = 400, 280

//go:embed page.html
var pageTemplate string

// A picture is a chart as the page shows it. Without a Drawing it could not be drawn.
type picture struct {
	Title, Caption string
	Drawing        template.HTML
}

// WriteHTML writes one page that needs no other file, no script and no network.
func (r *Report) WriteHTML(w io.Writer) error {
	page, err := template.New("page").Parse(pageTemplate)
	if err != nil {
		return err
	}
	s := measure.Summarise(r.outcomes)
	var pictures []picture
	for _, c := range r.charts(s) {
		drawing, err := c.render()
		if err != nil {
			return fmt.Errorf("drawing %s: %w", c.title, err)
		}
		pictures = append(pictures, picture{c.title, c.caption, drawing})
	}
	// Labels are laid out for this font, and would overlap in a wider one.
	font := template.URL("data:font/ttf;base64," + base64.StdEncoding.EncodeToString(liberationsansregular.TTF))
	return page.Execute(w, struct {
		Font             template.URL
		Width, Height    int
		Headline         string
		Lead, Notes      []string
		Mistakes, Tables []grid
		Pictures         []picture
	}{font, chartWidth, chartHeight, r.headline(s), r.mail.lead(s), r.Notes, r.mail.mistakes(r.Rows()), r.tables(s), pictures})
}

// render returns the content of an svg element. The library escapes all text.
func (c *chart) render() (template.HTML, error) {
	if c.plot == nil || c.err != nil {
		return "", c.err
	}
	canvas := vgsvg.New(chartWidth, chartHeight)
	const margin = 6
	c.plot.Draw(draw.Crop(draw.New(canvas), margin, -margin, margin, -margin))
	var file strings.Builder
	_, err := canvas.WriteTo(&file)
	_, svg, _ := strings.Cut(file.String(), "<svg")
	_, content, _ := strings.Cut(svg, ">")
	return template.HTML(strings.TrimSuffix(content, "</svg>\n")), err
}
