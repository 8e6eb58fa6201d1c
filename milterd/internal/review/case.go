package review

import (
	"context"
	"errors"
	"net/http"

	"pdfverdict/milterd/internal/cases"
	"pdfverdict/milterd/internal/policy"
)

type casePage struct {
	cases.Details
	Back view
	PDFs []explainedPDF
	More int // PDFs that are not shown
}

type explainedPDF struct {
	policy.PDF
	Explanation []string
	// Label is what training takes the PDF for, and LabelFrom the case that says so.
	Label     cases.Label
	LabelFrom cases.ID
}

func (s *server) showCase(w http.ResponseWriter, r *http.Request, who *session) {
	p, err := s.loadCase(r.Context(), parseID(r.FormValue("id")))
	switch {
	case errors.Is(err, cases.ErrNoCase):
		s.refuse(w, http.StatusNotFound, who, "There is no such case. A closed case is dropped after the retention time.")
	case err != nil:
		s.storeDown(w, who, err)
	default:
		p.Back = viewOf(r.URL.Query())
		s.render(w, http.StatusOK, "case", page{Title: "Case " + p.QueueID, Session: who, Body: p})
	}
}

func (s *server) loadCase(ctx context.Context, id cases.ID) (p casePage, err error) {
	if p.Details, err = s.Store.Details(ctx, id); err != nil {
		return p, err
	}
	for _, pdf := range p.WorstPDFs() {
		shown := explainedPDF{PDF: pdf}
		if row, ok := p.Row(pdf); ok && pdf.Verdict != policy.Clean {
			shown.Explanation = s.Explain(row)
		}
		if shown.Label, shown.LabelFrom, err = s.Store.LatestLabel(ctx, pdf.SHA256); err != nil {
			return p, err
		}
		p.PDFs = append(p.PDFs, shown)
	}
	p.More = len(p.Report.PDFs) - len(p.PDFs)
	return p, nil
}
