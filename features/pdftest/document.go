// Package pdftest builds harmless PDFs for tests: scripts end in an alert,
// programs are bare headers and hosts are reserved names.
//
// Start with [New], add objects in PDF syntax, and call [Document.Bytes].
// [Attacks] and [LookAlikes] list ready-made files, [Disguises] the ways to
// write the same document so that a careless reader misses its content, and
// [Quirks] those on which viewers differ. [Mutated] damages a file at random, and
// [Inject] adds an attack to a real file.
package pdftest

import (
	"fmt"
	"strings"
)

// Ref is an object's number. It prints as a reference, such as "7 0 R".
type Ref int

func (r Ref) String() string { return fmt.Sprintf("%d 0 R", int(r)) }

// object is the body of an object, or a stream's dictionary and data.
type object struct {
	body   string
	data   []byte
	stream bool

	// These bend the syntax around a stream's data.
	length, afterKeyword string
	lengthElsewhere      bool
}

func (o object) hasFilter() bool {
	return strings.Contains(o.body, "/Filter") || strings.Contains(o.body, "/F /")
}

// Document is a PDF in the making. Its pages are 612 by 792 points.
type Document struct {
	first   Ref // the number of objects[0]
	objects []object
	catalog []string
	scripts []string // the pairs of the JavaScript name tree
	files   []string // the pairs of the EmbeddedFiles name tree
	pages   []*Page
	tail    string // after the end of the PDF
}

// Page is a page of a Document.
type Page struct {
	doc         *Document
	entries     []string
	annotations []string
	resources   []string
	content     string
}

// New returns a document with one page of text.
func New() *Document {
	d := &Document{first: 1}
	d.AddPage().Draw("BT /F1 12 Tf 72 720 Td (Invoice 1042: 3 hours of gardening, 120.00 EUR) Tj ET")
	return d
}

// Add adds an object, written in PDF syntax with fmt's verbs.
func (d *Document) Add(format string, args ...any) Ref {
	return d.add(object{body: fmt.Sprintf(format, args...)})
}

// AddStream adds a stream. Its entries go without brackets and without
// /Length. If they name a /Filter, data must be encoded already.
func (d *Document) AddStream(entries string, data []byte) Ref {
	return d.add(object{body: "<< " + entries + " >>", data: data, stream: true})
}

func (d *Document) add(o object) Ref {
	d.objects = append(d.objects, o)
	return d.Next() - 1
}

// Next returns the number that the next object will get.
func (d *Document) Next() Ref { return d.first + Ref(len(d.objects)) }

// Catalog adds entries to the document's catalog.
func (d *Document) Catalog(format string, args ...any) *Document {
	d.catalog = append(d.catalog, fmt.Sprintf(format, args...))
	return d
}

// OnOpen adds an action that runs when the document is opened.
func (d *Document) OnOpen(format string, args ...any) *Document {
	return d.Catalog("/OpenAction %v", d.Add(format, args...))
}

// Script adds a document-level script, which runs on open.
func (d *Document) Script(source string) *Document {
	action := d.Add("<< /S /JavaScript /JS %s >>", String(source))
	d.scripts = append(d.scripts, fmt.Sprintf("(script%04d) %v", len(d.scripts), action))
	return d
}

// Attach embeds a file.
func (d *Document) Attach(name string, data []byte) *Document {
	stream := d.AddStream("/Type /EmbeddedFile", data)
	spec := d.Add("<< /Type /Filespec /F %[1]s /UF %[1]s /EF << /F %v >> >>", String(name), stream)
	d.files = append(d.files, fmt.Sprintf("%s %v", String(name), spec))
	return d
}

// Append puts text after the end of the file, outside every object.
func (d *Document) Append(text string) *Document {
	d.tail += text
	return d
}

// AddPage adds an empty page.
func (d *Document) AddPage() *Page {
	d.pages = append(d.pages, &Page{doc: d})
	return d.pages[len(d.pages)-1]
}

// Page returns the first page.
func (d *Document) Page() *Page { return d.pages[0] }

// Set adds entries to the page's dictionary.
func (p *Page) Set(format string, args ...any) *Page {
	p.entries = append(p.entries, fmt.Sprintf(format, args...))
	return p
}

// Resource adds entries to the page's resources, where /Font holds /F1.
func (p *Page) Resource(format string, args ...any) *Page {
	p.resources = append(p.resources, fmt.Sprintf(format, args...))
	return p
}

// Draw appends operators to the page's content.
func (p *Page) Draw(operators string) *Page {
	p.content += operators + "\n"
	return p
}

// Annotate adds an annotation to the page.
func (p *Page) Annotate(format string, args ...any) Ref {
	ref := p.doc.Add(format, args...)
	p.annotations = append(p.annotations, ref.String())
	return ref
}

// OnClick adds a small link annotation with that action.
func (p *Page) OnClick(format string, args ...any) *Page {
	p.Annotate("<< /Type /Annot /Subtype /Link /Rect [72 690 200 704] /A %s >>", fmt.Sprintf(format, args...))
	return p
}

// String returns text as a PDF string literal.
func String(text string) string {
	return "(" + strings.NewReplacer(`\`, `\\`, "(", `\(`, ")", `\)`, "\r", `\r`).Replace(text) + ")"
}

// finished returns a copy with the pages and the catalog among its objects,
// and the catalog's number.
func (d *Document) finished() (*Document, Ref) {
	done := &Document{first: d.first, objects: append([]object(nil), d.objects...)}
	font := done.Add("<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica >>")
	tree := done.Next() + Ref(2*len(d.pages))
	var kids []string
	for _, p := range d.pages {
		content := done.AddStream("", []byte(p.content))
		page := done.Add("<< /Type /Page /Parent %v /Contents %v /Resources << /Font << /F1 %v >> %s >> %s %s >>",
			tree, content, font, strings.Join(p.resources, " "), entry("/Annots [%s]", p.annotations), strings.Join(p.entries, " "))
		kids = append(kids, page.String())
	}
	done.Add("<< /Type /Pages /MediaBox [0 0 612 792] /Count %d /Kids [%s] >>", len(kids), strings.Join(kids, " "))
	return done, done.Add("<< /Type /Catalog /Pages %v %s >>", tree, d.catalogEntries())
}

func (d *Document) catalogEntries() string {
	entries := strings.Join(d.catalog, " ")
	trees := entry("/JavaScript << /Names [%s] >>", d.scripts) + entry("/EmbeddedFiles << /Names [%s] >>", d.files)
	if trees != "" {
		entries += " /Names << " + trees + " >>"
	}
	return entries
}

// entry fills format with the items, or is empty without any.
func entry(format string, items []string) string {
	if len(items) == 0 {
		return ""
	}
	return fmt.Sprintf(format, strings.Join(items, " "))
}
