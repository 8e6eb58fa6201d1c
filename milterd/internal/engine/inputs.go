package engine

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"pdfverdict/milterd/internal/scan"
	"pdfverdict/mime"
)

// StandardInput is the path that names it.
const StandardInput = "-"

// item is one file or message named on the command line.
type item struct {
	path     string
	input    scan.Input
	tooLarge bool
}

// listFiles expands folders and adds up the sizes. What it cannot reach does
// not stop it, and is in the error.
func listFiles(paths []string) (files []string, size int64, err error) {
	var problems []error
	for _, root := range paths {
		if root == StandardInput {
			files = append(files, root)
			continue
		}
		if info, err := os.Stat(root); err == nil && info.IsDir() {
			root += string(filepath.Separator) // enters a link to a folder too
		}
		_ = filepath.WalkDir(root, func(path string, _ fs.DirEntry, err error) error {
			var info fs.FileInfo
			if err == nil {
				info, err = os.Stat(path)
			}
			switch {
			case err != nil:
				problems = append(problems, err)
			// A pipe is read if it was named. In a folder it could block for ever.
			case info.Mode().IsRegular(), path == root && !info.IsDir():
				files, size = append(files, path), size+info.Size()
			}
			return nil
		})
	}
	return files, size, errors.Join(problems...)
}

// readItems passes on the file at path, or each of its messages if it is an
// mbox, until emit returns false.
func readItems(path string, maxSize int64, emit func(item) bool) (err error) {
	file := os.Stdin
	if path != StandardInput {
		if file, err = os.Open(path); err != nil {
			return err
		}
		defer file.Close()
	}
	reader := bufio.NewReader(file)
	head, _ := reader.Peek(reader.Size()) // a failure shows again below
	if mime.LooksLikeMbox(head) {
		return readMbox(path, reader, maxSize, emit)
	}
	var data bytes.Buffer
	if info, err := file.Stat(); err == nil {
		if info.Size() > maxSize {
			emit(item{path: path, tooLarge: true})
			return nil
		}
		data.Grow(int(info.Size()) + bytes.MinRead)
	}
	if _, err := data.ReadFrom(io.LimitReader(reader, maxSize+1)); err != nil {
		return err
	}
	emit(item{path, scan.Input{Data: data.Bytes(), Name: filepath.Base(path)}, int64(data.Len()) > maxSize})
	return nil
}

// readMbox numbers the messages as path#1, path#2 and so on. It runs one
// message behind, since a saved message with a From line keeps its plain path.
func readMbox(path string, mbox io.Reader, maxSize int64, emit func(item) bool) error {
	var last item
	count := 0
	for message, err := range mime.Mbox(mbox, maxSize) {
		if count > 0 && !emit(last) {
			return nil
		}
		if err != nil && !errors.Is(err, mime.ErrTooLarge) {
			return fmt.Errorf("%s: %w", path, err)
		}
		count++
		last = item{fmt.Sprintf("%s#%d", path, count), scan.Input{Data: message, Message: true}, err != nil}
	}
	if count == 1 {
		last.path = path
	}
	if count > 0 {
		emit(last)
	}
	return nil
}
