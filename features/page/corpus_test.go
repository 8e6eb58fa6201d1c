//go:build corpus

package page

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

func eachRealPDF(t *testing.T, visit func(path string, data []byte)) {
	t.Helper()
	for _, folder := range []string{"pdf", "documents"} {
		paths, _ := filepath.Glob(filepath.Join(os.Getenv("PDFVERDICT_DATA"), folder, "*", "*"))
		if len(paths) == 0 {
			t.Fatal("no PDFs: set PDFVERDICT_DATA to the data folder")
		}
		for _, path := range paths {
			data, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			visit(path, data)
		}
	}
}

// wordsIn returns the runs of letters and digits.
func wordsIn(text string) []string {
	return strings.FieldsFunc(norm.NFKC.String(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

// missedWords returns the words that pdftotext finds on the first pages more
// often than we do, and how many it finds.
func missedWords(t *testing.T, path string, doc *Document) (missed []string, all int) {
	t.Helper()
	have, last := map[string]int{}, FirstPages
	for _, p := range doc.Pages {
		last = max(last, p.Number)
		for _, line := range slices.Concat(p.Lines, p.Hidden()) {
			for _, word := range wordsIn(line.Text) {
				have[word]++
			}
		}
	}
	// Without -layout, it joins the words that are hyphenated at the end of a line.
	text, err := exec.CommandContext(t.Context(), "pdftotext", "-q", "-layout", "-l", fmt.Sprint(last), path, "-").Output()
	if err != nil {
		t.Logf("pdftotext %s: %v", path, err)
	}
	want := wordsIn(string(text))
	for _, word := range want {
		if have[word]--; have[word] < 0 {
			missed = append(missed, word)
		}
	}
	return missed, len(want)
}

func TestWordsAgreeWithPdftotext(t *testing.T) {
	files, poor, words, lost := 0, 0, 0, 0
	eachRealPDF(t, func(path string, data []byte) {
		doc := readBytes(data, Options{EnoughWords: maxWords})
		if doc.file.Locked || !doc.Short() {
			return
		}
		missed, all := missedWords(t, path, doc)
		files, words, lost = files+1, words+all, lost+len(missed)
		if len(missed)*10 > all {
			poor++
			t.Logf("%s: missed %d of %d, such as %q", path, len(missed), all, missed[:min(len(missed), 8)])
		}
	})
	t.Logf("found %.2f%% of %d words in %d files, and under 90%% in %d files", 100-100*float64(lost)/float64(words), words, files, poor)
	if words == 0 || lost*50 > words {
		t.Error("want at least 98%")
	}
}

func TestRealPagesAreReadToTheEnd(t *testing.T) {
	counts := map[string]int{}
	count := func(what string, is bool) {
		if is {
			counts[what]++
		}
	}
	eachRealPDF(t, func(path string, data []byte) {
		doc := readBytes(data, Options{HasLinks: true})
		if doc.Unread != "" && !doc.file.Locked {
			t.Errorf("%s: %s", path, doc.Unread)
		}
		p := doc.Picture()
		count("files", true)
		count("short", doc.Short())
		count("wordy", doc.Wordy)
		count("dense", slices.ContainsFunc(doc.Pages, func(p *Page) bool { return p.Dense }))
		count("outlined", doc.Length == 1 && doc.Pages[0].Outlined)
		if count("picture", p != nil); p != nil {
			count("picture of screenshot size", p.ImagePixels() <= ScreenshotPixels)
			count("rendered picture", p.Rendered())
			if _, err := p.Pixels(); err != nil {
				count(err.Error(), true)
			}
		}
	})
	t.Log(counts)
}
