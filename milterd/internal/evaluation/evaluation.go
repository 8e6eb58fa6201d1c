// Package evaluation is the work of `milterd eval`: it measures the configured
// filter on labelled mail and tables, or a recipe by cross-validation. Start at Run.
//
// A table's rows get the model's verdict alone, from the views whose columns the
// table has. Mail and PDFs get the daemon's, with the findings, the second opinion
// and [actions]. Rules that depend on the envelope do not apply.
package evaluation

import (
	"bytes"
	"context"
	"fmt"
	"os"

	"pdfverdict/classify/train"
	"pdfverdict/classify/train/measure"
	"pdfverdict/classify/train/report"
	"pdfverdict/classify/train/table"
	"pdfverdict/config"
	"pdfverdict/milterd/internal/engine"
	"pdfverdict/milterd/internal/labelled"
	"pdfverdict/milterd/internal/policy"
)

// Request says what to measure.
type Request struct {
	Tables []*table.Table
	Mail   labelled.Paths
	// Cross measures a recipe instead of the model, if it has folds. Its By applies either way.
	Cross train.CrossValidation
	// Sweep adds what other thresholds would do.
	Sweep bool
}

// Result is a report and the rows behind it.
type Result struct {
	report.Report
	trials []measure.Trial
}

// Run starts workers only if there is mail to judge.
func Run(ctx context.Context, cfg *config.Config, request Request) (*Result, error) {
	ev := &Result{}
	ev.By, ev.Thresholds = request.Cross.By, policy.ModelThresholds(cfg.Thresholds)
	if request.Sweep {
		ev.Sweep = measure.NewSweep(ev.Thresholds, policy.ModelThresholds(config.Default().Thresholds))
	}
	switch {
	case request.Cross.Folds > 0:
		request.Cross.Known = engine.Views()
		return ev, ev.crossValidate(request.Cross, request.Tables)
	case request.Mail.Empty():
		return ev, ev.measureTables(cfg, request.Tables)
	}
	return ev, ev.measureTablesAndMail(ctx, cfg, request.Tables, request.Mail)
}

// SavePage writes the report with its charts to an HTML file.
func (ev *Result) SavePage(path string) error {
	ev.Importance = measure.Importance(ev.trials, ev.Thresholds)
	var page bytes.Buffer
	if err := ev.WriteHTML(&page); err != nil {
		return err
	}
	if err := os.WriteFile(path, page.Bytes(), 0o644); err != nil {
		return fmt.Errorf("%w; give --report a file in a folder that you can write to", err)
	}
	return nil
}
