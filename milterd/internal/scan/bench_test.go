package scan

import (
	"archive/zip"
	"bytes"
	"math/rand/v2"
	"slices"
	"testing"

	"pdfverdict/features/pdftest"
	mt "pdfverdict/mime/mimetest"
)

func pdfOfSize(size int) mt.File {
	image := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{}).Read(image)
	doc := pdftest.New()
	doc.AddStream("/Subtype/Image/Filter/DCTDecode", image)
	return mt.PDF("a.pdf", doc.Bytes())
}

// gzipBomb returns a PDF followed by that many MiB of zeros.
func gzipBomb(mebibytes int) []byte {
	return append(mt.Gzip(pdftest.Ordinary()), bytes.Repeat(mt.Gzip(make([]byte, 1<<20)), mebibytes)...)
}

func nest(depth int, data []byte, wrap func([]byte) []byte) []byte {
	for range depth {
		data = wrap(data)
	}
	return data
}

func benchmark(b *testing.B, in Input, wantLoss bool) {
	s := New(defaults)
	b.SetBytes(int64(len(in.Data)))
	b.ReportAllocs()
	for b.Loop() {
		if lost := losses(s.Scan(in)); lost != "" != wantLoss {
			b.Fatalf("lost %q", lost)
		}
	}
}

func BenchmarkScan(b *testing.B) {
	for name, size := range map[string]int{"100KB": 73e3, "5MB": 3.65e6, "50MB": 36.5e6, "150MB": 110e6} {
		b.Run(name, func(b *testing.B) { benchmark(b, mail("", pdfOfSize(size)), false) })
	}
}

func BenchmarkBomb(b *testing.B) {
	for name, build := range map[string]func() []byte{
		"gzip":       func() []byte { return gzipBomb(4000) },
		"two-large":  func() []byte { return mt.Tar(named("a.gz", gzipBomb(250)), named("b.gz", gzipBomb(250))) },
		"many-small": func() []byte { return mt.Tar(slices.Repeat([]mt.File{named("a.gz", gzipBomb(5))}, 500)...) },
		"tar": func() []byte {
			return bytes.Repeat(mt.Gzip(mt.Tar(named("zeros", make([]byte, 8<<20)))[:512+8<<20]), 1000)
		},
		"7z": func() []byte {
			return mt.Tar(slices.Repeat([]mt.File{named("a.7z", mt.SevenZip(named("a.pdf", make([]byte, 20<<20))))}, 100)...)
		},
		"zips-of-zips": func() []byte {
			return nest(6, []byte("x"), func(inner []byte) []byte {
				return mt.RawZip(slices.Repeat([]mt.File{named("a.zip", inner)}, 16), func(_ *zip.FileHeader, d []byte) []byte { return d })
			})
		},
		"deep-parts": func() []byte { return nest(2000, nil, func(p []byte) []byte { return mt.Multipart("mixed", p) }) },
	} {
		b.Run(name, func(b *testing.B) { benchmark(b, mail("", named("file", build())), true) })
	}
}
