package reader

import (
	"bytes"
	"encoding/binary"
	"errors"

	"github.com/pdfcpu/pdfcpu/pkg/pdfcpu/types"
)

// predictor undoes the differences that help a filter with rows of samples.
// pdfcpu's cannot be had apart from its Flate, which fails on a bad checksum.
type predictor struct {
	kind, colours, bits, columns int
}

const (
	tiffPredictor = 2
	pngPredictor  = 10 // and above
)

func (f *File) predictorOf(parameters types.Dict) predictor {
	get := func(key string, otherwise int) int { return f.integer(f.sole(parameters[key]), otherwise) }
	return predictor{get("Predictor", 1), get("Colors", 1), get("BitsPerComponent", 8), get("Columns", 1)}
}

// undo works in place.
func (p predictor) undo(data []byte) ([]byte, error) {
	if p.kind <= 1 {
		return data, nil
	}
	if min(p.colours, p.bits, p.columns) < 1 || p.colours > 32 || p.bits > 16 || p.columns > 1<<30 {
		return nil, errors.New("its predictor has impossible dimensions")
	}
	pixel, width := (p.colours*p.bits+7)/8, (p.colours*p.bits*p.columns+7)/8
	switch {
	case p.kind >= pngPredictor:
		return undoPNG(data, pixel, width), nil
	case p.kind == tiffPredictor && p.bits == 8:
		for at := 0; at < len(data); at += width {
			addLeft(data[at:min(at+width, len(data))], pixel)
		}
		return data, nil
	}
	return nil, errors.New("its predictor is of an unknown kind")
}

func undoPNG(data []byte, pixel, width int) []byte {
	plain, above := data[:0], make([]byte, min(width, len(data)))
	for len(data) > 1 {
		method, size := data[0], min(width, len(data)-1)
		plain = append(plain, data[1:1+size]...)
		row := plain[len(plain)-size:]
		undoRow(method, row, above[:size], pixel)
		data, above = data[1+size:], row
	}
	return plain
}

func undoRow(method byte, row, above []byte, pixel int) {
	const left, up, average, paeth = 1, 2, 3, 4
	edge := min(pixel, len(row)) // these have nothing on their left
	if (method == up || method == paeth) && bytes.Count(row, []byte{0}) == len(row) {
		copy(row, above) // most rows of artwork repeat the one above
		return
	}
	switch method {
	case left:
		addLeft(row, pixel)
	case up:
		addAbove(row, above)
	case average:
		for i := range edge {
			row[i] += above[i] / 2
		}
		for i := edge; i < len(row); i++ {
			row[i] += byte((int(row[i-pixel]) + int(above[i])) / 2)
		}
	case paeth:
		addAbove(row[:edge], above)
		for i := edge; i < len(row); i++ {
			if before, corner := row[i-pixel], above[i-pixel]; before == corner {
				row[i] += above[i]
			} else {
				row[i] += nearest(int(before), int(above[i]), int(corner))
			}
		}
	}
}

func addLeft(row []byte, pixel int) {
	for i := pixel; i < len(row); i++ {
		row[i] += row[i-pixel]
	}
}

// addAbove adds eight bytes at once, keeping each from carrying into the next.
func addAbove(row, above []byte) {
	const word, tops = 8, 0x8080808080808080
	for le := binary.LittleEndian; len(row) >= word && len(above) >= word; row, above = row[word:], above[word:] {
		a, b := le.Uint64(row), le.Uint64(above)
		le.PutUint64(row, (a&^tops+b&^tops)^(a^b)&tops)
	}
	for i := range row {
		row[i] += above[i]
	}
}

// nearest returns the neighbour closest to left + up - corner.
func nearest(left, up, corner int) byte {
	distance := func(to int) int { return max(left+up-corner-to, to-left-up+corner) }
	switch {
	case distance(left) <= min(distance(up), distance(corner)):
		return byte(left)
	case distance(up) <= distance(corner):
		return byte(up)
	}
	return byte(corner)
}
