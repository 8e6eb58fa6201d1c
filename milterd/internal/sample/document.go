package sample

import (
	"fmt"
	"strings"
)

// document is just enough of a PDF writer for the samples.
type document struct {
	objects     []string
	annotations []string // of the first page
	catalog     string   // more entries for it
	blankPages  int
}

func reference(number int) string { return fmt.Sprintf("%d 0 R", number) }

// add returns a reference to the new object.
func (d *document) add(object string) string {
	d.objects = append(d.objects, object)
	return reference(len(d.objects))
}

func (d *document) annotate(object string) { d.annotations = append(d.annotations, d.add(object)) }

// write returns the file, with the content on its first page.
func (d *document) write(content string) []byte {
	font := d.add("<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica >>")
	tree := reference(len(d.objects) + 2*(1+d.blankPages) + 1)
	page := func(content, entries string) string {
		stream := d.add(fmt.Sprintf("<< /Length %d >>\nstream\n%s\nendstream", len(content), content))
		return d.add(fmt.Sprintf("<< /Type /Page /Parent %s /Contents %s /Resources << /Font << /F1 %s >> >> %s >>", tree, stream, font, entries))
	}
	pages := []string{page(content, "/Annots ["+strings.Join(d.annotations, " ")+"]")}
	for range d.blankPages {
		pages = append(pages, page("", ""))
	}
	d.add(fmt.Sprintf("<< /Type /Pages /MediaBox [0 0 612 792] /Count %d /Kids [%s] >>", len(pages), strings.Join(pages, " ")))
	return d.file(d.add(fmt.Sprintf("<< /Type /Catalog /Pages %s %s >>", tree, d.catalog)))
}

func (d *document) file(root string) []byte {
	file := []byte("%PDF-1.7\n%\xe2\xe3\xcf\xd3\n")
	table := fmt.Sprintf("xref\n0 %d\n0000000000 65535 f \n", len(d.objects)+1)
	for i, object := range d.objects {
		table += fmt.Sprintf("%010d 00000 n \n", len(file))
		file = fmt.Appendf(file, "%d 0 obj\n%s\nendobj\n", i+1, object)
	}
	return fmt.Appendf(file, "%strailer\n<< /Size %d /Root %s >>\nstartxref\n%d\n%%%%EOF\n", table, len(d.objects)+1, root, len(file))
}
