package report

import (
	"bytes"
	_ "embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"io"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgsvg"

	"pdfverdict/classify/train/measure"
)

//go:embed page.html
var pageTemplate string

// A picture is a chart as the page shows it. Without a Source it could not be drawn.
type picture struct {
	Title, Caption string
	Source         template.URL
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
		source, err := c.render()
		if err != nil {
			return fmt.Errorf("drawing %s: %w", c.title, err)
		}
		pictures = append(pictures, picture{c.title, c.caption, source})
	}
	return page.Execute(w, struct {
		Headline string
		Notes    []string
		Tables   []grid
		Pictures []picture
	}{r.headline(s), r.Notes, r.tables(s), pictures})
}

// render returns the chart as an image's address. In an img element, an SVG
// can run nothing, whatever a column is called.
func (c *chart) render() (template.URL, error) {
	if c.plot == nil || c.err != nil {
		return "", c.err
	}
	canvas := vgsvg.New(14*vg.Centimeter, 10*vg.Centimeter)
	const margin = 2 * vg.Millimeter
	c.plot.Draw(draw.Crop(draw.New(canvas), margin, -margin, margin, -margin))
	var svg bytes.Buffer
	_, err := canvas.WriteTo(&svg)
	// The reader may lack the font, but has one of the same widths.
	text := bytes.ReplaceAll(svg.Bytes(), []byte("font-family:Liberation Sans"), []byte("font-family:Liberation Sans,Arial,sans-serif"))
	return template.URL("data:image/svg+xml;base64," + base64.StdEncoding.EncodeToString(text)), err
}
