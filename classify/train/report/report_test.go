package report

import (
	"encoding/json"
	"io"
	"regexp"
	"strings"
	"testing"

	"golang.org/x/net/html"

	"pdfverdict/classify"
	"pdfverdict/classify/train/measure"
)

const hostile = "<script>\x1b[2J&"

func sample(benign, malicious []float64) *Report {
	r := &Report{Model: "abcd", By: measure.ByRow, Thresholds: classify.Thresholds{MaliciousScore: 0.62, MinAgreement: 0.5}, Skipped: 2}
	for _, score := range benign {
		r.Add(hostile, measure.Outcome{Opinion: r.Thresholds.Judge(score, score)})
	}
	for _, score := range malicious {
		r.Add("caught", measure.Outcome{Malicious: true, Opinion: r.Thresholds.Judge(score, score)})
	}
	return r
}

func written(t *testing.T, write func(io.Writer) error) string {
	t.Helper()
	var out strings.Builder
	if err := write(&out); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestText(t *testing.T) {
	text := written(t, sample([]float64{0, 0.1, 0.6}, []float64{1}).WriteText)
	for _, want := range []string{
		`Model abcd on 3 benign and 1 malicious samples. Skipped as unlabelled: 2.`,
		`accuracy +75.00%`, `precision +50.00%`, `benign held +33.33%`, `benign +2 +1\n`, `caught +malicious +0 +0 +1\n`,
	} {
		if !regexp.MustCompile(want).MatchString(text) {
			t.Errorf("%q is not in\n%s", want, text)
		}
	}
	if strings.Contains(text, "\x1b") {
		t.Error("an escape reaches the terminal")
	}
}

func TestJSONHasNullForWhatCannotBeKnown(t *testing.T) {
	var got map[string]any
	if err := json.Unmarshal([]byte(written(t, sample([]float64{0, 0, 0, 0.9}, nil).WriteJSON)), &got); err != nil {
		t.Fatal(err)
	}
	for key, want := range map[string]any{"accuracy": 0.75, "precision": 0.0, "recall": nil, "auc": nil, "held": 0.25, "rows": 4.0, "skipped": 2.0} {
		if value, ok := got[key]; !ok || value != want {
			t.Errorf("%s is %v, want %v", key, value, want)
		}
	}
}

func TestPercentKeepsRareMistakesVisible(t *testing.T) {
	for fraction, want := range map[float64]string{1: "100.00%", 0.99999: "99.9990%", 0.00002: "0.0020%", 0.5: "50.00%"} {
		if got := percent(fraction); got != want {
			t.Errorf("%v is %s, want %s", fraction, got, want)
		}
	}
}

// images returns the text in each picture, and fails if anything in the page could load or run.
func images(t *testing.T, page string) []string {
	t.Helper()
	root, err := html.Parse(strings.NewReader(page))
	if err != nil {
		t.Fatal(err)
	}
	if found := regexp.MustCompile(`<script|https?:| src=|href=|[ ,(]NaN|ZgotmplZ`).FindString(page); found != "" {
		t.Errorf("the page has %q", found)
	}
	var texts []string
	for node := range root.Descendants() {
		switch {
		case node.Type == html.ElementNode && node.Data == "svg":
			texts = append(texts, "")
		case node.Type == html.TextNode && node.Parent.Data == "text":
			texts[len(texts)-1] += node.Data + "\n"
		}
	}
	return texts
}

func TestPageIsSelfContained(t *testing.T) {
	r := sample([]float64{0, 0.1, 0.6}, []float64{0.4, 1})
	r.Importance = []measure.Weight{{Column: "count_js", Shift: 0.2}, {Column: hostile, Shift: 0.1}}
	r.Sweep, r.Notes = measure.NewSweep(r.Thresholds, r.Thresholds), []string{hostile}
	svgs := images(t, written(t, r.WriteHTML))
	if len(svgs) != 6 || !strings.Contains(svgs[3], "2 (66.67%)") || !strings.Contains(svgs[5], "scripts (count_js)") {
		t.Errorf("the pictures say %q", svgs)
	}
}

func TestPageOfVeryFewSamples(t *testing.T) {
	for want, r := range map[int]*Report{3: sample([]float64{0}, nil), 5: sample([]float64{1}, []float64{1})} {
		if got := len(images(t, written(t, r.WriteHTML))); got != want {
			t.Errorf("%d pictures, want %d", got, want)
		}
	}
}

func TestAFigureHasOneInterval(t *testing.T) {
	for _, benignRows := range [][]float64{nil, {0, 0, 0.9}} {
		r := sample(benignRows, nil)
		for i := range 60 {
			score := float64(min(i%5, 1))
			r.AddFile("mail", File{}, measure.Outcome{Malicious: true, Group: string(rune('a' + i%10)), Opinion: r.Thresholds.Judge(score, score)})
		}
		r.AddFile("mail", File{}, measure.Outcome{Opinion: r.Thresholds.Judge(0, 0)})
		text := written(t, r.WriteText)
		row := regexp.MustCompile(`malicious stopped +80.00% +(.*)`).FindStringSubmatch(text)
		if row == nil || !strings.Contains(text, "(80.00%; 95% interval "+row[1]+")") {
			t.Errorf("the sentence and the table differ:\n%s", text)
		}
		if !strings.Contains(text, "0 of 1 benign files and messages (0.00%; 95% interval 0.00% to 79.35%)") {
			t.Errorf("the rows of a table count as mail:\n%s", text)
		}
	}
}
