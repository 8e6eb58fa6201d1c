package page

import (
	"errors"
	"fmt"
	"io"

	"pdfverdict/features/reader"
)

const (
	// sampleSize is how much encoded content is read at first. It shows whether
	// a page is dense, without the time and memory that a whole map takes.
	sampleSize = 1 << 20
	// A dense page, such as a map, draws a visible point for every workToPoint of
	// work. It also has leastDense bytes of encoded content, which padding that
	// repeats a few shapes does not reach, because it compresses so well.
	workToPoint, leastDense = 64, 128 << 10
)

// A contentMeter measures one reading of a page.
type contentMeter struct {
	sample  int  // the most bytes of content to decode
	encoded int  // those that were decoded
	points  int  // of visible shapes
	whole   bool // the reading goes beyond the sample
	cut     bool // it ended with the sample
}

func (m *contentMeter) isDense(work int) bool {
	return m.encoded >= leastDense && m.points*workToPoint >= work
}

// decode joins streams of content.
func (in *interpreter) decode(streams ...*reader.Stream) []byte {
	parts, size := make([][]byte, 0, 1), 0
	for _, stream := range streams {
		// One byte past the allowance is kept, so that the reading ends with the limit passed.
		data := in.decodePart(stream)
		data = data[:min(len(data), max(in.doc.work-size+1, 0))]
		if parts, size = append(parts, data), size+len(data); size > in.doc.work || in.cut {
			break
		}
	}
	if len(parts) == 1 {
		return parts[0]
	}
	joined := in.doc.file.Buffer(size + len(parts))
	for _, part := range parts {
		joined = append(append(joined, part...), '\n')
	}
	return joined
}

// decodePart returns what there is of a damaged stream, which is what viewers draw.
func (in *interpreter) decodePart(stream *reader.Stream) []byte {
	if !in.decoded[stream] {
		left := in.sample - in.encoded
		if !in.whole && stream.Size() > left {
			in.cut, in.encoded = true, in.sample
			return in.doc.file.DecodeStart(stream, left)
		}
		in.decoded[stream], in.encoded = true, in.encoded+stream.Size()
	}
	data, codec, err := in.doc.file.Decode(stream)
	if codec != "" || err != nil && !errors.Is(err, io.ErrUnexpectedEOF) {
		in.page.fail(fmt.Sprintf("the page content in stream %d cannot be decoded", stream.Number))
	}
	return data
}
