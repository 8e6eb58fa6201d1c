// Package training is the work of the command train: it turns an operator's
// tables, mail and cases into rows, has package train learn them, and saves the
// model unless it would do harm. Start at Run.
package training

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"pdfverdict/classify"
	"pdfverdict/classify/train"
	"pdfverdict/classify/train/table"
	"pdfverdict/config"
	"pdfverdict/milterd/internal/engine"
	"pdfverdict/milterd/internal/labelled"
	"pdfverdict/milterd/internal/policy"
)

// Request says what to learn from, and how.
type Request struct {
	Tables []string
	Mail   labelled.Paths
	Cases  bool // the decisions on held mail
	// Improve teaches the configured model. Otherwise Recipe fits a new one.
	Improve bool
	Recipe  string
	Options train.Options
	Output  string
	// Note is told what was left out, and why. A note may quote a stranger's text.
	Note func(string)
}

// Result is what Run made.
type Result struct {
	Saved
	// Changes compare the configured model with the new one, even if that was refused.
	Changes []train.Change
}

// Run trains a model and writes it to the request's Output.
func Run(ctx context.Context, cfg *config.Config, r Request) (result Result, err error) {
	if err := checkModelPath(r.Output); err != nil {
		return result, err
	}
	tables, err := r.tables(ctx, cfg)
	if err != nil {
		return result, err
	}
	fit := r.fitNew
	if r.Improve {
		fit = r.fitImproved
	}
	var model *classify.Model
	if model, result.Changes, err = fit(cfg, tables); err == nil {
		result.Saved, err = save(model, r.Output, cfg.Model.Path)
	}
	return result, err
}

func (r Request) fitNew(cfg *config.Config, tables []*table.Table) (*classify.Model, []train.Change, error) {
	views, err := train.ViewsFor(tables, engine.Views())
	if err != nil {
		return nil, nil, err
	}
	materials, err := train.Gather(tables, views)
	if err != nil {
		return nil, nil, err
	}
	model, err := train.Fit(materials, r.Recipe, r.Options)
	if err != nil {
		return nil, nil, err
	}
	if warning := weakness(materials); warning != "" {
		r.Note(warning)
	}
	// A new model may be just what replaces one that no longer loads.
	if old, err := engine.LoadModel(cfg); err == nil {
		return model, train.Compare(old, model, materials, policy.ModelThresholds(cfg.Thresholds)), nil
	}
	return model, nil, nil
}

// weakness warns of a view with too few rows to learn from.
func weakness(materials []train.Material) string {
	for _, m := range materials {
		if benign, malicious := m.Set.Count(); m.Weak() {
			return fmt.Sprintf("warning: view %s has %d benign and %d malicious rows, and under %d of either makes a weak model: use --improve instead",
				m.View, benign, malicious, train.EnoughRows)
		}
	}
	return ""
}

func (r Request) fitImproved(cfg *config.Config, tables []*table.Table) (*classify.Model, []train.Change, error) {
	old, err := engine.LoadModel(cfg)
	if err != nil {
		return nil, nil, err
	}
	if tables = separateLures(tables, r.Note); len(tables) == 0 {
		return nil, nil, errors.New("nothing was written: no file is left to learn from")
	}
	materials, err := train.Gather(tables, old.Views)
	if err != nil {
		return nil, nil, err
	}
	thresholds := policy.ModelThresholds(cfg.Thresholds)
	twins, lessons := honestTwins(tables, old, thresholds), materials
	if len(twins.Rows) > 0 {
		if lessons, err = train.Gather(append(tables, twins), old.Views); err != nil {
			return nil, nil, err
		}
	}
	model, err := train.Improve(old, lessons, r.Options)
	if err != nil {
		return nil, nil, err
	}
	changes := train.Compare(old, model, materials, thresholds)
	if err := cmp.Or(train.Harm(changes), checkTwins(twins, model, thresholds)); err != nil {
		return nil, changes, fmt.Errorf("nothing was written: %w", err)
	}
	return model, changes, nil
}
