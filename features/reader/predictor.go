package reader

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"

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

// settings are the parameters of the two filters that take any.
type settings struct {
	predictor
	earlyChange int
}

// settingsOf also reports a parameter that viewers take in different ways.
func (f *File) settingsOf(s step, of *entry) (_ settings, dispute error) {
	if s.name != "FlateDecode" && s.name != "Fl" && s.name != "LZWDecode" && s.name != "LZW" || s.parameters == nil {
		return settings{earlyChange: 1}, nil
	}
	get := func(key string, otherwise int) int {
		value := f.resolveUnique(s.parameters[key], of)
		if _, whole := value.(types.Integer); !whole && value != nil {
			dispute = fmt.Errorf("its /%s is not a whole number", key)
		}
		return f.integer(value, otherwise)
	}
	p := predictor{kind: get("Predictor", 1)}
	if p.kind > 1 {
		p.colours, p.bits, p.columns = get("Colors", 1), get("BitsPerComponent", 8), get("Columns", 1)
	}
	earlyChange := get("EarlyChange", 1)
	if earlyChange&^1 != 0 || p.kind > 1 && get("BPC", p.bits) != p.bits { // only pdf.js knows the short key
		dispute = errors.New("its parameters are not those of the standard")
	}
	return settings{p, earlyChange}, dispute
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
	case p.kind != tiffPredictor, p.bits != 8 && p.bits != 16 && p.bits*p.colours != 1:
		return nil, errors.New("its predictor is of an unknown kind")
	}
	for row := range slices.Chunk(data, width) {
		switch p.bits {
		case 1:
			addLeftBits(row)
		case 16:
			addLeftWords(row, pixel)
		default:
			addLeft(row, pixel)
		}
	}
	return data, nil
}

func addLeftBits(row []byte) {
	left := byte(0)
	for i, b := range row {
		b ^= left << 7
		for shift := 1; shift < 8; shift *= 2 {
			b ^= b >> shift
		}
		row[i], left = b, b&1
	}
}

func addLeftWords(row []byte, pixel int) {
	for be, i := binary.BigEndian, pixel; i+1 < len(row); i += 2 {
		be.PutUint16(row[i:], be.Uint16(row[i:])+be.Uint16(row[i-pixel:]))
	}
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
