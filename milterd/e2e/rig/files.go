package rig

import (
	"io/fs"
	"path/filepath"
	"strings"
	"testing"
)

// PDFsIn returns the paths of the PDFs below a folder, in order.
func PDFsIn(t testing.TB, dir string) (paths []string) {
	t.Helper()
	// The slash makes the walk follow a folder that is a link.
	Check(t, filepath.WalkDir(dir+"/", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && strings.EqualFold(filepath.Ext(path), ".pdf") {
			paths = append(paths, path)
		}
		return err
	}))
	if len(paths) == 0 {
		t.Fatalf("there is no PDF in %s", dir)
	}
	return paths
}
