//go:build corpus

package main

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"pdfverdict/classify"
	"pdfverdict/classify/train"
	"pdfverdict/classify/train/table"
	"pdfverdict/features/letter"
)

// A judge is a letter view with its wording models.
type judge struct {
	reader *letter.Reader
	view   *classify.View
}

func fit(t *testing.T, c corpus) judge {
	t.Helper()
	materials, err := train.Gather([]*table.Table{c.table()}, []classify.View{{Name: classify.LetterView, Columns: letter.Columns}})
	if err != nil {
		t.Fatal(err)
	}
	model, err := train.Fit(materials, train.DefaultRecipe, train.Options{Seed: 1})
	if err != nil {
		t.Fatal(err)
	}
	return judge{letter.Default().WithWeights(fitWording(c)), &model.Views[0]}
}

func (j judge) holds(l letter.Letter) bool {
	return j.view.Judge(j.reader.Read(l).Columns, classify.Thresholds{MaliciousScore: 0.62, MinAgreement: 0.5}).Verdict != classify.Clean
}

type share struct{ held, all int }

func (s share) percent() float64 { return 100 * float64(s.held) / float64(s.all) }

type shares map[string]share

func (s shares) count(name string, held bool) {
	s[name] = share{s[name].held + map[bool]int{true: 1}[held], s[name].all + 1}
}

func (s shares) countDrafts(j judge, c corpus) {
	for _, d := range c.drafts {
		for _, l := range c.mailings(d, 4) {
			name, held := "honest letters", j.holds(l)
			if d.lure {
				name = map[bool]string{false: "lures with text", true: "lures as pictures"}[l.Picture]
				s.count("lures in "+d.language, held)
			}
			s.count(name, held)
		}
	}
}

func (s shares) countDocuments(t *testing.T, j judge, c corpus) {
	for _, d := range c.documents {
		for name, mail := range map[string]letter.Mail{"documents": {}, "documents from a stranger": fromStranger} {
			d.letter.Mail = mail
			held := j.holds(d.letter)
			if s.count(name, held); held {
				t.Logf("%s: held %s/%s", name, d.source, d.name)
			}
		}
	}
}

// Fewer of these lures are held than of those that others wrote: the mailings also
// rename brands, add filler, blur the words and use languages that no model knows.
func TestWordingsAndSourcesThatTrainingNeverSaw(t *testing.T) {
	const parts = 4
	drafts, err := readDrafts()
	if err != nil {
		t.Fatal(err)
	}
	data := os.Getenv("PDFVERDICT_DATA")
	documents, err := readDocuments([]string{filepath.Join(data, "pdf"), filepath.Join(data, "documents")})
	if err != nil {
		t.Fatal(err)
	}
	s := shares{}
	for part := range parts {
		seen, unseen := corpus{drafts, documents}.split(part, parts)
		j := fit(t, seen)
		s.countDrafts(j, unseen)
		s.countDocuments(t, j, unseen)
	}
	for _, name := range slices.Sorted(maps.Keys(s)) {
		t.Logf("%s: %d of %d held, %.2f%%", name, s[name].held, s[name].all, s[name].percent())
	}
	for name, bounds := range map[string][2]float64{
		"lures with text": {70, 100}, "lures as pictures": {68, 100},
		"honest letters": {0, 5}, "documents": {0, 0.03}, "documents from a stranger": {0, 0.1},
	} {
		if got := s[name].percent(); !(bounds[0] <= got && got <= bounds[1]) {
			t.Errorf("%s: %.2f%% are held, want %v to %v", name, got, bounds[0], bounds[1])
		}
	}
}
