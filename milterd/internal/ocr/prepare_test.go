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
		for i, grey := range flatten(picture).Pix {
			if grey != want.Pix[i] {
				t.Fatalf("%s: pixel %d,%d is %d, want %d", name, i%width, i/width, grey, want.Pix[i])
			}
		}
	}
}

func TestOnlyCoarsePicturesAreEnlarged(t *testing.T) {
	for size, scale := range map[image.Point]int{{816, 1056}: 2, {1, 1}: 2, {1275, 1650}: 1, {maxSide, 2}: 1} {
		picture := image.NewGray(image.Rectangle{Max: size})
		paint(picture, picture.Rect, 255)
		picture.Pix[size.X-1] = 0
		got := Prepare(picture)
		if got.Rect.Size() != size.Mul(scale) || CheckSize(got) != nil || got.GrayAt(scale*size.X-1, 0).Y > 0 {
			t.Errorf("%v became %v, or lost the dot in its top right corner", size, got.Rect)
		}
	}
}

func paint(picture *image.Gray, area image.Rectangle, grey uint8) {
	draw.Draw(picture, area, image.NewUniform(color.Gray{Y: grey}), image.Point{}, draw.Src)
}
