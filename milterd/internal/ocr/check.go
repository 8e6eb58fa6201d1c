package ocr

import (
	"context"
	"fmt"
	"image"
	"image/draw"
	"strings"
	"time"

	"golang.org/x/image/font"
	"golang.org/x/image/font/inconsolata"
	"golang.org/x/image/math/fixed"
)

const (
	sampleText = "Open the document"
	sampleTime = 10 * time.Second
)

// Check has tesseract read a sample in its sandbox. It returns the protections
// that the kernel could not give.
func (s *Settings) Check(ctx context.Context) (lacking []string, err error) {
	result, err := s.run(ctx, encode(sample()), sampleTime)
	if err != nil {
		return nil, err
	}
	for line := range strings.Lines(result.warnings) {
		if protection, found := strings.CutPrefix(line, lackingPrefix); found {
			lacking = append(lacking, oneLine(protection))
		}
		// Tesseract goes on with the languages that it has.
		if language, found := strings.CutPrefix(line, "Failed loading language "); found {
			return nil, fmt.Errorf("tesseract lacks the language %s", oneLine(language))
		}
	}
	if !strings.Contains(oneLine(result.text), sampleText) {
		return nil, fmt.Errorf("tesseract read %.100q in a picture that says %q", result.text, sampleText)
	}
	return lacking, nil
}

func sample() *image.Gray { return Picture(sampleText) }

// Picture returns a picture of lines of text, black on white.
func Picture(lines ...string) *image.Gray {
	const margin, lineHeight = 16, 24
	face, width := inconsolata.Regular8x16, 0
	for _, line := range lines {
		width = max(width, font.MeasureString(face, line).Ceil())
	}
	small := image.NewGray(image.Rect(0, 0, width+2*margin, len(lines)*lineHeight+2*margin))
	draw.Draw(small, small.Rect, image.White, image.Point{}, draw.Src)
	for i, line := range lines {
		pen := font.Drawer{Dst: small, Src: image.Black, Face: face, Dot: fixed.P(margin, margin+i*lineHeight+face.Ascent)}
		pen.DrawString(line)
	}
	return enlarge(small)
}
