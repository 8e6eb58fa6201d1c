//go:build corpus

package greyjpeg

import (
	"bytes"
	"image"
	"image/jpeg"
	"os/exec"
	"testing"

	"pdfverdict/features/pdftest"
)

func TestFilesOfLibjpeg(t *testing.T) {
	picture, err := jpeg.Decode(bytes.NewReader(encoded(200, 120, 90, false)))
	if err != nil {
		t.Fatal(err)
	}
	d := pdftest.New()
	d.Page().Picture(picture.(*image.Gray), "72 72 400 300").Draw("1 0 0 rg").Text(72, 720, "Scan this code").QRSquares("https://a.example/")
	for _, options := range []string{"optimize=y", "progressive=y", "progressive=y,quality=100", "progressive=y,quality=30"} {
		cmd := exec.Command("pdftoppm", "-r", "75", "-jpeg", "-jpegopt", options, "-")
		cmd.Stdin = bytes.NewReader(d.Bytes())
		data, err := cmd.Output()
		if err != nil || !compare(t, options, data) {
			t.Errorf("%s was not decoded: %v", options, err)
		}
	}
}
