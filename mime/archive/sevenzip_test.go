package archive

import (
	"bytes"
	"io"
	"testing"

	"pdfverdict/mime/mimetest"
)

func TestDeltaFilterIsUndoneAtEveryDistance(t *testing.T) {
	want := bytes.Repeat([]byte("An invoice, and its copy. "), 400)
	for distance := 1; distance <= 256; distance++ {
		var got []byte
		for m, err := range new(Opener).SevenZip(mimetest.DeltaSevenZip(distance, mimetest.File{Name: "a.pdf", Data: want})) {
			if err != nil {
				t.Fatal(err)
			}
			r, err := m.Open()
			if err != nil {
				t.Fatal(err)
			}
			if got, err = io.ReadAll(r); err != nil {
				t.Fatalf("distance %d: %v", distance, err)
			}
		}
		if !bytes.Equal(got, want) {
			t.Fatalf("distance %d: other content came out", distance)
		}
	}
}
