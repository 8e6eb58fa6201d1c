package evaluation

import (
	"context"
	"path/filepath"

	"pdfverdict/classify"
	"pdfverdict/classify/train/measure"
	"pdfverdict/classify/train/report"
	"pdfverdict/classify/train/table"
	"pdfverdict/config"
	"pdfverdict/features"
	"pdfverdict/features/link"
	"pdfverdict/milterd/internal/engine"
	"pdfverdict/milterd/internal/held/cases"
	"pdfverdict/milterd/internal/labelled"
	"pdfverdict/milterd/internal/policy"
)

func (ev *Result) measureTablesAndMail(ctx context.Context, cfg *config.Config, tables []*table.Table, mail labelled.Paths) error {
	e, err := engine.New(cfg)
	if err != nil {
		return err
	}
	defer e.Close()
	if err := ev.addTables(e.Model, tables); err != nil {
		return err
	}
	return ev.addMail(ctx, e, mail)
}

// addMail counts each message or file once, by what the daemon would do with it.
// Its score, votes and columns are those of its worst PDF.
func (ev *Result) addMail(ctx context.Context, e *engine.Engine, mail labelled.Paths) error {
	worstPDFs := &table.Table{Columns: features.Columns} // for the columns' importance
	p := e.PolicyNow()
	err := mail.Judge(ctx, e, func(item labelled.Item) error {
		if item.Report.Verdict == policy.None {
			ev.NoPDF++
			return nil
		}
		worst, _ := item.Report.Worst()
		outcome := measure.Outcome{Malicious: item.Malicious}
		outcome.Verdict, outcome.Score, outcome.Votes = countedVerdict(item.Report), worst.Score, worst.Votes
		if worst.Columns != nil {
			row := table.Row{Source: filepath.Dir(item.Path), Values: worst.Columns}
			worstPDFs.Rows = append(worstPDFs.Rows, row)
			outcome.Group = groupOf(row, ev.By)
		}
		ev.AddFile(item.Root, report.File{
			Path: item.Path, Subject: link.Defang(cases.Clip(item.Subject, 80)), Verdict: string(item.Report.Verdict), Why: link.Defang(item.Report.Why()),
		}, outcome)
		ev.Sweep.Add(item.Malicious, func(t classify.Thresholds) classify.Verdict {
			return countedVerdict(p.JudgeAgain(item.Report, policy.Envelope{}, t))
		})
		return nil
	})
	ev.trials = append(ev.trials, measure.Trial{Table: worstPDFs, Classifier: e.Classifier})
	return err
}

func groupOf(row table.Row, by measure.Grouping) string {
	alone := &table.Table{Columns: features.Columns, Rows: []table.Row{row}}
	return by.Groups(alone)[0]
}

// countedVerdict counts whatever is delivered as clean, and whatever is stopped without
// being called malicious as uncertain.
func countedVerdict(r policy.Report) classify.Verdict {
	switch {
	case r.Action == config.Accept:
		return classify.Clean
	case r.Verdict == policy.Malicious:
		return classify.Malicious
	}
	return classify.Uncertain
}
