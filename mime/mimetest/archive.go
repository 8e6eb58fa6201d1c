package mimetest

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"io"

	"github.com/klauspost/compress/zstd"
	"github.com/pierrec/lz4/v4"
	"github.com/ulikunitz/xz/lzma"
)

// Zip returns a zip archive of the files, deflated.
func Zip(files ...File) []byte { return zipWith(zip.Deflate, files) }

// StoredZip returns a zip archive of the files as they are.
func StoredZip(files ...File) []byte { return zipWith(zip.Store, files) }

func zipWith(method uint16, files []File) []byte {
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	for _, f := range files {
		must(must(w.CreateHeader(&zip.FileHeader{Name: f.Name, Method: method})).Write(f.Data))
	}
	check(w.Close())
	return out.Bytes()
}

// Tar returns a tar archive of the files.
func Tar(files ...File) []byte {
	var out bytes.Buffer
	w := tar.NewWriter(&out)
	for _, f := range files {
		check(w.WriteHeader(&tar.Header{Name: f.Name, Mode: 0o644, Size: int64(len(f.Data))}))
		must(w.Write(f.Data))
	}
	check(w.Close())
	return out.Bytes()
}

// Gzip returns data as gzip compresses it.
func Gzip(data []byte) []byte {
	return compressed(data, func(out io.Writer) io.WriteCloser { return gzip.NewWriter(out) })
}

// Zstd returns data as zstd compresses it.
func Zstd(data []byte) []byte {
	return compressed(data, func(out io.Writer) io.WriteCloser { return must(zstd.NewWriter(out)) })
}

// LZ4 returns data as lz4 compresses it.
func LZ4(data []byte) []byte {
	return compressed(data, func(out io.Writer) io.WriteCloser { return lz4.NewWriter(out) })
}

// LZMA returns data as lzma compresses it.
func LZMA(data []byte) []byte {
	return compressed(data, func(out io.Writer) io.WriteCloser { return must(lzma.WriterConfig{DictCap: 1 << 16}.NewWriter(out)) })
}

func compressed(data []byte, newWriter func(io.Writer) io.WriteCloser) []byte {
	var out bytes.Buffer
	w := newWriter(&out)
	must(w.Write(data))
	check(w.Close())
	return out.Bytes()
}
