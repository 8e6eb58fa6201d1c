package page

import (
	"bytes"
	"image"
	"math/rand/v2"
	"testing"
)

func TestStraightImagesAreSampledAsAskewOnes(t *testing.T) {
	noise := image.NewGray(image.Rect(0, 0, 90, 60))
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise.Pix) // it cannot fail
	area := image.Rect(3, 5, 200, 210)
	for name, ctm := range map[string]matrix{
		"enlarged":    {Point{170, 0}, Point{0, -150}, Point{10, 180}},
		"shrunk":      {Point{40, 0}, Point{0, -30}, Point{10, 180}},
		"mirrored":    {Point{-170, 0}, Point{0, 150}, Point{190, 20}},
		"turned":      {Point{0, 170}, Point{150, 0}, Point{20, 20}},
		"turned back": {Point{0, -50}, Point{-30, 0}, Point{100, 100}},
		"cut off":     {Point{400, 0}, Point{0, -400}, Point{-50, 300}},
	} {
		m, c := &Image{Height: 60, ctm: ctm, decoded: &decodedImage{pixels: noise}}, &Canvas{scale: Point{1, 1}}
		straight, _ := c.samplerOf(m, area)
		askew, _ := c.samplerOf(m, area)
		if straight.across == nil {
			t.Errorf("%s: taken to be askew", name)
		}
		for y := area.Min.Y; y < area.Max.Y; y++ {
			got, from, to := straight.read(y)
			want, wantFrom, wantTo := askew.readAskew(y)
			if !bytes.Equal(got, want) || from != wantFrom || to != wantTo {
				t.Fatalf("%s: row %d is %v from %d to %d, want %v from %d to %d", name, y, got, from, to, want, wantFrom, wantTo)
			}
		}
	}
}
