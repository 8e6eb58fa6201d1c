package archive

import (
	"archive/tar"
	"bytes"
	"errors"
	"io"
	"strconv"

	"pdfverdict/mime/container"
)

// IsTar reports whether head starts a tar archive. The oldest kind has no
// magic, so the test is the checksum of the first header.
func IsTar(head []byte) bool {
	const blockSize, sumStart, sumEnd = 512, 148, 156
	if len(head) < blockSize {
		return false
	}
	digits := bytes.Trim(head[sumStart:sumEnd], " \x00")
	if len(digits) == 0 || len(bytes.Trim(digits, "01234567")) > 0 {
		return false
	}
	sum := uint64(' ' * (sumEnd - sumStart))
	for i, c := range head[:blockSize] {
		if i < sumStart || i >= sumEnd {
			sum += uint64(c)
		}
	}
	stated, err := strconv.ParseUint(string(digits), 8, 32)
	return err == nil && stated == sum
}

// Tar lists a tar archive as it streams by, so a compressed one is never in
// memory as a whole.
func Tar(r io.Reader) container.Members {
	return func(yield func(container.Member, error) bool) {
		files := tar.NewReader(r)
		open := func() (io.Reader, error) { return files, nil }
		for {
			h, err := files.Next()
			if errors.Is(err, io.EOF) {
				return
			}
			if err != nil && !errors.Is(err, tar.ErrInsecurePath) {
				yield(container.Member{}, err)
				return
			}
			if h.Size > 0 && !yield(container.Member{Name: h.Name, Size: h.Size, Open: open}, nil) {
				return
			}
		}
	}
}
