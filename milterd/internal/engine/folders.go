package engine

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// StandardInput is the path that names it.
const StandardInput = "-"

// listing is the files below some paths. What cannot be reached does not stop
// it, and is in problems.
type listing struct {
	files    []listedFile
	size     int64
	problems []error

	roots []string // without links
}

type listedFile struct {
	path    string
	isNamed bool // and not just found in a folder
}

func listFiles(paths []string) *listing {
	l := &listing{}
	for _, path := range paths {
		l.roots = append(l.roots, realFolder(path))
	}
	for _, root := range paths {
		if root == StandardInput {
			l.files = append(l.files, listedFile{root, true})
			continue
		}
		if info, err := os.Stat(root); err == nil && info.IsDir() {
			root += string(filepath.Separator) // enters a link to a folder too
		}
		_ = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
			if err == nil && !entry.IsDir() {
				err = l.add(listedFile{path, path == root})
			}
			if err != nil {
				l.problems = append(l.problems, err)
			}
			return nil
		})
	}
	return l
}

func (l *listing) add(file listedFile) error {
	info, err := os.Stat(file.path)
	switch {
	case err != nil:
		return err
	case info.IsDir():
		// A mail user could point a link at /proc or at the whole disk, so it is not followed.
		target := realFolder(file.path)
		if !slices.ContainsFunc(l.roots, func(root string) bool { return strings.HasPrefix(target, root) }) {
			return fmt.Errorf("%s: not read, as it is a link to a folder elsewhere; to read it, name it too", file.path)
		}
	case info.Mode().IsRegular(), file.isNamed: // a pipe in a folder could block for ever
		l.files, l.size = append(l.files, file), l.size+info.Size()
	}
	return nil
}

// realFolder ends in a separator, so that a prefix of it is a folder above it.
func realFolder(path string) string {
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	return strings.TrimSuffix(path, "/") + "/"
}

// renamedInMaildir finds a message whose flags have changed since its folder
// was listed. The flags follow a colon in its name, and it is then in cur.
func renamedInMaildir(path string) (string, bool) {
	unique, _, _ := strings.Cut(filepath.Base(path), ":")
	cur := filepath.Join(path, "..", "..", "cur")
	entries, _ := os.ReadDir(cur) // the caller reports the file that it missed
	for _, entry := range entries {
		if name, _, _ := strings.Cut(entry.Name(), ":"); name == unique {
			return filepath.Join(cur, entry.Name()), true
		}
	}
	return "", false
}
