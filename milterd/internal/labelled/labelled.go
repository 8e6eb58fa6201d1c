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
	Subject   string // empty for a file that is no message
	Malicious bool
	Report    policy.Report
}

// Empty reports whether no path was named.
func (p Paths) Empty() bool { return len(p.Benign)+len(p.Malicious) == 0 }

// Judge calls each for every file and message, the benign first.
func (p Paths) Judge(ctx context.Context, e *engine.Engine, each func(Item) error) error {
	for i, root := range slices.Concat(p.Benign, p.Malicious) {
		_, err := e.Scan(ctx, []string{root}, func(j engine.Judged) error {
			return each(Item{Root: root, Path: j.Path, Subject: j.Subject, Malicious: i >= len(p.Benign), Report: j.Report})
		})
		if err != nil {
			return err
		}
	}
	return nil
}
