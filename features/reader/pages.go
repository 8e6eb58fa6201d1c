package reader

import (
	"iter"
	"slices"

	"github.com/pdfcpu/pdfcpu/pkg/pdfcpu/types"
)

// Page is a page with what it inherits from the page tree.
type Page struct {
	Dict              types.Dict
	MediaBox, CropBox types.Array
	Rotate            int // clockwise, in degrees

	resources *inherited
}

// inherited lists the values of a key from a page up to the root of the tree.
type inherited struct {
	value  types.Object
	parent *inherited
}

// Resources returns those of a page. Most pages are only counted, so they are not parsed before.
func (f *File) Resources(page Page) types.Dict {
	for r := page.resources; r != nil; r = r.parent {
		if dict := f.Dict(r.value); dict != nil {
			return dict
		}
	}
	return nil
}

// Catalog returns the newest catalog, or nil.
func (f *File) Catalog() types.Dict {
	for _, trailer := range slices.Backward(f.trailers) {
		if catalog := f.Dict(f.dictOf(trailer)["Root"]); catalog["Pages"] != nil {
			return catalog
		}
	}
	for _, e := range slices.Backward(f.entries) {
		if e.marks&markCatalog != 0 && f.dictOf(e)["Pages"] != nil {
			return f.dictOf(e)
		}
	}
	return nil
}

func (f *File) dictOf(e *entry) types.Dict {
	if readings := f.readings(e); len(readings) > 0 {
		return f.Dict(readings[0])
	}
	return nil
}

// PageCount returns the number of pages. It believes the page tree's count only
// as far as there are objects for that many.
func (f *File) PageCount() int {
	if f.pageCount == 0 {
		f.pageCount = f.countPages()
	}
	return f.pageCount
}

func (f *File) countPages() int {
	root := f.Dict(f.Catalog()["Pages"])
	count := f.integer(root["Count"], 0)
	if count > 0 && count <= len(f.Array(root["Kids"])) {
		return count
	}
	// A count above the number of kids is true of a deep tree, or a lie. A few pages tell.
	const enough = 8
	seen := 0
	for range f.Pages() {
		if seen++; seen == enough {
			return min(max(count, seen), len(f.entries))
		}
	}
	return seen
}

// Pages yields the pages in order, parsing them as it goes.
func (f *File) Pages() iter.Seq[Page] {
	return func(yield func(Page) bool) {
		f.walkPages(f.Catalog()["Pages"], Page{}, map[types.IndirectRef]bool{}, 0, yield)
	}
}

func (f *File) walkPages(node types.Object, page Page, seen map[types.IndirectRef]bool, depth int, yield func(Page) bool) bool {
	if ref, indirect := node.(types.IndirectRef); indirect {
		if seen[ref] {
			return true
		}
		seen[ref] = true
	}
	if page.Dict = f.Dict(node); page.Dict == nil || depth > f.options.MaxNesting || !f.Afford(lookUpSteps) {
		return f.steps >= 0
	}
	if resources := page.Dict["Resources"]; resources != nil {
		page.resources = &inherited{resources, page.resources}
	}
	if box := f.Array(page.Dict["MediaBox"]); box != nil {
		page.MediaBox = box
	}
	if box := f.Array(page.Dict["CropBox"]); box != nil {
		page.CropBox = box
	}
	page.Rotate = f.integer(page.Dict["Rotate"], page.Rotate)
	if page.Dict["Kids"] == nil {
		return yield(page)
	}
	for _, kid := range f.Array(page.Dict["Kids"]) {
		if !f.walkPages(kid, page, seen, depth+1, yield) {
			return false
		}
	}
	return true
}
