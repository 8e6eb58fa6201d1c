package feeds

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"pdfverdict/features/link"
	"pdfverdict/milterd/internal/scan"
)

// watched is a Set of one file, with a clock of its own.
type watched struct {
	Set
	t    *testing.T
	path string
	now  time.Time
	news []Status
}

func watch(t *testing.T, text string) *watched {
	w := &watched{t: t, path: filepath.Join(t.TempDir(), "feed.txt"), now: time.Now()}
	w.OnChange = func(s Status) { w.news = append(w.news, s) }
	w.write(text)
	w.Use([]string{w.path})
	return w
}

func (w *watched) write(text string) {
	if err := os.WriteFile(w.path, []byte(text), 0o600); err != nil {
		w.t.Fatal(err)
	}
}

func (w *watched) wait(d time.Duration) {
	w.now = w.now.Add(d)
	w.poll(w.now)
}

func (w *watched) replace(text string) {
	w.write(text)
	w.wait(pollEvery)
	w.wait(pollEvery)
}

func (w *watched) blocks(url string) bool {
	pdfs := []scan.PDF{{Targets: link.NewRules(nil, nil, nil).Targets([]link.Link{{URL: url}})}}
	w.Mark(pdfs)
	return len(pdfs[0].Findings) > 0
}

func (w *watched) problem() string { return w.Status()[0].Problem }

func TestChangeIsNoticed(t *testing.T) {
	w := watch(t, "old.example\nother.example\n")
	w.replace("newer.example\n")
	if w.blocks("old.example") || !w.blocks("newer.example") || w.problem() != "" {
		t.Errorf("status %+v", w.Status())
	}
	if w.wait(48 * time.Hour); len(w.news) != 2 {
		t.Errorf("news %+v", w.news)
	}
	if w.Use(nil); w.InUse() || w.blocks("newer.example") {
		t.Error("a file that is no longer named still counts")
	}
}

func TestFileThatIsBeingWrittenIsReadAfterAMinuteAtMost(t *testing.T) {
	text := "a.example\n"
	w := watch(t, text)
	for waited := time.Duration(0); waited <= longestWrite; waited += pollEvery {
		if w.blocks("b.example") {
			t.Fatalf("it was read after %v", waited)
		}
		text += "b.example\n"
		w.write(text)
		w.wait(pollEvery)
	}
	if !w.blocks("b.example") {
		t.Error("it was never read")
	}
}

func TestBrokenFileKeepsTheOldListAndIsReportedUntilFixed(t *testing.T) {
	for want, text := range map[string]string{
		"no such file": "", "is empty": "", "web page": "<!DOCTYPE html>\ngood.example\n", "compressed": "PK\x03\x04",
		"none of its lines": "Too many requests\n", "middle of a line": "new.example\ngood.example",
	} {
		w := watch(t, "a.example\nb.example\nc.example\nold.example\n")
		if w.write(text); want == "no such file" {
			os.Remove(w.path)
		}
		w.wait(pollEvery)
		w.wait(pollEvery)
		w.Use([]string{w.path}) // a reload does not clear it
		w.wait(pollEvery)
		w.wait(2 * shorterFor)
		if !strings.Contains(w.problem(), want) || !w.blocks("old.example") || w.blocks("good.example") || len(w.news) != 3 {
			t.Errorf("%s: news %+v", want, w.news)
		}
		if w.replace("fixed.example\n"); w.problem() != "" || w.blocks("old.example") || !w.blocks("fixed.example") {
			t.Errorf("%s: after the fix, %+v", want, w.Status())
		}
	}
}

func TestMuchShorterListIsBelievedAfterADay(t *testing.T) {
	w := watch(t, urls(100)+"old.example\n")
	w.replace(urls(10))
	w.wait(shorterFor - time.Hour)
	w.replace(urls(11) + "new.example\n")
	if !strings.Contains(w.problem(), "from 101 entries to 12") || !w.blocks("old.example") || !w.blocks("new.example") {
		t.Errorf("within the day: %+v", w.Status())
	}
	if w.wait(time.Hour); w.problem() != "" || w.blocks("old.example") || !w.blocks("new.example") {
		t.Errorf("after the day: %+v", w.Status())
	}
}

func TestListThatStopsAtTheEndOfABlockIsDoubted(t *testing.T) {
	var text string
	for i := range 300 {
		text += fmt.Sprintf("h%06d.example\n", i) // 16 bytes
	}
	for size, doubted := range map[int]bool{4096: true, 4096 + 16: false} {
		w := watch(t, text+"old.example\n")
		if w.replace(text[:size]); w.blocks("old.example") != doubted || (w.problem() != "") != doubted {
			t.Errorf("%d bytes: %+v", size, w.Status())
		}
	}
}

func TestListThatNeverEndsWithALineBreakMayShrink(t *testing.T) {
	w := watch(t, "a.example\nb.example")
	if w.replace("c.example"); w.problem() != "" || w.blocks("b.example") || !w.blocks("c.example") {
		t.Errorf("status %+v", w.Status())
	}
}

func TestFailedDownloadKeepsTheOldListAcrossARestart(t *testing.T) {
	for text, failed := range map[string]bool{"": true, "<html>\n": true, "new.example\ngood.example": true, "new.example\n": false} {
		w := watch(t, urls(100)+"old.example\n")
		before := Set{Dir: t.TempDir(), Warn: func(what string, err error) { t.Error(what, err) }}
		before.Use([]string{w.path})
		before.save()
		w.write(text)
		w = &watched{Set: Set{Dir: before.Dir}, t: t, path: w.path}
		if w.Use([]string{w.path}); w.blocks("old.example") != failed || (w.problem() != "") != failed || w.blocks("good.example") {
			t.Errorf("%q: status %+v", text, w.Status())
		}
	}
}

func TestFileMayAppearLater(t *testing.T) {
	w := &watched{t: t, path: filepath.Join(t.TempDir(), "feed.txt"), now: time.Now()}
	if w.Use([]string{w.path}); w.problem() == "" {
		t.Error("a missing file is no problem")
	}
	if w.replace("a.example\n"); w.problem() != "" || !w.blocks("a.example") {
		t.Errorf("status %+v", w.Status())
	}
}
