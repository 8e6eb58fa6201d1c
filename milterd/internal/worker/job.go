package worker

import (
	"context"
	"errors"
	"fmt"
	"image"
	"time"

	"pdfverdict/milterd/internal/ocr"
	"pdfverdict/milterd/internal/scan"
)

// job is one input on its way through the pool, which may take several children.
type job struct {
	input    scan.Input
	scanTime time.Duration
	claim    claim
	pictures ocr.Reader
}

// readPicture answers a child's question. What the picture causes goes back to
// the child, and an error ends the scan.
func (j *job) readPicture(ctx context.Context, picture *image.Gray) (ocrAnswer, error) {
	if j.pictures.Settings.Program == "" {
		return ocrAnswer{}, errors.New("it asked for OCR, which is off")
	}
	if !j.claim.trySlowLane() {
		return ocrAnswer{}, errNeedsSlowLane
	}
	text, err := j.pictures.Read(ctx, picture)
	if _, ofPicture := errors.AsType[*ocr.PictureError](err); ofPicture {
		return ocrAnswer{Failure: err.Error()}, nil
	}
	if err != nil {
		return ocrAnswer{}, fmt.Errorf("%w: %w", errOCR, err)
	}
	return ocrAnswer{Text: text}, nil
}
