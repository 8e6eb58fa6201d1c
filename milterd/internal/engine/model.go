package engine

import (
	"fmt"
	"slices"
	"strings"

	"pdfverdict/classify"
	"pdfverdict/config"
	"pdfverdict/features"
	"pdfverdict/features/letter"
	"pdfverdict/features/raw"
)

// LoadModel reads the configured model, or the embedded one.
func LoadModel(cfg *config.Config) (*classify.Model, error) {
	if cfg.Model.Path == "" {
		return classify.Default()
	}
	model, err := classify.Load(cfg.Model.Path)
	if err != nil {
		return nil, err
	}
	return model, model.AddLetterView()
}

// LoadClassifier refuses a model that it could only use in part.
func LoadClassifier(cfg *config.Config) (*classify.Model, *classify.Classifier, error) {
	model, err := LoadModel(cfg)
	if err != nil {
		return nil, nil, err
	}
	classifier, err := model.Bind(features.Columns)
	if err == nil && len(classifier.Missing()) > 0 {
		err = fmt.Errorf("it needs %s", strings.Join(classifier.Missing(), ", "))
	}
	if err != nil {
		return nil, nil, fmt.Errorf("model %s cannot judge files: %w; train it on the columns that 'milterd features' prints", cfg.Model.Path, err)
	}
	return model, classifier, nil
}

// Views divides the columns that we extract among the views of the model.
func Views() []classify.View {
	firstKeyword := slices.Index(raw.Columns, "pdfsize")
	return []classify.View{
		{Name: "layout", Columns: raw.Columns[:firstKeyword]},
		{Name: "keywords", Columns: raw.Columns[firstKeyword:]},
		{Name: classify.LetterView, Columns: letter.Columns},
	}
}
