//go:build corpus

package train

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"pdfverdict/classify"
	"pdfverdict/classify/train/augment"
	"pdfverdict/classify/train/dataset"
	"pdfverdict/classify/train/learn"
	"pdfverdict/classify/train/measure"
	"pdfverdict/classify/train/table"
	"pdfverdict/classify/train/traintest"
	"pdfverdict/features/raw"
)

// publicTables reads the tables of the shared data that match a pattern.
func publicTables(t *testing.T, pattern string) []*table.Table {
	t.Helper()
	paths, _ := filepath.Glob(filepath.Join(os.Getenv("PDFVERDICT_DATA"), "tables", pattern))
	if len(paths) == 0 {
		t.Fatalf("no table matches %s: set PDFVERDICT_DATA to the data folder", pattern)
	}
	return mustRead(t, paths...)
}

func mustRead(t *testing.T, paths ...string) (tables []*table.Table) {
	t.Helper()
	for _, path := range paths {
		read, err := table.Read(path)
		if err != nil {
			t.Fatal(err)
		}
		tables = append(tables, read)
	}
	return tables
}

// documentsTable has a row for each of the documents, which come without a table.
func documentsTable(t *testing.T) *table.Table {
	t.Helper()
	paths, _ := filepath.Glob(filepath.Join(os.Getenv("PDFVERDICT_DATA"), "documents", "*", "*.pdf"))
	if len(paths) == 0 {
		t.Fatal("there are no documents: set PDFVERDICT_DATA to the data folder")
	}
	documents := &table.Table{Name: "documents", Columns: slices.Clone(raw.Columns)}
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		source := filepath.Base(filepath.Dir(path))
		documents.Rows = append(documents.Rows, table.Row{Source: source, Label: table.Benign, Values: raw.Pass(data).Columns})
	}
	return documents
}

// The limits in these tests guard the levels that docs/model.md reports.

// A study is one view of the default model, cross-validated: malware and old
// benign files by family, modern ones by source.
type study struct {
	Material
	origin   []string // the table of each row
	groups   []string
	folds    []measure.Fold
	models   []*classify.Model
	opinions []classify.Opinion
}

func newStudy(t *testing.T, name string) *study {
	t.Helper()
	view := traintest.DefaultView(t, name)
	tables := slices.Concat(publicTables(t, name+"/*"), mustRead(t, "producers/producers.csv", "producers/debian.csv.gz"))
	tables = append(tables, documentsTable(t))
	materials, err := Gather(tables, []classify.View{*view})
	if err != nil {
		t.Fatal(err)
	}
	s := &study{Material: materials[0], groups: materials[0].Set.Families()}
	for _, from := range tables {
		for _, row := range from.Rows {
			if from.Name == "modern-ben" || isOurs(from.Name) {
				s.groups[len(s.origin)] = row.Source
			}
			s.origin = append(s.origin, from.Name)
		}
	}
	if s.folds, err = measure.Folds(s.Set.Y, s.groups, 10, 1); err != nil {
		t.Fatal(err)
	}
	s.models, s.opinions = make([]*classify.Model, len(s.folds)), make([]classify.Opinion, len(s.Set.X))
	if err := learn.InParallel(len(s.folds), s.fitFold); err != nil {
		t.Fatal(err)
	}
	return s
}

func (s *study) fitFold(i int) (err error) {
	s.models[i], err = Fit([]Material{{View: s.View, Set: s.Set.Subset(s.folds[i].Train)}}, DefaultRecipe, Options{Seed: 1})
	if err != nil {
		return err
	}
	for _, row := range s.folds[i].Test {
		s.opinions[row] = traintest.DefaultThresholds().Judge(s.models[i].Views[0].Predictor.Predict(s.Set.X[row]))
	}
	return nil
}

// isOurs tells whether this project made the rows of a table.
func isOurs(name string) bool { return name == "producers" || name == "debian" || name == "documents" }

// public tells whether a row is a PDF of the public tables, with the given label.
func (s *study) public(row int, malicious bool) bool {
	return s.Set.Y[row] == malicious && !isOurs(s.origin[row]) && (malicious || hasObjects(s.Set, row))
}

