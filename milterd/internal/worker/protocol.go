package worker

import (
	"encoding/gob"
	"errors"
	"io"
	"math"
	"slices"

	"pdfverdict/features"
	"pdfverdict/milterd/internal/scan"
)

// The parent sends Settings and the child answers with a greeting. From then
// on each request is answered with a scan.Result.

type greeting struct {
	Lacking []string // protections that the kernel does not offer
}

type request struct {
	Input scan.Input // without its Data, which is in the mailbox
	Size  int
}

// maxFrame bounds what a subverted child can make the parent read.
const maxFrame = 64 << 20

var errFrameTooLong = errors.New("the report is too long")

// wire is one end of the conversation.
type wire struct {
	incoming *io.LimitedReader
	decoder  *gob.Decoder
	encoder  *gob.Encoder
}

func newWire(in io.Reader, out io.Writer) *wire {
	incoming := &io.LimitedReader{R: in}
	return &wire{incoming, gob.NewDecoder(incoming), gob.NewEncoder(out)}
}

func (w *wire) send(value any) error {
	return w.encoder.Encode(value)
}

func (w *wire) receive(into any) error {
	w.incoming.N = maxFrame
	err := w.decoder.Decode(into)
	if err != nil && w.incoming.N == 0 {
		return errFrameTooLong
	}
	return err
}

// checkResult refuses what the parent could not classify or mask safely.
func checkResult(result scan.Result) error {
	notFinite := func(value float64) bool { return math.IsNaN(value) || math.IsInf(value, 0) }
	for _, pdf := range result.PDFs {
		if n := len(pdf.Columns); n != 0 && n != len(features.Columns) || slices.ContainsFunc(pdf.Columns, notFinite) {
			return errors.New("the report has malformed columns")
		}
	}
	if slices.Contains(result.Passwords, "") {
		return errors.New("the report has an empty password")
	}
	return nil
}
