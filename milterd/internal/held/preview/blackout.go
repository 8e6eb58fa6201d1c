package preview

import (
	"errors"
	"image"
	imagedraw "image/draw"
	"strings"

	"github.com/klippa-app/go-pdfium/requests"
	"github.com/klippa-app/go-pdfium/responses"
)

// blackOutPasswords paints over each password that the page prints as text.
func (v viewer) blackOutPasswords(page requests.Page, picture *image.RGBA) error {
	found, err := v.GetPageTextStructured(&requests.GetPageTextStructured{Page: page, Mode: requests.GetPageTextStructuredModeChars})
	if err != nil {
		return err
	}
	var text strings.Builder
	var places []responses.CharPosition // of each byte of the text
	for _, char := range found.Chars {
		text.WriteString(char.Text)
		for range len(char.Text) {
			places = append(places, char.PointPosition)
		}
	}
	for _, password := range v.passwords {
		for start := 0; password != "" && strings.Contains(text.String()[start:], password); start += len(password) {
			start += strings.Index(text.String()[start:], password)
			if err := v.blackOut(page, picture, places[start:start+len(password)]); err != nil {
				return err
			}
		}
	}
	return nil
}

// blackOut paints one bar, since a box for each letter would show its shape.
func (v viewer) blackOut(page requests.Page, picture *image.RGBA, places []responses.CharPosition) error {
	pixel := func(x, y float64) (*responses.FPDF_PageToDevice, error) {
		return v.FPDF_PageToDevice(&requests.FPDF_PageToDevice{Page: page, SizeX: picture.Rect.Dx(), SizeY: picture.Rect.Dy(), PageX: x, PageY: y})
	}
	var bar image.Rectangle
	for _, place := range places {
		from, fromErr := pixel(place.Left, place.Top)
		to, toErr := pixel(place.Right, place.Bottom)
		if err := errors.Join(fromErr, toErr); err != nil {
			return err
		}
		bar = bar.Union(image.Rect(from.DeviceX, from.DeviceY, to.DeviceX, to.DeviceY).Inset(-2))
	}
	imagedraw.Draw(picture, bar, image.Black, image.Point{}, imagedraw.Src)
	return nil
}
