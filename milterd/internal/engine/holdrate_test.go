//go:build corpus

package engine_test

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"pdfverdict/classify"
	"pdfverdict/classify/train"
	"pdfverdict/classify/train/table"
	"pdfverdict/config"
	"pdfverdict/features"
	"pdfverdict/features/raw"
	"pdfverdict/milterd/internal/engine"
	"pdfverdict/milterd/internal/policy"
	"pdfverdict/milterd/internal/scan"
)

func inData(t *testing.T, pattern string) []string {
	t.Helper()
	paths, _ := filepath.Glob(filepath.Join(os.Getenv("PDFVERDICT_DATA"), pattern))
	if len(paths) == 0 {
		t.Fatalf("nothing matches %s: set PDFVERDICT_DATA to the data folder", pattern)
	}
	return paths
}

func contents(t *testing.T, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// trainingTables returns what `make model` gives the layout and keywords views.
func trainingTables(t *testing.T) []*table.Table {
	t.Helper()
	ours := []string{"../../../classify/train/producers/producers.csv", "../../../classify/train/producers/debian.csv.gz"}
	var tables []*table.Table
	for _, path := range slices.Concat(inData(t, "tables/layout/*"), inData(t, "tables/keywords/*"), ours) {
		read, err := table.Read(path)
		if err != nil {
			t.Fatal(err)
		}
		tables = append(tables, read)
	}
	documents := &table.Table{Name: "documents", Columns: slices.Clone(raw.Columns)}
	for _, path := range inData(t, "documents/*/*.pdf") {
		row := table.Row{Source: filepath.Base(filepath.Dir(path)), Label: table.Benign, Values: raw.Pass(contents(t, path)).Columns}
		documents.Rows = append(documents.Rows, row)
	}
	return append(tables, documents)
}

// policyWithout trains the default recipe on all but the rows of some sources.
// The letter view is the embedded one.
func policyWithout(t *testing.T, tables []*table.Table, sources []string) *policy.Policy {
	t.Helper()
	var rest []*table.Table
	for _, whole := range tables {
		rows := slices.DeleteFunc(slices.Clone(whole.Rows), func(row table.Row) bool { return slices.Contains(sources, row.Source) })
		if whole.Name == "modern-ben" && len(rows) == len(whole.Rows) {
			t.Fatalf("the table has no row of %v", sources)
		}
		rest = append(rest, &table.Table{Name: whole.Name, Columns: whole.Columns, Rows: rows})
	}
	materials, err := train.Gather(rest, engine.Views())
	if err != nil {
		t.Fatal(err)
	}
	model, err := train.Fit(materials, train.DefaultRecipe, train.Options{Seed: 1})
	if err != nil {
		t.Fatal(err)
	}
	if err := model.AddLetterView(); err != nil {
		t.Fatal(err)
	}
	classifier, err := model.Bind(features.Columns)
	if err != nil {
		t.Fatal(err)
	}
	return &policy.Policy{Config: config.Default(), Classifier: classifier}
}

// holdCount counts ordinary files by what becomes of them.
type holdCount struct{ files, doubted, held, scripted int }

func (c *holdCount) judge(t *testing.T, p *policy.Policy, path string) {
	t.Helper()
	read := scan.New(engine.WorkerSettings(p.Config).Scan).Scan(scan.Input{Data: contents(t, path), Name: filepath.Base(path)})
	report := p.Judge(read, policy.Envelope{})
	c.files++
	if slices.ContainsFunc(report.PDFs, func(pdf policy.PDF) bool { return string(pdf.ModelVerdict) != string(classify.Clean) }) {
		c.doubted++
	}
	if slices.ContainsFunc(report.PDFs, namesAScript) {
		c.scripted++
	}
	if report.Action != config.Accept {
		c.held++
		worst, _ := report.Worst()
		t.Logf("held %s: %s; %s", path, report.Reason, worst.SecondOpinion)
	}
	if report.Verdict == policy.Malicious {
		t.Errorf("%s is called malicious", path)
	}
}

// namesAScript is the rule "hold any file with a script", on the raw bytes.
func namesAScript(pdf policy.PDF) bool {
	return pdf.Columns != nil && pdf.Columns[slices.Index(features.Columns, "count_javascript")] > 0
}

func TestOrdinaryFilesFromUnseenSourcesAreDelivered(t *testing.T) {
	const folds = 5
	tables := trainingTables(t)
	var sources [folds][]string
	for i, folder := range slices.Concat(inData(t, "pdf/*"), inData(t, "documents/*")) {
		sources[i%folds] = append(sources[i%folds], filepath.Base(folder))
	}
	var c holdCount
	for _, unseen := range sources {
		p := policyWithout(t, tables, unseen)
		for _, source := range unseen {
			for _, path := range inData(t, filepath.Join("*", source, "*.pdf")) {
				c.judge(t, p, path)
			}
		}
	}
	t.Logf("of %d files the model doubts %d and %d are held; holding any file with a script would hold %d", c.files, c.doubted, c.held, c.scripted)
	if float64(c.held) > 0.0008*float64(c.files) {
		t.Error("more than 0.08% are held")
	}
}
