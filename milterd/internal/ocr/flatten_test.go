package ocr

import (
	"image"
	"image/color"
	"image/draw"
	"testing"
)

func TestFlattenLeavesOnlyWhatIsDrawnOnABackground(t *testing.T) {
	const width, height = 800, 600
	button := image.Rect(100, 300, 220, 330)
	strokes := []image.Rectangle{
		image.Rect(130, 308, 132, 322), // on the button
		image.Rect(400, 308, 402, 322), // beside it
		image.Rect(100, 50, 130, 150),  // the stem of a very large letter
	}
	for name, greys := range map[string]struct{ page, button uint8 }{"light page": {250, 70}, "dark page": {30, 200}} {
		picture, want := image.NewGray(image.Rect(0, 0, width, height)), image.NewGray(image.Rect(0, 0, width, height))
		paint(picture, picture.Rect, greys.page)
		paint(picture, button, greys.button)
		paint(want, want.Rect, 255)
		for _, stroke := range strokes {
			if stroke.In(button) {
				paint(picture, stroke, greys.page)
			} else {
				paint(picture, stroke, greys.button)
			}
			paint(want, stroke, 0)
		}
		for i, grey := range Flatten(picture).Pix {
			if grey != want.Pix[i] {
				t.Fatalf("%s: pixel %d,%d is %d, want %d", name, i%width, i/width, grey, want.Pix[i])
			}
		}
	}
}

func paint(picture *image.Gray, area image.Rectangle, grey uint8) {
	draw.Draw(picture, area, image.NewUniform(color.Gray{Y: grey}), image.Point{}, draw.Src)
}