func (s *study) count(rows []int) (v measure.Verdicts) {
	for _, row := range rows {
		v.Add(s.opinions[row].Verdict, 1)
	}
	return v
}

// modern counts the real files of today: those of repositories and of Debian.
func (s *study) modern() measure.Verdicts {
	tables := []string{"modern-ben", "documents", "debian"}
	return s.count(s.Set.Where(func(row int) bool { return slices.Contains(tables, s.origin[row]) }))
}

func percent(part, whole int) float64 { return 100 * float64(part) / float64(whole) }

func stopped(v measure.Verdicts) float64   { return percent(v.Stopped(), v.Total()) }
func condemned(v measure.Verdicts) float64 { return percent(v.Malicious, v.Total()) }

func detected(t *testing.T, outcomes []measure.Outcome, falsePositiveRate float64) float64 {
	t.Helper()
	for _, d := range measure.Summarise(outcomes).Detection {
		if d.FalsePositiveRate == falsePositiveRate {
			return 100 * d.Value
		}
	}
	t.Fatalf("the summary has no detection at %v", falsePositiveRate)
	return 0
}

func atLeast(t *testing.T, what string, got, least float64) {
	t.Helper()
	if t.Logf("%s: %.2f%%", what, got); !(got >= least) {
		t.Errorf("%s: want at least %v%%", what, least)
	}
}

func atMost(t *testing.T, what string, got, most float64) {
	t.Helper()
	if t.Logf("%s: %.2f%%", what, got); !(got <= most) {
		t.Errorf("%s: want at most %v%%", what, most)
	}
}

func TestLayoutViewOnUnseenFamiliesAndSources(t *testing.T) {
	s := newStudy(t, "layout")
	families := map[string][]int{}
	var outcomes, scripted []measure.Outcome
	for row, malicious := range s.Set.Y {
		if malicious {
			families[s.groups[row]] = append(families[s.groups[row]], row)
		}
		if outcome := (measure.Outcome{Malicious: malicious, Opinion: s.opinions[row]}); s.public(row, malicious) {
			outcomes = append(outcomes, outcome)
			if !malicious || s.Set.Value(row, "count_javascript")+s.Set.Value(row, "count_javascript_obs") > 0 {
				scripted = append(scripted, outcome)
			}
		}
	}
	meanStopped := 0.0
	for rows := range maps.Values(families) {
		meanStopped += stopped(s.count(rows)) / float64(len(families))
	}
	atLeast(t, "families stopped", meanStopped, 95)
	atLeast(t, "malicious rows stopped", stopped(s.count(s.Set.Where(func(row int) bool { return s.Set.Y[row] }))), 97.6)
	atLeast(t, "malicious rows detected at 0.08% false positives", detected(t, outcomes, 0.0008), 97.6)
	atLeast(t, "the same, of malware with a script", detected(t, scripted, 0.0008), 97.6)
	atMost(t, "benign rows called malicious", condemned(s.count(s.Set.Where(func(row int) bool { return s.public(row, false) }))), 0.08)
	atMost(t, "modern files stopped", stopped(s.modern()), 1.6)
	atMost(t, "modern files called malicious", condemned(s.modern()), 0.08)
	atLeast(t, "padded copies stopped", stopped(s.paddedVerdicts()), 98)
	s.expectRetrainingToHelp(t)
}

func (s *study) paddedVerdicts() (v measure.Verdicts) {
	for i, fold := range s.folds {
		copies := augment.Padded(prepare(s.Set.Subset(fold.Test)), 700, Options{}.Random("unseen", i))
		for _, row := range copies.X {
			v.Add(traintest.DefaultThresholds().Judge(s.models[i].Views[0].Predictor.Predict(row)).Verdict, 1)
		}
	}
	return v
}

