package mime_test

import (
	"bytes"
	"io"
	"testing"

	"pdfverdict/mime/archive"
	"pdfverdict/mime/container"
	mt "pdfverdict/mime/mimetest"
	"pdfverdict/mime/outlook"
	"pdfverdict/mime/smime"
)

// fuzzFormat checks that any input is listed within bounds, and that any
// content comes out of a well-formed container as it went in.
func fuzzFormat(f *testing.F, list func([]byte) container.Members, builders ...func(...mt.File) []byte) {
	for _, build := range builders {
		f.Add(build(named("a.pdf", []byte("content")), named("b", []byte("more"))))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		if got := contentsOf(list(data)); len(got) > len(data) {
			t.Errorf("%d members in %d bytes", len(got), len(data))
		}
		for i, build := range builders {
			if got := contentsOf(list(build(named("a", data)))); len(data) > 0 && (len(got) != 1 || !bytes.Equal(got[0], data)) {
				t.Errorf("builder %d: %d members, or other content", i, len(got))
			}
		}
	})
}

func contentsOf(members container.Members) (contents [][]byte) {
	for m, err := range members {
		if err != nil || m.Text {
			continue
		}
		if m.Open != nil {
			if r, err := m.Open(); err == nil {
				m.Data, _ = io.ReadAll(io.LimitReader(r, 4<<20))
			}
		}
		contents = append(contents, m.Data)
	}
	return contents
}

func opener() *archive.Opener {
	return &archive.Opener{Unlock: func(lock container.Lock) error {
		if !lock.Opens("4711") {
			return container.ErrLocked
		}
		return nil
	}}
}

func locked(name string) func(...mt.File) []byte {
	return func(files ...mt.File) []byte { return locks[name]("4711", files...) }
}

func FuzzZip(f *testing.F) {
	fuzzFormat(f, func(data []byte) container.Members { return opener().Zip(data) }, mt.StoredZip, locked("ZipCrypto"), locked("AES zip"))
}

func FuzzSevenZip(f *testing.F) {
	fuzzFormat(f, func(data []byte) container.Members { return opener().SevenZip(data) }, locked("7z"), locked("hidden 7z"))
}

func FuzzRAR(f *testing.F) {
	fuzzFormat(f, func(data []byte) container.Members { return opener().RAR(data) }, mt.RAR, mt.SolidRAR, locked("rar"))
}

func FuzzTNEF(f *testing.F) { fuzzFormat(f, outlook.TNEF, mt.TNEF, mt.MAPITNEF) }

func FuzzCompound(f *testing.F) {
	fuzzFormat(f, outlook.Compound, func(files ...mt.File) []byte { return mt.MSG("text", files...) })
}

func FuzzSigned(f *testing.F) {
	fuzzFormat(f, func(data []byte) container.Members { return smime.Members("a.p7m", data) },
		func(files ...mt.File) []byte { return mt.Signed(files[0].Data) })
}
