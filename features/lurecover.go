package features

import (
	"slices"
	"strings"

	"github.com/pdfcpu/pdfcpu/pkg/pdfcpu/types"

	"pdfverdict/features/link"
	"pdfverdict/features/page"
	"pdfverdict/features/reader"
)

// A hotspot is an area of a page where a click opens a URL.
type hotspot struct {
	url  string
	page *page.Page
	box  page.Box
}

type hotspots []hotspot

// findHotspots returns those of the first pages, page by page.
func findHotspots(f *reader.File, doc *page.Document, links []link.Link) (spots hotspots) {
	if len(links) == 0 {
		return nil
	}
	finder := destinationFinder{file: f, byObject: make(map[int]string, len(links))}
	for _, l := range links {
		finder.byObject[l.Object] = l.URL
	}
	for _, p := range slices.Concat(doc.Pages, doc.Skipped) {
		for _, annotation := range p.Annotations() {
			if url := finder.of(annotation); url != "" {
				spots = append(spots, hotspot{url, p, p.AreaOf(annotation)})
			}
		}
	}
	return spots
}

// describe sets the Cover, Front and Label of the links. Links that differ only
// in query or fragment count as tiles of one.
func (spots hotspots) describe(links []link.Link) {
	type destination struct {
		url  string
		from *page.Page
	}
	tiles := map[destination][]page.Box{}
	for _, s := range spots {
		to := destination{withoutQuery(s.url), s.page}
		tiles[to] = append(tiles[to], s.box)
	}
	cover := map[string]float64{}
	for to, boxes := range tiles {
		cover[to.url] = max(cover[to.url], to.from.Box.ShareUnder(boxes))
	}
	labels := spots.labels()
	for i := range links {
		l := &links[i]
		l.Cover, l.Front = cover[withoutQuery(l.URL)]
		l.Label = labels[l.URL]
	}
}

// destinationsOn returns the URLs that a click on a page may open, without their queries.
func (spots hotspots) destinationsOn(p *page.Page) map[string]bool {
	urls := map[string]bool{}
	for _, s := range spots {
		if s.page == p {
			urls[withoutQuery(s.url)] = true
		}
	}
	return urls
}

// labels returns, for each URL, the visible words on which a click opens it.
func (spots hotspots) labels() map[string]string {
	const longest = 1 << 10
	labels := map[string]string{}
	for _, s := range spots {
		if known := labels[s.url]; len(known) < longest {
			if label := s.page.Label(s.box); !strings.Contains(known, label) {
				labels[s.url] = strings.TrimSpace(known + " " + label)
			}
		}
	}
	return labels
}

func withoutQuery(url string) string { return url[:strings.IndexAny(url+"?", "?#")] }

// A destinationFinder tells which link a click on an annotation opens.
type destinationFinder struct {
	file     *reader.File
	byObject map[int]string // finds the URLs that rely on /Base too
	steps    int
}

// maxActionSteps bounds the walk from one annotation, which may loop.
const maxActionSteps = 32

func (d *destinationFinder) of(annotation types.Object) string {
	d.steps = 0
	return d.follow(annotation)
}

func (d *destinationFinder) follow(o types.Object) string {
	if o == nil || d.steps == maxActionSteps {
		return ""
	}
	d.steps++
	if ref, ok := o.(types.IndirectRef); ok && d.byObject[ref.ObjectNumber.Value()] != "" {
		return d.byObject[ref.ObjectNumber.Value()]
	}
	next := d.file.Array(o)
	if dict := d.file.Dict(o); dict != nil {
		if url := strings.TrimSpace(d.file.Text(dict["URI"])); url != "" {
			return url
		}
		// Scripts are judged together, so their URLs belong to no one object.
		if url := d.byObject[0]; url != "" && dict["JS"] != nil {
			return url
		}
		// The action, the mouse's events, the following action, a widget's field.
		next = types.Array{dict["A"], dict["AA"], dict["U"], dict["D"], dict["E"], dict["Next"], dict["Parent"]}
	}
	for _, step := range next[:min(len(next), maxActionSteps)] {
		if url := d.follow(step); url != "" {
			return url
		}
	}
	return ""
}