func TestKeywordsViewOnUnseenFamiliesAndSources(t *testing.T) {
	s := newStudy(t, "keywords")
	var active, other, benign []int
	seen := map[string]bool{}
	for row, values := range s.Set.X {
		count := func(name string) float64 { return s.Set.Value(row, name) }
		key := dataset.Fingerprint(append(slices.Clone(values), learn.Target(s.Set.Y[row])))
		switch {
		case seen[key]:
		case s.public(row, false):
			benign = append(benign, row)
		case !s.Set.Y[row]:
		case count("JavaScript")+count("Launch")+count("XFA")+count("EmbeddedFile")+count("RichMedia") > 0:
			active = append(active, row)
		default:
			other = append(other, row)
		}
		seen[key] = true
	}
	atLeast(t, "active malware stopped", stopped(s.count(active)), 97)
	atLeast(t, "other malware stopped", stopped(s.count(other)), 84.7)
	atLeast(t, "other malware called malicious", condemned(s.count(other)), 69)
	atMost(t, "benign rows stopped", stopped(s.count(benign)), 1.4)
	atMost(t, "benign rows called malicious", condemned(s.count(benign)), 0.08)
	atMost(t, "modern files stopped", stopped(s.modern()), 1.8)
	atMost(t, "modern files called malicious", condemned(s.modern()), 0.08)
	s.expectRetrainingToHelp(t)
}

// expectRetrainingToHelp takes each unseen source of which the model doubts five
// files or more, adds half of it, and judges the other half and the unseen malware.
func (s *study) expectRetrainingToHelp(t *testing.T) {
	before, after := map[string]int{}, map[string]int{} // by table
	var greatestLoss float64
	thresholds := traintest.DefaultThresholds()
	for i, fold := range s.folds {
		sources := map[string][]int{}
		for _, row := range fold.Test {
			if s.origin[row] == "modern-ben" || s.origin[row] == "producers" {
				sources[s.groups[row]] = append(sources[s.groups[row]], row)
			}
		}
		malware := s.Set.Subset(fold.Test).Class(true).Distinct().X
		for name, rows := range sources {
			if s.count(rows).Stopped() < 5 {
				continue
			}
			added, rest := dataset.HoldOut(s.Set.Subset(rows), 0.5, Options{}.Random(name, 0))
			materials := []Material{{View: s.View, Set: added}}
			improved, err := Improve(s.models[i], materials, Options{})
			if err = cmp.Or(err, Harm(Compare(s.models[i], improved, materials, thresholds))); err != nil {
				t.Errorf("%s: %v", name, err)
				continue
			}
			was, now := &s.models[i].Views[0], &improved.Views[0]
			doubted, left := verdicts(was, rest.X, thresholds).Stopped(), verdicts(now, rest.X, thresholds).Stopped()
			loss := stopped(verdicts(was, malware, thresholds)) - stopped(verdicts(now, malware, thresholds))
			t.Logf("%s: %d doubted, then %d; detection falls by %.2f points", name, doubted, left, loss)
			before[s.origin[rows[0]]] += doubted
			after[s.origin[rows[0]]] += left
			greatestLoss = max(greatestLoss, loss)
		}
	}
	removed := func(from string) float64 { return percent(before[from]-after[from], before[from]) }
	atLeast(t, "doubts about a producer that retraining removes", removed("producers"), 80)
	// Most of these are libraries' test suites, whose doubted files are each one of a kind.
	atLeast(t, "doubts about a repository that retraining removes", removed("modern-ben"), 55)
	atMost(t, "greatest fall in detection", greatestLoss, 1)
}

func TestDefaultModelStopsPublishedEvasions(t *testing.T) {
	model, err := classify.Default()
	if err != nil {
		t.Fatal(err)
	}
	trials, err := measure.Trials(model, publicTables(t, "evasion/*"))
	if err != nil {
		t.Fatal(err)
	}
	var all measure.Verdicts
	for _, trial := range trials {
		if trial.Table.Name == "reverse_mimicry_PDFembed" { // the reader judges the embedded PDF by itself
			continue
		}
		var scenario measure.Verdicts
		for _, row := range trial.Table.Rows {
			verdict := trial.Classifier.Classify(row.Values, traintest.DefaultThresholds()).Verdict
			scenario.Add(verdict, 1)
			all.Add(verdict, 1)
		}
		atLeast(t, trial.Table.Name+" stopped", stopped(scenario), 90)
	}
	atLeast(t, "all stopped", stopped(all), 98)
}
