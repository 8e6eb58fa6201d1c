package review

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"time"

	"pdfverdict/milterd/internal/held/cases"
)

const (
	pageSize = 50
	// maxCounted spares a search the reading of every case. The confirmation has the exact number.
	maxCounted = 2000
)

type listPage struct {
	View  view
	Cases []cases.Case
	// Matches counts the cases on all pages.
	Matches int
	// Uncounted says that there are more than that.
	Uncounted bool
	// Elsewhere says that the search found nothing in this tab, and that Cases are from the others.
	Elsewhere bool
	Older     string // the next page's address
	// Drawn is above the id of every case that has arrived so far.
	Drawn cases.ID
	ticks []string

	// Monitored counts those cases, where nothing is held.
	Monitored int

	Backlog  cases.Backlog
	Hosts    []string
	Tabs     []string
	Verdicts []string
}

// Ticked reports whether a case, or "every", was selected before a Cancel.
func (p listPage) Ticked(what any) bool { return slices.Contains(p.ticks, fmt.Sprint(what)) }

func (s *server) list(w http.ResponseWriter, r *http.Request, who *user) {
	p := listPage{
		View: viewOf(r.URL.Query()), Drawn: cases.FirstID(time.Now()), ticks: r.URL.Query()["tick"],
		Tabs: tabs, Verdicts: []string{"malicious", "uncertain", "unscanned", "encrypted"},
	}
	var errs [4]error
	p.Backlog, errs[0] = who.store.Backlog(r.Context())
	p.Hosts, errs[1] = who.store.Hosts(r.Context())
	errs[2] = who.fill(r.Context(), &p)
	if p.Backlog.Count == 0 {
		p.Monitored, errs[3] = who.store.Count(r.Context(), cases.Filter{State: cases.Monitored})
	}
	if err := errors.Join(errs[:]...); err != nil {
		s.storeDown(w, who, err)
		return
	}
	s.render(w, http.StatusOK, "list", page{Title: "Held mail", Session: who, Body: p})
}

func (who *user) fill(ctx context.Context, p *listPage) (err error) {
	f := p.View.filter()
	f.Limit = pageSize + 1
	if p.Cases, err = who.store.Find(ctx, f); err != nil {
		return err
	}
	if len(p.Cases) == 0 && p.View.Search != "" && p.View.State != "all" && p.View.Before == 0 {
		f = p.View.In("all").filter()
		f.Closed, f.Limit = p.View.State == string(cases.Held), pageSize
		p.Cases, err = who.store.Find(ctx, f)
		p.Elsewhere = len(p.Cases) > 0
		return err
	}
	if p.Matches = len(p.Cases); p.Matches > pageSize {
		p.Cases = p.Cases[:pageSize]
		older := p.View
		older.Before = p.Cases[pageSize-1].ID
		p.Older = older.Link()
	}
	switch first := p.View.In(p.View.State); {
	case p.Older == "" && p.View.Before == 0:
	case first == view{State: string(cases.Held)}:
		p.Matches = p.Backlog.Count
	case first.Search == "":
		p.Matches, err = who.store.Count(ctx, first.filter())
	default:
		f.Before, f.Limit = 0, maxCounted+1
		p.Matches, err = who.store.Count(ctx, f)
		p.Matches, p.Uncounted = min(p.Matches, maxCounted), p.Matches > maxCounted
	}
	return err
}
