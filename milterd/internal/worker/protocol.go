package worker

import (
	"bufio"
	"encoding/gob"
	"errors"
	"image"
	"io"
	"math"
	"slices"

	"pdfverdict/features"
	"pdfverdict/milterd/internal/scan"
)

// The parent sends Settings and the child answers with a greeting. From then
// on each request is answered with a reply. A reply that holds a picture is a
// question: the parent sends an ocrAnswer, and the child goes on to its next reply.
//
// All of it is in gob, but for a picture's pixels, which follow their reply as
// they are. gob would keep another copy of them on each side while tesseract runs.

type greeting struct {
	Lacking []string // protections that the kernel does not offer
}

type request struct {
	Input scan.Input // without its Data, which is in shared memory
	Size  int
}

type reply struct {
	Result  scan.Result
	Picture *image.Gray // without its Pix
	Pixels  int         // the bytes that follow
}

// ocrAnswer is what OCR made of a picture.
type ocrAnswer struct {
	Text, Failure string
}

// maxFrame bounds what a subverted child can make the parent read.
const maxFrame = 64 << 20

var errFrameTooLong = errors.New("the report is too long")

// codec is one end of the conversation.
type codec struct {
	incoming *io.LimitedReader
	in       *bufio.Reader // of incoming
	out      io.Writer
	decoder  *gob.Decoder
	encoder  *gob.Encoder
}

func newCodec(in io.Reader, out io.Writer) *codec {
	incoming := &io.LimitedReader{R: in}
	buffered := bufio.NewReader(incoming) // given this, gob reads no further than its own values
	return &codec{incoming, buffered, out, gob.NewDecoder(buffered), gob.NewEncoder(out)}
}

func (c *codec) send(value any) error {
	return c.encoder.Encode(value)
}

func (c *codec) receive(into any) error {
	c.incoming.N = maxFrame
	err := c.decoder.Decode(into)
	if err != nil && c.incoming.N == 0 {
		return errFrameTooLong
	}
	return err
}

func (c *codec) sendPicture(picture *image.Gray) error {
	shape := &image.Gray{Stride: picture.Stride, Rect: picture.Rect}
	if err := c.send(reply{Picture: shape, Pixels: len(picture.Pix)}); err != nil {
		return err
	}
	_, err := c.out.Write(picture.Pix)
	return err
}

// receivePixels completes the picture of a reply.
func (c *codec) receivePixels(r *reply) error {
	if r.Pixels < 0 || int64(r.Pixels) > c.incoming.N {
		return errFrameTooLong
	}
	r.Picture.Pix = make([]byte, r.Pixels)
	_, err := io.ReadFull(c.in, r.Picture.Pix)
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
