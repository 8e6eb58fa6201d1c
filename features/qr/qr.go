// Package qr reads the QR codes on a PDF's pages without rendering them. Start
// at Find.
//
// A code is an image or a drawing. Images become grey bitmaps (image.go), and
// so do the parts of a drawing that look like a code (drawing.go). In a bitmap,
// finder.go locates the corners and grid.go reads the modules.
package qr

import (
	"cmp"
	"maps"
	"slices"

	"github.com/pdfcpu/pdfcpu/pkg/pdfcpu/types"

	"pdfverdict/features/reader"
)

// Code is a decoded QR code.
type Code struct {
	Text   string
	Object int // the image or content stream that holds it
}

// The work for one document is counted in pixels, or what costs as much.
const (
	allowance    = 8 << 20
	crossingCost = 8  // of an edge with a row of pixels
	decodeCost   = 32 // of a module
	inlineCost   = 2048
)

const (
	// No shorter stream holds a code, and a longer drawing is a map or a plan.
	shortestStream = 60
	longestDrawing = 32 << 10
	// fewWords is the encoded size of a page's content that has a line or two.
	fewWords = 1 << 10
	// maxVisits bounds the resources that are looked at.
	maxVisits = 256
	// A page with more annotations is a form, and their appearances are fields.
	maxAnnotations = 8
)

// search is the state of one Find.
type search struct {
	file    *reader.File
	budget  reader.Budget
	work    int // what is left of the allowance
	visits  int
	seen    map[int]bool
	sources []source
	painter painter
	// pictureOnly says that the document is one page with hardly any text.
	pictureOnly bool
}

// A source is an image, or the parts of one content stream.
type source struct {
	streams   []*reader.Stream
	resources types.Dict
	image     bool
	size      int // packed
}

// Find returns the codes on the pages. Its work is bounded, and the shortest
// streams go first, as a code compresses far better than a photograph.
func Find(f *reader.File, pages []reader.Page, budget reader.Budget) (codes []Code) {
	s := search{file: f, budget: budget, work: allowance, seen: map[int]bool{}}
	for _, page := range pages {
		s.addPage(page)
	}
	slices.SortFunc(s.sources, func(a, b source) int {
		return cmp.Or(a.size-b.size, a.streams[0].Number-b.streams[0].Number)
	})
	for _, from := range s.sources {
		for _, text := range s.searchSource(from) {
			codes = append(codes, Code{text, from.streams[0].Number})
		}
	}
	return codes
}

// afford takes work from the allowance. The first refusal ends the search.
func (s *search) afford(work int) bool {
	if work > s.work {
		s.work = 0
		return false
	}
	s.work -= work
	return true
}

func (s *search) searchSource(from source) []string {
	if from.image {
		return s.searchImage(from.streams[0], from.resources)
	}
	var parts [][]byte
	size := 0
	for _, part := range from.streams {
		if !s.afford(part.Size()) {
			break
		}
		// Viewers draw what they can of a damaged stream.
		data, _, _ := s.file.Decode(part)
		data = data[:min(len(data), s.work)]
		s.work -= len(data)
		parts, size = append(parts, data), size+len(data)+len("\n")
	}
	if len(parts) == 1 {
		return s.searchDrawing(parts[0], from.resources)
	}
	content := s.file.Room(size)
	for _, part := range parts {
		content = append(append(content, part...), '\n')
	}
	return s.searchDrawing(content, from.resources)
}

func (s *search) addPage(page reader.Page) {
	f := s.file
	parts := f.Array(page.Dict["Contents"])
	if parts == nil {
		parts = types.Array{page.Dict["Contents"]}
	}
	content := source{resources: page.Resources}
	for _, part := range parts {
		if stream := f.Stream(part); stream != nil {
			content.streams = append(content.streams, stream)
			content.size += packedSize(stream.Dict, stream.Size())
		}
	}
	s.pictureOnly = f.PageCount() == 1 && content.size <= fewWords
	s.addDrawing(content)
	s.addResources(page.Resources)
	if annotations := f.Array(page.Dict["Annots"]); len(annotations) <= maxAnnotations {
		for _, annotation := range annotations {
			s.addObject(f.Dict(f.Dict(annotation)["AP"])["N"], page.Resources)
		}
	}
}

// addResources takes whatever a page may draw, which is cheaper than finding
// out what it does draw. Forms can be read apart from the page, because a code
// is the same code wherever it is placed.
func (s *search) addResources(resources types.Dict) {
	for _, kind := range [...]string{"XObject", "Pattern"} {
		objects := s.file.Dict(resources[kind])
		visits := min(len(objects), maxVisits-s.visits)
		if visits == 0 {
			continue
		}
		s.visits += visits
		for _, name := range slices.Sorted(maps.Keys(objects))[:visits] {
			s.addObject(objects[name], resources)
		}
	}
}

func (s *search) addObject(o types.Object, resources types.Dict) {
	stream := s.file.Stream(o)
	if stream == nil || s.seen[stream.Number] {
		return
	}
	s.seen[stream.Number] = true
	from := source{streams: []*reader.Stream{stream}, resources: resources, size: packedSize(stream.Dict, stream.Size())}
	if s.file.Name(stream.Dict["Subtype"]) == "Image" {
		from.image = true
		s.sources = append(s.sources, from)
		return
	}
	if own := s.file.Dict(stream.Dict["Resources"]); own != nil {
		from.resources = own
		s.addResources(own)
	}
	s.addDrawing(from)
}

func (s *search) addDrawing(drawing source) {
	longEnough := func(part *reader.Stream) bool { return part.Size() >= shortestStream }
	if drawing.size <= longestDrawing && slices.ContainsFunc(drawing.streams, longEnough) {
		s.sources = append(s.sources, drawing)
	}
}

// packedSize puts streams with and without a filter on one scale.
func packedSize(d types.Dict, size int) int {
	const usualRatio = 8
	if d["Filter"] == nil {
		return size / usualRatio
	}
	return size
}

// integer returns a number from 0 to most, or else 0.
func (s *search) integer(o types.Object, most int) int {
	if n, _ := s.file.Number(o); 0 <= n && n <= float64(most) {
		return int(n)
	}
	return 0
}
