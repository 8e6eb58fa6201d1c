// Package inflate undoes deflate (RFC 1951) for data that is all in memory.
// Start with Decoder.Reset, then Decoder.Append.
//
// The libraries stream, so they fetch their input by the byte and pass their
// output through a window. Working on two slices is about twice as fast
// (BenchmarkPageContent). With klauspost/compress in its place, in paired runs of
// the worker and the model, a message with a PDF of text took 6 to 8% more CPU time
// and a manual of 6.5 MB took 20% more. The worker has no time to spare within
// half of what rspamd takes for a PDF, so this package stays until it has.
//
// The tests hold this package to the results of compress/flate.
package inflate

import (
	"encoding/binary"
	"errors"
	"io"
)

const (
	// Window is how far back in the output the data may refer.
	Window = 32 << 10
	// Margin is the spare capacity below which Append stops: a run of literals,
	// the longest match, and what a copy in whole words may write beyond it.
	Margin = 64 + 258 + 2*word
)

var (
	// ErrFull asks for another call of Append, with more capacity.
	ErrFull = errors.New("the output is full")
	// ErrCorrupt says that the data is not deflate from here on.
	ErrCorrupt = errors.New("the compressed data is corrupt")
)

// A Decoder inflates one stream after another.
type Decoder struct {
	bitReader
	state  state
	last   bool // the current block ends the stream
	stored int  // bytes that are left of a stored block

	codes   *codes // of the current block
	dynamic codes
}

type state int

const (
	betweenBlocks state = iota
	inStoredBlock
	inCodedBlock
)

// Reset starts a stream.
func (d *Decoder) Reset(data []byte) {
	d.bitReader, d.state, d.last = bitReader{data: data}, betweenBlocks, false
}

// Append inflates into the spare capacity of out, which must be empty or end
// with the last Window bytes of this stream's output. It returns what it could
// decode along with any error, which is io.ErrUnexpectedEOF for a stream that is cut short.
func (d *Decoder) Append(out []byte) (_ []byte, err error) {
	for err == nil {
		switch {
		case d.state == inStoredBlock:
			out, err = d.copyStored(out)
		case d.state == inCodedBlock:
			out, err = d.decodeSymbols(out)
		case d.last:
			return out, nil
		default:
			err = d.startBlock()
		}
	}
	if d.overran() {
		err = io.ErrUnexpectedEOF
	}
	return out, err
}

func (d *Decoder) startBlock() (err error) {
	const stored, fixed, dynamic = 0, 1, 2
	d.last = d.take(1) == 1
	switch d.take(2) {
	case stored:
		d.state, err = inStoredBlock, d.readStoredLength()
	case fixed:
		d.state, d.codes = inCodedBlock, fixedCodes()
	case dynamic:
		d.state, d.codes, err = inCodedBlock, &d.dynamic, d.dynamic.read(&d.bitReader)
	default:
		err = ErrCorrupt
	}
	if d.overran() {
		return io.ErrUnexpectedEOF
	}
	return err
}

func (d *Decoder) readStoredLength() error {
	if d.overran() {
		return io.ErrUnexpectedEOF
	}
	d.align()
	head := d.data[d.at:]
	if len(head) < 4 {
		return io.ErrUnexpectedEOF
	}
	length, check := binary.LittleEndian.Uint16(head), binary.LittleEndian.Uint16(head[2:])
	if length != ^check {
		return ErrCorrupt
	}
	d.at, d.stored = d.at+4, int(length)
	return nil
}

func (d *Decoder) copyStored(out []byte) ([]byte, error) {
	n := min(d.stored, len(d.data)-d.at, cap(out)-len(out))
	out = append(out, d.data[d.at:][:n]...)
	d.at, d.stored = d.at+n, d.stored-n
	switch {
	case d.stored == 0:
		d.state = betweenBlocks
		return out, nil
	case d.at == len(d.data):
		return out, io.ErrUnexpectedEOF
	}
	return out, ErrFull
}
