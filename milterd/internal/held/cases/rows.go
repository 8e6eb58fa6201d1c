package cases

import (
	"context"
	"crypto/sha256"
	"database/sql"
	"encoding/hex"
	"encoding/json"
	"slices"
	"strings"

	"pdfverdict/milterd/internal/policy"
)

// Row is the columns of one PDF, under the names they had when it was held.
type Row struct {
	SHA256  string
	Label   Label
	Columns []string
	Values  []float64
}

// In returns the values in the order of columns, or false if the row lacks one.
func (r Row) In(columns []string) ([]float64, bool) {
	if slices.Equal(columns, r.Columns) {
		return r.Values, true
	}
	values := make([]float64, len(columns))
	for i, name := range columns {
		at := slices.Index(r.Columns, name)
		if at < 0 {
			return nil, false
		}
		values[i] = r.Values[at]
	}
	return values, true
}

// insertRows leaves out PDFs that were not read, since a decision on one says
// nothing about its columns.
func (s *Store) insertRows(ctx context.Context, tx *sql.Tx, id ID, report policy.Report) error {
	names := strings.Join(s.columns, "\n")
	digest := sha256.Sum256([]byte(names))
	set := hex.EncodeToString(digest[:8])
	if _, err := tx.ExecContext(ctx, `INSERT INTO column_sets VALUES ($1, $2) ON CONFLICT (id) DO NOTHING`, set, names); err != nil {
		return err
	}
	worst, _ := report.Worst()
	for i, pdf := range report.PDFs {
		if len(pdf.Columns) == 0 || len(pdf.Columns) != len(s.columns) ||
			pdf.Verdict == policy.Unscanned || pdf.Verdict == policy.Encrypted {
			continue
		}
		numbers, err := json.Marshal(pdf.Columns)
		if err != nil {
			return err
		}
		blamed := pdf.SHA256 == worst.SHA256 && pdf.Verdict != policy.Clean
		if _, err := tx.ExecContext(ctx, `INSERT INTO feature_rows (case_id, pdf, sha256, worst, column_set, numbers)
			VALUES ($1, $2, $3, $4, $5, $6)`, id, i, pdf.SHA256, blamed, set, string(numbers)); err != nil {
			return err
		}
	}
	return nil
}

// LatestLabel returns the label under which a PDF is trained on, if any, and
// the case that gave it. That case may have been dropped since.
func (s *Store) LatestLabel(ctx context.Context, sha256 string) (label Label, from ID, err error) {
	where := s.where(Filter{})
	where.add(true, "feature_rows.label <> '' AND sha256 = $%d", Plain(sha256))
	err = s.each(ctx, func(rows *sql.Rows) error { return rows.Scan(&label, &from) },
		`SELECT feature_rows.label, case_id FROM feature_rows LEFT JOIN cases ON id = case_id`+where.sql+
			` ORDER BY labelled_at DESC, case_id DESC LIMIT 1`, where.args...)
	return label, from, err
}

// LabelledRows returns a row for each PDF that someone has labelled. Where one
// PDF was labelled in two cases, the later label counts.
func (s *Store) LabelledRows(ctx context.Context) ([]Row, error) {
	rows, err := s.rows(ctx, `label <> '' ORDER BY sha256, labelled_at DESC, case_id DESC`)
	return slices.CompactFunc(rows, func(a, b Row) bool { return a.SHA256 == b.SHA256 }), err
}

func (s *Store) rows(ctx context.Context, where string, args ...any) ([]Row, error) {
	var found []Row
	columns := map[string][]string{}
	err := s.each(ctx, func(rows *sql.Rows) error {
		var r Row
		var names, numbers string
		if err := rows.Scan(&r.SHA256, &r.Label, &names, &numbers); err != nil {
			return err
		}
		if columns[names] == nil {
			columns[names] = splitLines(names)
		}
		r.Columns = columns[names]
		if json.Unmarshal([]byte(numbers), &r.Values) == nil && len(r.Values) == len(r.Columns) {
			found = append(found, r)
		}
		return nil
	}, `SELECT sha256, label, names, numbers FROM feature_rows JOIN column_sets ON column_sets.id = column_set WHERE `+where, args...)
	return found, err
}

func splitLines(text string) []string {
	if text == "" {
		return nil
	}
	return strings.Split(text, "\n")
}
