package main

import (
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var (
	repository = os.DirFS("..")

	markdownLink = regexp.MustCompile(`\]\(([^)\s]+)\)`)
	heading      = regexp.MustCompile(`(?m)^#+ (.+)$`)
	notInAnchor  = regexp.MustCompile(`[^\pL\pN _-]`)
	packagedDoc  = regexp.MustCompile(`src: "?([^",]+)"?, dst: /usr/share/doc/pdfverdict/([^}]*)}`)
)

func TestLinksResolve(t *testing.T) {
	packaged := packagedFiles(t)
	for _, page := range markdownPages(t) {
		for _, match := range markdownLink.FindAllStringSubmatch(read(t, page), -1) {
			link := match[1]
			if strings.Contains(link, ":") {
				continue // It leaves the repository.
			}
			file, anchor, _ := strings.Cut(link, "#")
			target := page
			if file != "" {
				target = path.Join(path.Dir(page), file)
			}
			if _, err := fs.Stat(repository, target); err != nil {
				t.Errorf("%s links to %s, which does not exist", page, link)
			} else if anchor != "" && !slices.Contains(anchors(read(t, target)), anchor) {
				t.Errorf("%s links to %s, which has no such heading", page, link)
			} else if packaged[page] && !packaged[target] {
				t.Errorf("%s links to %s, which systemd/package/nfpm.yaml does not ship", page, link)
			}
		}
	}
}

func markdownPages(t *testing.T) (pages []string) {
	t.Helper()
	err := fs.WalkDir(repository, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && slices.Contains([]string{".git", "bin", "dist"}, name) {
			return fs.SkipDir
		}
		if path.Ext(name) == ".md" {
			pages = append(pages, name)
		}
		return err
	})
	if err != nil || len(pages) == 0 {
		t.Fatalf("found %d pages: %v", len(pages), err)
	}
	return pages
}

// packagedFiles are those that the package's manual has at the same path as the repository.
func packagedFiles(t *testing.T) map[string]bool {
	t.Helper()
	packaged := map[string]bool{}
	for _, entry := range packagedDoc.FindAllStringSubmatch(read(t, "systemd/package/nfpm.yaml"), -1) {
		source, destination := entry[1], entry[2]
		files, err := fs.Glob(repository, source)
		if err != nil {
			t.Fatal(err)
		}
		for _, file := range files {
			packaged[file] = file == destination || file == destination+path.Base(file)
		}
	}
	if !packaged["README.md"] {
		t.Fatal("the package lacks README.md")
	}
	return packaged
}

// anchors names a page's headings as GitHub does.
func anchors(page string) (names []string) {
	for _, match := range heading.FindAllStringSubmatch(page, -1) {
		name := notInAnchor.ReplaceAllString(strings.ToLower(match[1]), "")
		names = append(names, strings.ReplaceAll(name, " ", "-"))
	}
	return names
}

func read(t *testing.T, name string) string {
	t.Helper()
	text, err := fs.ReadFile(repository, name)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}
