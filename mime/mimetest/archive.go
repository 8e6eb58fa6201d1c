package mimetest

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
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
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	must(w.Write(data))
	check(w.Close())
	return out.Bytes()
}
