package archive

import (
	"bytes"
	"errors"
	"strconv"
	"strings"

	"pdfverdict/mime/container"
)

// ArMagic starts a static library or a Debian package.
const ArMagic = "!<arch>\n"

var errBadAr = errors.New("has a damaged header")

// Ar lists an ar archive.
func Ar(data []byte) container.Members {
	return func(yield func(container.Member, error) bool) {
		const headerSize = 60
		for rest := data[len(ArMagic):]; len(rest) > headerSize; {
			name := strings.TrimRight(string(rest[:16]), " /")
			size, err := strconv.ParseUint(string(bytes.TrimSpace(rest[48:58])), 10, 31)
			if err != nil {
				yield(container.Member{}, errBadAr)
				return
			}
			rest = rest[headerSize:]
			content := rest[:min(int(size), len(rest))]
			rest = rest[min(int(size+size%2), len(rest)):]
			// BSD puts a long name before the content.
			if length, err := strconv.ParseUint(strings.TrimPrefix(name, "#1/"), 10, 16); err == nil && name[0] == '#' && int(length) <= len(content) {
				name, content = strings.TrimRight(string(content[:length]), "\x00"), content[length:]
			}
			if !yield(container.Member{Name: name, Data: content}, nil) {
				return
			}
		}
	}
}
