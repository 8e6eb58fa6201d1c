package mime_test

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"pdfverdict/mime"
	mt "pdfverdict/mime/mimetest"
)

func BenchmarkWalk(b *testing.B) {
	var sheets []mt.File
	for i := range 12 {
		sheets = append(sheets, named(fmt.Sprint("xl/sheet", i, ".xml"), []byte("<?xml version=\"1.0\"?>"+strings.Repeat("<c r=\"A1\"><v>17</v></c>", 2000))))
	}
	for _, c := range []struct {
		name string
		file mt.File
	}{
		{"pdf-100KB", mt.PDF("a.pdf", pdfWith(noise(100<<10)))},
		{"pdf-5MB", mt.PDF("a.pdf", pdfWith(noise(5<<20)))},
		{"pdf-50MB", mt.PDF("a.pdf", pdfWith(noise(50<<20)))},
		{"photo-5MB", named("a.jpg", append([]byte("\xff\xd8\xff"), noise(5<<20)...))},
		{"unknown-5MB", named("a.bin", noise(5<<20))},
		{"spreadsheet", named("a.xlsx", mt.Zip(sheets...))},
		{"zipped-pdf-100KB", named("a.zip", mt.Zip(named("a.pdf", pdfWith(noise(100<<10)))))},
	} {
		b.Run(c.name, func(b *testing.B) {
			message, w := mt.Message("s", "t", c.file), mime.NewWalker(testLimits)
			v := mime.Visitor{PDF: func(mime.PDF) {}, Problem: func(_ mime.Loss, text string) { b.Fatal(text) }}
			b.SetBytes(int64(len(message)))
			b.ReportAllocs()
			for b.Loop() {
				w.Message(message, &budget{testBudget}, v)
			}
		})
	}
}

func BenchmarkMayHoldPDF(b *testing.B) {
	message := newsletter()
	b.SetBytes(int64(len(message)))
	for b.Loop() {
		mime.MayHoldPDF(message)
	}
}

func BenchmarkMbox(b *testing.B) {
	box := bytes.Repeat(mt.Mbox(attach("a.pdf", noise(100<<10))), 100)
	b.SetBytes(int64(len(box)))
	for b.Loop() {
		for _, err := range mime.Mbox(bytes.NewReader(box), 1<<30) {
			if err != nil {
				b.Fatal(err)
			}
		}
	}
}
