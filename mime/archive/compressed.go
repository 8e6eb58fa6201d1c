package archive

import (
	"bytes"
	"compress/bzip2"
	"errors"
	"io"
	"path"
	"strings"

	"github.com/klauspost/compress/gzip"

	"pdfverdict/mime/container"
)

// compressorOf returns the way to unpack a file with this head, or nil.
func compressorOf(head []byte) (open func(io.Reader) (io.Reader, error), slow bool) {
	switch {
	case bytes.HasPrefix(head, []byte("\x1f\x8b\x08")):
		return gzipReader, false
	case bytes.HasPrefix(head, []byte("\x28\xb5\x2f\xfd")):
		return zstdReader, false
	case bytes.HasPrefix(head, []byte("\xfd7zXZ\x00")):
		return xzReader, true
	case len(head) > 10 && string(head[:3]) == "BZh" && string(head[4:10]) == "1AY&SY":
		return func(r io.Reader) (io.Reader, error) { return bzip2.NewReader(r), nil }, true
	}
	return nil, false
}

// IsCompressed reports whether head starts a gzip, bzip2, xz or zstd file.
func IsCompressed(head []byte) bool {
	open, _ := compressorOf(head)
	return open != nil
}

// Compressed lists the one member of a file that IsCompressed accepts.
func Compressed(name string, data []byte) container.Members {
	return func(yield func(container.Member, error) bool) {
		open, slow := compressorOf(data)
		r, err := open(bytes.NewReader(data))
		switch ending := path.Ext(name); strings.ToLower(ending) {
		case ".gz", ".gzip", ".bz2", ".xz", ".zst":
			name = strings.TrimSuffix(name, ending)
		}
		// Archive managers go by the name that gzip recorded.
		if gz, ok := r.(gzipStream); ok && gz.Name != "" {
			name = gz.Name
		}
		yield(container.Member{Name: name, Slow: slow, Open: func() (io.Reader, error) { return r, err }}, nil)
	}
}

func gzipReader(packed io.Reader) (io.Reader, error) {
	r, err := gzip.NewReader(packed)
	if err != nil {
		return nil, err
	}
	return gzipStream{r}, nil
}

// gzipStream ignores padding after the last stream, as gunzip does.
type gzipStream struct{ *gzip.Reader }

func (g gzipStream) Read(p []byte) (int, error) {
	n, err := g.Reader.Read(p)
	if errors.Is(err, gzip.ErrHeader) {
		err = io.EOF
	}
	return n, err
}
