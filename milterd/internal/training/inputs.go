package training

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"pdfverdict/classify/train/table"
	"pdfverdict/config"
	"pdfverdict/features"
	"pdfverdict/features/link"
	"pdfverdict/milterd/internal/engine"
	"pdfverdict/milterd/internal/labelled"
	"pdfverdict/milterd/internal/policy"
)

// tables turns every kind of input into tables.
func (r Request) tables(ctx context.Context, cfg *config.Config) ([]*table.Table, error) {
	tables, err := labelled.ReadTables(r.Tables, r.Note)
	if err != nil {
		return nil, err
	}
	mail := &mailRows{note: r.Note, byRoot: map[string][]table.Row{}, bySHA256: map[string]fileLabel{}}
	if !r.Mail.Empty() {
		own, err := mail.read(ctx, cfg, r.Mail)
		if err != nil {
			return nil, err
		}
		tables = append(tables, own...)
	}
	if !r.Cases {
		return tables, nil
	}
	reviewed, err := labelled.Cases(ctx, cfg)
	if err != nil {
		return nil, err
	}
	if len(reviewed.Rows) == 0 {
		return nil, errors.New("no held PDF has been marked as benign or malicious yet: label some cases, or leave out --cases")
	}
	if mail.overrule(reviewed); len(reviewed.Rows) > 0 {
		tables = append(tables, reviewed)
	}
	return tables, nil
}

// mailRows collects a row for each PDF under --benign and --malicious.
type mailRows struct {
	note     func(string)
	byRoot   map[string][]table.Row
	bySHA256 map[string]fileLabel
}

// fileLabel is the label of a PDF, and where the PDF was found.
type fileLabel struct {
	label table.Label
	path  string
}

// read returns a table for each path that was labelled.
func (m *mailRows) read(ctx context.Context, cfg *config.Config, mail labelled.Paths) ([]*table.Table, error) {
	e, err := engine.New(cfg)
	if err != nil {
		return nil, err
	}
	defer e.Close()
	if err := mail.Judge(ctx, e, m.add); err != nil {
		return nil, err
	}
	var tables []*table.Table
	for _, root := range slices.Concat(mail.Benign, mail.Malicious) {
		if len(m.byRoot[root]) == 0 {
			return nil, fmt.Errorf("%s holds no PDF that can be read: name PDFs, or mail that has some", root)
		}
		tables = append(tables, &table.Table{Name: root, Columns: slices.Clone(features.Columns), Rows: m.byRoot[root]})
	}
	return tables, nil
}

func (m *mailRows) add(item labelled.Item) error {
	pdfs, label := lessonsOf(item)
	if len(pdfs) == 0 && item.Report.Verdict != policy.None {
		m.note(item.Path + ": left out: " + link.Defang(item.Report.Reason))
	}
	for _, pdf := range pdfs {
		if earlier, seen := m.bySHA256[pdf.SHA256]; seen && earlier.label != label {
			return fmt.Errorf("the same PDF is benign in %s and malicious in %s: remove one of them", earlier.path, item.Path)
		}
		m.bySHA256[pdf.SHA256] = fileLabel{label, item.Path}
		m.byRoot[item.Root] = append(m.byRoot[item.Root], table.Row{Name: item.Path, Source: item.Root, Label: label, Values: pdf.Columns})
	}
	return nil
}

// overrule drops a case's row if --benign or --malicious gives the same PDF the other
// label. That is no error, since a case's label cannot always be changed.
func (m *mailRows) overrule(reviewed *table.Table) {
	reviewed.Rows = slices.DeleteFunc(reviewed.Rows, func(row table.Row) bool {
		file, seen := m.bySHA256[row.Name]
		contradicted := seen && file.label != row.Label
		if contradicted {
			m.note(file.path + ": a case gives this PDF the other label, and is left out")
		}
		return contradicted
	})
}

// lessonsOf returns the PDFs that an item's label is true of. A malicious message
// may also carry decoys, so only its worst PDF counts.
func lessonsOf(item labelled.Item) ([]policy.PDF, table.Label) {
	pdfs, label := slices.Clone(item.Report.PDFs), table.Benign
	if item.Malicious {
		label = table.Malicious
		if worst, ok := item.Report.Worst(); ok {
			pdfs = []policy.PDF{worst}
		}
	}
	return slices.DeleteFunc(pdfs, func(pdf policy.PDF) bool {
		return len(pdf.Columns) == 0 || pdf.Verdict == policy.Unscanned
	}), label
}
