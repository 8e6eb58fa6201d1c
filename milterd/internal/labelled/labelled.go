// Package labelled reads what an operator has called benign or malicious, as
// train and eval take it: their own mail and PDFs, tables, and reviewed cases.
package labelled

import (
	"context"
	"slices"

	"pdfverdict/milterd/internal/engine"
	"pdfverdict/milterd/internal/policy"
)

// Paths name folders, mboxes and files of mail or PDFs.
type Paths struct {
	Benign, Malicious []string
}

// Item is one judged file or message.
type Item struct {
	Root      string // as it was given on the command line
	Path      string
	Malicious bool
	Report    policy.Report
}

// Empty reports whether no path was named.
func (p Paths) Empty() bool { return len(p.Benign)+len(p.Malicious) == 0 }

// Judge calls each for every file and message, the benign first.
func (p Paths) Judge(ctx context.Context, e *engine.Engine, each func(Item) error) error {
	for i, root := range slices.Concat(p.Benign, p.Malicious) {
		err := e.JudgePaths(ctx, []string{root}, func(path string, report policy.Report) error {
			return each(Item{root, path, i >= len(p.Benign), report})
		})
		if err != nil {
			return err
		}
	}
	return nil
}
