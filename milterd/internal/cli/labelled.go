package cli

import (
	"context"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"pdfverdict/classify/train/table"
	"pdfverdict/milterd/internal/engine"
	"pdfverdict/milterd/internal/policy"
)

// labelledPaths is an operator's own mail and PDFs, as `train` and `eval` take them.
type labelledPaths struct {
	benign, malicious []string
}

// labelledItem is one judged file or message.
type labelledItem struct {
	root      string // as it was given on the command line
	path      string
	malicious bool
	report    policy.Report
}

func (l *labelledPaths) addFlags(cmd *cobra.Command) {
	cmd.Flags().StringArrayVar(&l.benign, "benign", nil, "a folder, mbox or file of harmless mail or PDFs at `PATH`; may be repeated")
	cmd.Flags().StringArrayVar(&l.malicious, "malicious", nil, "a folder, mbox or file of malicious mail or PDFs at `PATH`; may be repeated")
}

func (l labelledPaths) empty() bool { return len(l.benign)+len(l.malicious) == 0 }

// judge calls each for every file and message, the benign first.
func (l labelledPaths) judge(ctx context.Context, e *engine.Engine, each func(labelledItem) error) error {
	for i, root := range slices.Concat(l.benign, l.malicious) {
		err := e.JudgePaths(ctx, []string{root}, func(path string, report policy.Report) error {
			return each(labelledItem{root, path, i >= len(l.benign), report})
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// readTables says what it left out or took as missing.
func readTables(paths []string, notes io.Writer) ([]*table.Table, error) {
	var tables []*table.Table
	for _, path := range paths {
		t, err := readTable(path)
		if err != nil {
			return nil, err
		}
		for _, note := range t.Notes() {
			fmt.Fprintln(notes, printable(note))
		}
		tables = append(tables, t)
	}
	return tables, nil
}

func readTable(path string) (*table.Table, error) {
	if path == engine.StandardInput {
		return table.Parse("stdin", os.Stdin)
	}
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return nil, fmt.Errorf("%s is a folder: name the tables in it, or give mail and PDFs with --benign or --malicious", path)
	}
	return table.Read(path)
}
