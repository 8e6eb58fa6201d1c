package transfer

import (
	"bytes"
	"iter"
)

// RTFMagic starts a document in the Rich Text Format.
const RTFMagic = `{\rt`

// RTFObjects yields the hexadecimal text of each object that an RTF document embeds.
func RTFObjects(text []byte) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		if !bytes.HasPrefix(text, []byte(RTFMagic)) {
			return
		}
		for {
			_, rest, found := bytes.Cut(text, []byte(`\objdata`))
			var object []byte
			if object, text, _ = bytes.Cut(rest, []byte("}")); !found || !yield(object) {
				return
			}
		}
	}
}
