package ocr

import (
	"bytes"
	"encoding/binary"
	"image"
)

// maxCodestream is more than a photograph of a page takes without loss.
const maxCodestream = 32 << 20

// JPEG2000 returns a picture without bounds, whose Pix is a codestream for
// tesseract to decode. That way it travels as pixels do.
func JPEG2000(codestream []byte) *image.Gray { return &image.Gray{Pix: codestream} }

func isUndecoded(picture *image.Gray) bool {
	return picture.Rect == image.Rectangle{} && len(picture.Pix) > 0
}

func isCodestream(file []byte) bool { return bytes.HasPrefix(file, []byte("\xff\x4f\xff\x51")) }

// checkCodestream lets nothing else reach tesseract, which has many more decoders,
// and takes what none of them knows for a list of files and URLs to open.
func checkCodestream(file []byte) error {
	const widthAt, heightAt, shortestHeader = 8, 12, 45
	switch {
	case !isCodestream(file) || len(file) < shortestHeader:
		return blame(Refused, "the picture is damaged")
	case len(file) > maxCodestream:
		return blame(Refused, "OCR cannot read a picture of %d bytes", len(file))
	}
	// The sandbox's limits stop what is costly in other ways, such as its tiles or components.
	return checkSides(int(binary.BigEndian.Uint32(file[widthAt:])), int(binary.BigEndian.Uint32(file[heightAt:])))
}
