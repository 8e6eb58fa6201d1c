// Package ocr reads the words in pictures with the program tesseract. Start
// with Reader.
//
// Tesseract is written in C++, so it never sees a stranger's file. It gets only
// grey pixels that we decoded, and runs in a sandbox: our own binary starts as a
// launcher (launch.go), confines itself and then becomes tesseract.
package ocr

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"image"
	"image/png"
	"time"
)

// An A4 page at 400 dpi is within these bounds.
const (
	maxPixels = 16 << 20
	maxSide   = 16 << 10
)

// Settings hold for every message.
type Settings struct {
	Program   string        // the full path of tesseract; empty if there is no OCR
	Languages []string      // besides English
	Time      time.Duration // CPU time for a message
	Pictures  int           // different pictures in a message
}

// Outcome is what became of a picture.
type Outcome string

// Refused, Overran and Failed are caused by the picture. Trouble is our own.
const (
	Read    Outcome = "read"
	Refused Outcome = "refused" // too large, or past a limit of its message
	Overran Outcome = "overran"
	Failed  Outcome = "failed"
	Trouble Outcome = "trouble"
)

// Outcomes lists them all.
var Outcomes = []Outcome{Read, Refused, Overran, Failed, Trouble}

// PictureError says why a picture cannot be read, now or at a later try.
type PictureError struct {
	Outcome Outcome
	Reason  string
}

func (e *PictureError) Error() string { return e.Reason }

func blame(outcome Outcome, format string, args ...any) error {
	return &PictureError{outcome, fmt.Sprintf(format, args...)}
}

// Reader reads the pictures of one message, and keeps them within its limits.
type Reader struct {
	Settings *Settings
	// Observe, if set, hears of each picture that is not a repeat.
	Observe func(Outcome)

	spent time.Duration
	known map[[sha256.Size]byte]reading
}

type reading struct {
	text string
	err  error
}

// Read returns the words in a picture. Any error but a *PictureError is our own
// trouble, and says nothing about the picture.
func (r *Reader) Read(ctx context.Context, picture *image.Gray) (string, error) {
	if err := CheckSize(picture); err != nil {
		return "", r.observe(err)
	}
	file := encode(picture)
	sum := sha256.Sum256(file)
	if before, seen := r.known[sum]; seen {
		return before.text, before.err
	}
	switch {
	case len(r.known) >= r.Settings.Pictures:
		return "", r.observe(blame(Refused, "the message has more pictures to read than ocr.pictures (%d)", r.Settings.Pictures))
	case r.spent >= r.Settings.Time:
		return "", r.observe(blame(Refused, "%s", r.overrun()))
	}
	text, err := r.recognise(ctx, file)
	if r.known == nil {
		r.known = map[[sha256.Size]byte]reading{}
	}
	r.known[sum] = reading{text, err}
	return text, r.observe(err)
}

// recognise runs tesseract, and decides whose fault a failure is.
func (r *Reader) recognise(ctx context.Context, file []byte) (string, error) {
	output, err := r.Settings.run(ctx, file, r.Settings.Time-r.spent)
	r.spent += output.cpu
	switch {
	case errors.Is(err, errOverran):
		r.spent = r.Settings.Time
		return "", blame(Overran, "%s", r.overrun())
	case errors.Is(err, errFailed):
		// A broken installation fails in the same ways, but on our sample too.
		if _, broken := r.Settings.run(ctx, encode(sample()), sampleTime); broken != nil {
			return "", fmt.Errorf("OCR does not work: %w", broken)
		}
		return "", blame(Failed, "%v", err)
	}
	return output.text, err
}

func (r *Reader) overrun() string {
	return fmt.Sprintf("reading the pictures took more than ocr.time (%s)", r.Settings.Time)
}

func (r *Reader) observe(err error) error {
	outcome := Read
	if fault, ofPicture := errors.AsType[*PictureError](err); ofPicture {
		outcome = fault.Outcome
	} else if err != nil {
		outcome = Trouble
	}
	if r.Observe != nil {
		r.Observe(outcome)
	}
	return err
}

// CheckSize refuses a picture that is too large, or that lacks some of its pixels.
func CheckSize(picture *image.Gray) error {
	width, height := picture.Rect.Dx(), picture.Rect.Dy()
	switch {
	case width < 1 || height < 1 || width > maxSide || height > maxSide || width*height > maxPixels:
		return blame(Refused, "OCR cannot read a picture of %d by %d pixels", width, height)
	case picture.Stride < width || picture.Stride > len(picture.Pix) || len(picture.Pix) < (height-1)*picture.Stride+width:
		return blame(Refused, "a picture lacks some of its pixels")
	}
	return nil
}

// encode makes a PNG. Tesseract reads its input by the byte, which for
// uncompressed pixels is a quarter of all its work.
func encode(picture *image.Gray) []byte {
	var file bytes.Buffer
	_ = (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&file, picture) // fails only for a size that CheckSize refuses
	return file.Bytes()
}
