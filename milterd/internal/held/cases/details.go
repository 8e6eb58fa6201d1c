package cases

import (
	"cmp"
	"context"
	"database/sql"
	"encoding/json"
	"slices"
	"time"

	"pdfverdict/milterd/internal/policy"
)

// Details is a case with all that is known of it.
type Details struct {
	Case
	Report policy.Report
	Rows   []Row
	Events []Event
}

// Event is an entry of the audit record.
type Event struct {
	At    time.Time `json:"at"`
	Actor string    `json:"actor"`
	What  string    `json:"what"`
}

// Details returns one case in full.
func (s *Store) Details(ctx context.Context, id ID) (d Details, err error) {
	if d.Case, err = s.Get(ctx, id); err != nil {
		return d, err
	}
	if d.Rows, err = s.rows(ctx, `case_id = $1 ORDER BY pdf`, id); err != nil {
		return d, err
	}
	if d.Events, err = s.events(ctx, id); err != nil {
		return d, err
	}
	err = s.each(ctx, func(rows *sql.Rows) error {
		var report []byte
		if err := rows.Scan(&report); err != nil {
			return err
		}
		return json.Unmarshal(report, &d.Report)
	}, `SELECT report FROM reports WHERE case_id = $1`, id)
	return d, err
}

func (s *Store) events(ctx context.Context, id ID) (events []Event, err error) {
	err = s.each(ctx, func(rows *sql.Rows) error {
		var e Event
		var at int64
		err := rows.Scan(&at, &e.Actor, &e.What)
		e.At = time.Unix(0, at)
		events = append(events, e)
		return err
	}, `SELECT at_nano, actor, what FROM events WHERE case_id = $1 ORDER BY at_nano`, id)
	return events, err
}

// WorstPDFs returns as many PDFs as a person will read about, worst first.
func (d Details) WorstPDFs() []policy.PDF {
	const most = 20
	pdfs := slices.Clone(d.Report.PDFs)
	slices.SortStableFunc(pdfs, func(a, b policy.PDF) int {
		return cmp.Compare(slices.Index(policy.Verdicts, b.Verdict), slices.Index(policy.Verdicts, a.Verdict))
	})
	return pdfs[:min(len(pdfs), most)]
}

// Files names the worst PDFs, each by the attachment that it came in.
func (d Details) Files() (names []string) {
	for _, pdf := range d.WorstPDFs() {
		name := cmp.Or(pdf.Name, "(no name)")
		if len(pdf.Inside) > 0 {
			name += " in " + pdf.Inside[0]
		}
		names = append(names, name)
	}
	return names
}

// Row returns the columns of one of the case's PDFs, if it was read.
func (d Details) Row(pdf policy.PDF) (Row, bool) {
	at := slices.IndexFunc(d.Rows, func(r Row) bool { return r.SHA256 == pdf.SHA256 })
	if at < 0 {
		return Row{}, false
	}
	return d.Rows[at], true
}
