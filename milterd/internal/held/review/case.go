package review

import (
	"context"
	"errors"
	"net/http"

	"pdfverdict/milterd/internal/held/cases"
	"pdfverdict/milterd/internal/policy"
)

type casePage struct {
	cases.Details
	Back    view
	Preview *cases.Preview
	// NoPreview says why there is none.
	NoPreview string
	PDFs      []explainedPDF
	More      int // PDFs that are not shown
}

type explainedPDF struct {
	policy.PDF
	Explanation []string
	// Label is what training takes the PDF for, and LabelFrom the case that says so.
	Label     cases.Label
	LabelFrom cases.ID
}

func (s *server) showCase(w http.ResponseWriter, r *http.Request, who *user) {
	p, err := s.loadCase(r.Context(), who, parseID(r.FormValue("id")))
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

func (s *server) loadCase(ctx context.Context, who *user, id cases.ID) (p casePage, err error) {
	if s.Previews && who.View {
		// First, so that the history below has this look.
		if p.Preview, err = who.store.Look(ctx, who.actor(), id); err != nil {
			return p, err
		}
	}
	if p.Details, err = who.store.Details(ctx, id); err != nil {
		return p, err
	}
	p.NoPreview = s.whyNoPreview(who, p.Case)
	for _, pdf := range p.WorstPDFs() {
		shown := explainedPDF{PDF: pdf}
		if row, ok := p.Row(pdf); ok && pdf.Verdict != policy.Clean {
			shown.Explanation = s.Explain(row)
		}
		if shown.Label, shown.LabelFrom, err = who.store.LatestLabel(ctx, pdf.SHA256); err != nil {
			return p, err
		}
		p.PDFs = append(p.PDFs, shown)
	}
	p.More = len(p.Report.PDFs) - len(p.PDFs)
	return p, nil
}

func (s *server) whyNoPreview(who *user, c cases.Case) string {
	switch {
	case !s.Previews || c.State != cases.Held:
		return ""
	case !who.View:
		return "This login may not view messages. The operator can allow it with “milterd review grant " + who.Name + " --view”."
	}
	return "The pictures of this message are not ready yet. The mail host's timer usually prepares them within a minute."
}
