package review

import (
	"cmp"
	"errors"
	"net/http"
	"net/url"
	"strconv"

	"pdfverdict/milterd/internal/cases"
	"pdfverdict/milterd/internal/policy"
)

const pageSize = 50

// view is what the list shows, as its address gives it.
type view struct {
	State, Verdict, Host, Search string
	Before                       cases.ID
}

func viewOf(query url.Values) view {
	return view{
		State:   cmp.Or(query.Get("state"), string(cases.Held)),
		Verdict: query.Get("verdict"),
		Host:    query.Get("host"),
		Search:  query.Get("q"),
		Before:  parseID(query.Get("before")),
	}
}

// parseID gives zero, which is no case's id, for anything but a number.
func parseID(text string) cases.ID {
	id, err := strconv.ParseInt(text, 10, 64)
	if err != nil {
		return 0
	}
	return cases.ID(id)
}

// Link is the view's address.
func (v view) Link() string {
	query := url.Values{}
	for key, value := range map[string]string{"state": v.State, "verdict": v.Verdict, "host": v.Host, "q": v.Search} {
		if value != "" {
			query.Set(key, value)
		}
	}
	if v.Before != 0 {
		query.Set("before", strconv.FormatInt(int64(v.Before), 10))
	}
	return "./?" + query.Encode()
}

// In is the first page of the view in another state.
func (v view) In(state string) view {
	v.State, v.Before = state, 0
	return v
}

// Narrowed reports whether more than the state limits the view.
func (v view) Narrowed() bool { return v != view{State: v.State} }

func (v view) filter() cases.Filter {
	f := cases.Filter{Verdict: policy.Verdict(v.Verdict), Host: v.Host, Search: v.Search, Before: v.Before, Limit: pageSize + 1}
	if v.State != "all" {
		f.State = cases.State(v.State)
	}
	return f
}

type listPage struct {
	View     view
	Cases    []cases.Case
	Older    string // the next page's address
	Backlog  cases.Backlog
	Hosts    []string
	States   []string
	Verdicts []string
}

func (s *server) list(w http.ResponseWriter, r *http.Request, who *session) {
	p := listPage{
		View:     viewOf(r.URL.Query()),
		States:   []string{"held", "released", "deleted", "gone", "all"},
		Verdicts: []string{"malicious", "uncertain", "unscanned", "encrypted"},
	}
	var errs [3]error
	p.Cases, errs[0] = s.Store.Find(r.Context(), p.View.filter())
	p.Backlog, errs[1] = s.Store.Backlog(r.Context())
	p.Hosts, errs[2] = s.Store.Hosts(r.Context())
	if err := errors.Join(errs[:]...); err != nil {
		s.storeDown(w, who, err)
		return
	}
	if len(p.Cases) > pageSize {
		p.Cases = p.Cases[:pageSize]
		older := p.View
		older.Before = p.Cases[pageSize-1].ID
		p.Older = older.Link()
	}
	s.render(w, http.StatusOK, "list", page{Title: "Held mail", Session: who, Body: p})
}

type detailPage struct {
	cases.Details
	PDFs []explainedPDF
	More int // PDFs that are not shown
}

type explainedPDF struct {
	policy.PDF
	Explanation []string
}

func (s *server) detail(w http.ResponseWriter, r *http.Request, who *session) {
	details, err := s.Store.Details(r.Context(), parseID(r.FormValue("id")))
	if errors.Is(err, cases.ErrNoCase) {
		s.refuse(w, http.StatusNotFound, who, "There is no such case. A closed case is dropped after the retention time.")
		return
	} else if err != nil {
		s.storeDown(w, who, err)
		return
	}
	p := detailPage{Details: details}
	for _, pdf := range details.WorstPDFs() {
		shown := explainedPDF{PDF: pdf}
		if row, ok := details.Row(pdf); ok && pdf.Verdict != policy.Clean {
			shown.Explanation = s.Explain(row)
		}
		p.PDFs = append(p.PDFs, shown)
	}
	p.More = len(details.Report.PDFs) - len(p.PDFs)
	s.render(w, http.StatusOK, "case", page{Title: "Case " + details.QueueID, Session: who, Body: p})
}
