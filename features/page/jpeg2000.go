package page

import (
	"bytes"
	"encoding/binary"
	"fmt"
)

// JPEG2000 returns the codestreams of the page's plain JPEG 2000 images. Pixels
// leaves those out, since we have no decoder. An error is ErrCodec.
func (p *Page) JPEG2000() (codestreams [][]byte, err error) {
	const most = 4 // more are strips or tiles, which cut through words
	for _, m := range p.Images {
		if !m.isPlainJPEG2000() {
			continue
		}
		if len(codestreams) == most {
			return nil, fmt.Errorf("%w (JPEG 2000 in pieces)", ErrCodec)
		}
		file, _ := m.data()
		header, codestream := splitJP2(file)
		if bytes.Contains(header, []byte("pclr")) {
			return nil, fmt.Errorf("%w (JPEG 2000 with a palette)", ErrCodec)
		}
		codestreams = append(codestreams, codestream)
	}
	return codestreams, nil
}

// isPlainJPEG2000 reports whether the image looks by itself as it does on the page, though perhaps turned.
func (m *Image) isPlainJPEG2000() bool {
	if m.codec() != "JPXDecode" || m.stencil || m.Mask() != nil || m.doc.colourSpace(m.space).palette != nil {
		return false
	}
	x, y := m.ctm.x, m.ctm.y
	stretch := x.Length() / float64(m.Width) / (y.Length() / float64(m.Height))
	mirrored := x.Cross(y) > 0 // a page's y runs down, and an image's up
	return m.ctm.keepsBoxes() && !mirrored && 0.5 < stretch && stretch < 2
}

// splitJP2 takes off the boxes before the codestream, if there are any. Tesseract
// refuses some that Adobe writes, and is safer without the others.
func splitJP2(file []byte) (header, codestream []byte) {
	const boxHeader, longSize = 8, 1
	for at := 0; len(file)-at >= 2*boxHeader; {
		size, start := uint64(binary.BigEndian.Uint32(file[at:])), at+boxHeader
		if size == longSize {
			size, start = binary.BigEndian.Uint64(file[start:]), start+boxHeader
		}
		if string(file[at+4:at+boxHeader]) == "jp2c" {
			return file[:at], file[start:]
		}
		if size < boxHeader || size > uint64(len(file[at:])) {
			break
		}
		at += int(size) //nolint:gosec // it is within the file
	}
	return nil, file
}
