package features

import (
	"math/bits"
	"strings"

	"github.com/pdfcpu/pdfcpu/pkg/pdfcpu/types"

	"pdfverdict/features/link"
	"pdfverdict/features/reader"
)

// measureCover sets the Cover of the links that the pages' annotations open.
// Links that differ only in query or fragment count as tiles of one.
func measureCover(f *reader.File, pages []reader.Page, links []link.Link) {
	finder := destinationFinder{file: f, byObject: make(map[int]string, len(links))}
	for _, l := range links {
		finder.byObject[l.Object] = l.URL
	}
	cover := map[string]float64{}
	for _, page := range pages {
		visible := visibleArea(f, page)
		tiles := map[string][]area{}
		for _, annotation := range f.Array(page.Dict["Annots"]) {
			if url := finder.of(annotation); url != "" {
				to := withoutQuery(url)
				tiles[to] = append(tiles[to], areaOf(f, f.Array(f.Dict(annotation)["Rect"])))
			}
		}
		for to, areas := range tiles {
			cover[to] = max(cover[to], visible.shareUnder(areas))
		}
	}
	for i := range links {
		links[i].Cover = cover[withoutQuery(links[i].URL)]
	}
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

type area struct{ left, bottom, right, top float64 }

// areaOf reads a rectangle, whichever two opposite corners it names.
func areaOf(f *reader.File, rectangle types.Array) area {
	var n [4]float64
	if len(rectangle) < len(n) {
		return area{}
	}
	for i := range n {
		n[i], _ = f.Number(rectangle[i])
	}
	return area{min(n[0], n[2]), min(n[1], n[3]), max(n[0], n[2]), max(n[1], n[3])}
}

func (a area) empty() bool { return a.left >= a.right || a.bottom >= a.top }

func (a area) clippedTo(b area) area {
	return area{max(a.left, b.left), max(a.bottom, b.bottom), min(a.right, b.right), min(a.top, b.top)}
}

// visibleArea falls back on US Letter, as viewers do.
func visibleArea(f *reader.File, page reader.Page) area {
	media := areaOf(f, page.MediaBox)
	if media.empty() {
		media = area{0, 0, 612, 792}
	}
	if cropped := areaOf(f, page.CropBox).clippedTo(media); !cropped.empty() {
		return cropped
	}
	return media
}

// shareUnder returns how much of the area the tiles cover, overlaps counted
// once, on a grid of 64 by 64.
func (a area) shareUnder(tiles []area) float64 {
	const cells = 64
	cell := func(at, from, to float64) uint { return min(uint((at-from)/(to-from)*cells+0.5), cells) }
	var rows [cells]uint64
	for _, tile := range tiles {
		if tile = tile.clippedTo(a); tile.empty() {
			continue
		}
		columns := uint64(1)<<cell(tile.right, a.left, a.right) - uint64(1)<<cell(tile.left, a.left, a.right)
		for y := cell(tile.bottom, a.bottom, a.top); y < cell(tile.top, a.bottom, a.top); y++ {
			rows[y] |= columns
		}
	}
	covered := 0
	for _, row := range rows {
		covered += bits.OnesCount64(row)
	}
	return float64(covered) / (cells * cells)
}
