package page

import (
	"errors"
	"strings"
	"testing"

	"pdfverdict/features/pdftest"
	"pdfverdict/features/raw"
	"pdfverdict/features/reader"
)

type budget int64

func (b *budget) Remaining() int64 { return int64(*b) }

func (b *budget) Spend(n int64) error {
	if *b -= budget(n); *b < 0 {
		return errors.New("the budget is spent")
	}
	return nil
}

func readBytes(data []byte, o Options) *Document {
	o.Budget = new(budget(1 << 28))
	return Read(reader.Open(data, raw.Pass(data), reader.Options{Budget: o.Budget, MaxObjects: 1 << 20, MaxNesting: 64}), o)
}

func readDocument(build func(*pdftest.Document)) *Document {
	d := pdftest.Empty()
	build(d)
	return readBytes(d.Bytes(), Options{})
}

// readPage reads a page even if it is blank.
func readPage(build func(*pdftest.Document, *pdftest.Page)) *Page {
	doc := readDocument(func(d *pdftest.Document) { build(d, d.AddPage()) })
	for source := range doc.file.Pages() {
		doc.work = allowance
		p := doc.newPage(source)
		p.read(EnoughWords)
		return p
	}
	return &Page{}
}

func readContent(content string) *Page {
	return readPage(func(_ *pdftest.Document, p *pdftest.Page) { p.Draw(content) })
}

func joined(lines []Line) string {
	var texts []string
	for _, line := range lines {
		texts = append(texts, line.Text)
	}
	return strings.Join(texts, "|")
}

func expectText(t *testing.T, name string, p *Page, visible, hidden string) {
	t.Helper()
	if joined(p.Lines) != visible || joined(p.Hidden()) != hidden || p.Unread != "" {
		t.Errorf("%s: shows %q and hides %q, want %q and %q; unread: %q", name, joined(p.Lines), joined(p.Hidden()), visible, hidden, p.Unread)
	}
}

// filler shows so many words in small print.
func filler(words int) string {
	return "BT /F1 6 Tf 8 TL 20 600 Td " + strings.Repeat("(and so on and so on and so it goes) ' ", words/10) + "ET "
}
