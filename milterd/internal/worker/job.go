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
	ticket   ticket
	pictures ocr.Reader
}

// readPicture answers a child's question. What the picture causes goes back to
// the child, and an error ends the scan.
func (j *job) readPicture(ctx context.Context, picture *image.Gray) (reading, error) {
	if j.pictures.Settings.Program == "" {
		return reading{}, errors.New("it asked for OCR, which is off")
	}
	if !j.ticket.trySlowLane() {
		return reading{}, errNeedsSlowLane
	}
	text, err := j.pictures.Read(ctx, picture)
	if _, ofPicture := errors.AsType[*ocr.PictureError](err); ofPicture {
		return reading{Failure: err.Error()}, nil
	}
	if err != nil {
		return reading{}, fmt.Errorf("%w: %w", errOCR, err)
	}
	return reading{Text: text}, nil
}
