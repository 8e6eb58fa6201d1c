package training

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pdfverdict/classify"
	"pdfverdict/classify/train"
	"pdfverdict/classify/train/table"
	"pdfverdict/config"
	"pdfverdict/features"
	"pdfverdict/features/pdftest"
	"pdfverdict/milterd/internal/engine/enginetest"
	"pdfverdict/milterd/internal/labelled"
	"pdfverdict/milterd/internal/policy"
)

// quietLure has none of the usual words, so the embedded model passes it.
func quietLure(lot, phone string) pdftest.Letter {
	return pdftest.Letter{From: "kim.orders@gmail.com", Text: "Harbour Wine Club\nLot " + lot + " was knocked down to you at Sunday's auction.\n" +
		"Six cases of claret, $1,840.00, leave the cellar tomorrow.\nIf the paddle was somebody else's, ring " + phone + "."}
}

func TestLearningALureStopsItsKinAndSparesItsProducer(t *testing.T) {
	reported, kin := quietLure("41", "808 555 0142"), quietLure("77", "+1 415 555 0177")
	if report := enginetest.JudgeFrom(t, enginetest.New(t, ""), kin.From, kin.Document().Bytes()); report.Verdict != policy.Clean {
		t.Fatalf("the embedded model gives %s, so the test shows nothing", report.Verdict)
	}
	lure, path := tempFile(t, enginetest.MailFrom(reported.From, reported.Document().Bytes())), filepath.Join(t.TempDir(), "local.model")
	result, err := Run(t.Context(), config.Default(), Request{
		Mail: labelled.Paths{Malicious: []string{lure}}, Improve: true, Options: train.Options{Seed: 1}, Output: path, Note: func(string) {},
	})
	if err != nil {
		t.Fatal(err)
	}
	if len(result.Changes) == 0 || slices.ContainsFunc(result.Changes, func(c train.Change) bool { return c.View != classify.LetterView }) {
		t.Errorf("other views than the letter's have learnt: %+v", result.Changes)
	}
	e := enginetest.New(t, "model.path = '"+path+"'")
	if report := enginetest.JudgeFrom(t, e, kin.From, kin.Document().Bytes()); enginetest.LureFinding(report).ID != "lure-callback" {
		t.Errorf("its kin is %s", report.Verdict)
	}
	for _, honest := range pdftest.HonestLetters() {
		if report := enginetest.JudgeFrom(t, e, honest.From, honest.Document().Bytes()); report.Verdict != policy.Clean {
			t.Errorf("%s: %s (%s)", honest.Name, report.Verdict, report.Reason)
		}
	}
}

// condemnAll is a view's predictor that calls everything malicious.
type condemnAll struct{}

func (condemnAll) Predict([]float64) (votes, score float64) { return 1, 1 }

func TestAModelThatCondemnsTheHonestTwinIsRefused(t *testing.T) {
	old, err := classify.Default()
	if err != nil {
		t.Fatal(err)
	}
	row := table.Row{Name: "packed.pdf", Label: table.Malicious, Values: enginetest.JudgeMailed(t, enginetest.New(t, ""), "", pdftest.PackedScript()).PDFs[0].Columns}
	thresholds := policy.ModelThresholds(config.Default().Thresholds)
	twins := honestTwins([]*table.Table{{Columns: features.Columns, Rows: []table.Row{row}}}, old, thresholds)
	ruined := &classify.Model{Views: slices.Clone(old.Views)}
	ruined.Views[0].Predictor = condemnAll{}
	if err := checkTwins(twins, ruined, thresholds); err == nil || !strings.Contains(err.Error(), "packed.pdf would hold honest files") {
		t.Errorf("got %v", err)
	}
}

func TestAModelWithoutALetterViewGetsTheEmbeddedOne(t *testing.T) {
	model, err := classify.Default()
	if err != nil {
		t.Fatal(err)
	}
	model.Views = slices.DeleteFunc(model.Views, func(v classify.View) bool { return v.Name == classify.LetterView })
	data, err := model.Encode()
	if err != nil {
		t.Fatal(err)
	}
	path := filepath.Join(t.TempDir(), "two-views.model")
	if err := replaceFile(path, data); err != nil {
		t.Fatal(err)
	}
	lure := pdftest.Lure()
	if report := enginetest.JudgeFrom(t, enginetest.New(t, "model.path = '"+path+"'"), lure.From, lure.Document().Bytes()); enginetest.LureFinding(report).ID != lure.Finding {
		t.Errorf("got %s (%s)", report.Verdict, report.Reason)
	}
}
