// Package greyjpeg decodes only the brightness of a JPEG (ITU-T T.81). Start at [Decode].
//
// The search for QR codes needs no colour, and image/jpeg cannot leave it out. On
// the logos, photographs and scans in ordinary PDFs this package takes under a
// third of its time. It knows only the usual kinds of file and forgives no damage:
// the rest is left to image/jpeg, to whose pixels the tests hold it.
package greyjpeg

import (
	"bytes"
	"encoding/binary"
	"image"
	"image/color"
	"image/jpeg"
)

// The markers, each of which follows a byte 0xff.
const (
	baselineFrame, extendedFrame, progressiveFrame = 0xc0, 0xc1, 0xc2
	huffmanTables, quantisationTables              = 0xc4, 0xdb
	firstRestart, lastRestart, restartInterval     = 0xd0, 0xd7, 0xdd
	startOfScan, endOfImage                        = 0xda, 0xd9
	firstApplication, lastApplication, comment     = 0xe0, 0xef, 0xfe
)

// tables is how many a file can have of each kind.
const tables = 4

// A component has so many blocks in each unit of the picture. The first is the brightness.
type component struct {
	id           byte
	across, down int
}

type decoder struct {
	rest   []byte // of the file
	buffer func(size int) []byte

	codes    [2][tables]huffman // for the first coefficient of a block, and for the others
	steps    [tables][]byte     // of quantisation, in zigzag order
	interval int                // units between restarts, or 0

	components []component
	greySteps  byte // which of the steps the brightness has
	grey       *image.Gray
	// A progressive file refines its blocks in scan after scan. Others are painted as they are read.
	blocks  []block
	scanned bool
	bits    bitReader
}

// Decode returns the brightness of a JPEG in grey or YCbCr, or nil if the file is
// of another kind or damaged. The caller must have bounded its size. The memory
// comes from buffer, and need not be clear.
func Decode(data []byte, buffer func(size int) []byte) *image.Gray {
	header, err := jpeg.DecodeConfig(bytes.NewReader(data))
	size := image.Rect(0, 0, header.Width, header.Height)
	if err != nil || size.Empty() || header.ColorModel != color.GrayModel && header.ColorModel != color.YCbCrModel {
		return nil
	}
	d := decoder{rest: data[2:], buffer: buffer, grey: &image.Gray{Rect: size}}
	for !bytes.HasPrefix(d.rest, []byte{0xff, endOfImage}) {
		if !d.readSegment() {
			return nil
		}
	}
	if !d.scanned {
		return nil
	}
	if d.blocks != nil {
		d.paintBlocks()
	}
	return d.grey
}

func (d *decoder) readSegment() bool {
	if bytes.HasPrefix(d.rest, []byte{0xff, 0xff}) { // padding
		d.rest = d.rest[1:]
		return true
	}
	if len(d.rest) < 4 || d.rest[0] != 0xff {
		return false
	}
	marker, end := d.rest[1], 2+int(binary.BigEndian.Uint16(d.rest[2:]))
	if end < 4 || end > len(d.rest) {
		return false
	}
	body := d.rest[4:end]
	d.rest = d.rest[end:]
	switch marker {
	case baselineFrame, extendedFrame, progressiveFrame:
		return d.readFrame(body, marker == progressiveFrame)
	case huffmanTables:
		return d.readHuffmanTables(body)
	case quantisationTables:
		return d.readSteps(body)
	case restartInterval:
		if len(body) == 2 {
			d.interval = int(binary.BigEndian.Uint16(body))
		}
		return len(body) == 2
	case startOfScan:
		return d.readScan(body)
	}
	return marker == comment || firstApplication <= marker && marker <= lastApplication
}

// readFrame relies on jpeg.DecodeConfig, which has checked the first frame header.
func (d *decoder) readFrame(body []byte, progressive bool) bool {
	if d.components != nil {
		return false
	}
	for entry := body[6:]; len(entry) > 0; entry = entry[3:] {
		d.components = append(d.components, component{entry[0], int(entry[1] >> 4), int(entry[1] & 0xf)})
	}
	if len(d.components) == 1 { // its unit is one block, whatever the header says
		d.components[0].across, d.components[0].down = 1, 1
	}
	first := d.components[0]
	units := d.units(first)
	d.greySteps, d.grey.Stride = body[8], units.X*first.across*side
	pixels := d.grey.Stride * units.Y * first.down * side
	d.grey.Pix = d.buffer(pixels)[:pixels]
	d.bits.data = d.buffer(len(d.rest) + overrun)[:len(d.rest)+overrun]
	if progressive {
		d.blocks = make([]block, pixels/blockSize)
	}
	return true
}

// units returns how many units cover the picture, if each has the blocks of c.
func (d *decoder) units(c component) image.Point {
	last := d.grey.Rect.Max.Sub(image.Pt(1, 1))
	return image.Pt(last.X/(c.across*side)+1, last.Y/(c.down*side)+1)
}

func (d *decoder) readSteps(body []byte) bool {
	for ; len(body) > blockSize && body[0] < tables; body = body[1+blockSize:] {
		d.steps[body[0]] = body[1:][:blockSize]
	}
	return len(body) == 0
}

func (d *decoder) readHuffmanTables(body []byte) bool {
	ok := true
	for ok && len(body) > 0 {
		class, index := int(body[0]>>4), int(body[0]&0xf)
		if class >= len(d.codes) || index >= tables {
			return false
		}
		body, ok = d.codes[class][index].read(body[1:])
	}
	return ok
}

func (d *decoder) paintBlocks() {
	p, across := newPainter(d.grey, d.steps[d.greySteps]), d.grey.Stride/side
	for i := range d.blocks {
		p.paint(&d.blocks[i], i%across, i/across)
	}
}
