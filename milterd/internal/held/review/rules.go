package review

import (
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"pdfverdict/milterd/internal/held/cases"
)

type rulesPage struct {
	Rules  []cases.Rule
	Now    time.Time
	Search string
	Before cases.ID
	Older  string // the next page, if there is one
}

func rulesLink(search string, before int64) string {
	return "rules?" + url.Values{"q": {search}, "before": {fmt.Sprint(before)}}.Encode()
}

func (s *server) showRules(w http.ResponseWriter, r *http.Request, who *user) {
	p := rulesPage{Now: time.Now(), Search: strings.TrimSpace(r.FormValue("q")), Before: parseID(r.FormValue("before"))}
	var err error
	if p.Rules, err = who.store.Rules(r.Context(), cases.RuleFilter{Search: p.Search, Before: int64(p.Before), Limit: pageSize + 1}); err != nil {
		s.storeDown(w, who, err)
		return
	}
	if len(p.Rules) > pageSize {
		p.Rules = p.Rules[:pageSize]
		p.Older = rulesLink(p.Search, p.Rules[pageSize-1].ID)
	}
	s.render(w, http.StatusOK, "rules", page{Title: "Rules", Session: who, Body: p})
}

func (s *server) removeRule(w http.ResponseWriter, r *http.Request, who *user) {
	removed, err := who.store.RemoveRule(r.Context(), who.actor(), int64(parseID(r.PostFormValue("rule"))))
	switch {
	case errors.Is(err, cases.ErrNoRule):
		s.sessions.swapFlash(who.session, []outcome{{Text: "there is no such rule", Refused: true}})
	case err != nil:
		s.storeDown(w, who, err)
		return
	default:
		s.Log.Info("rule removed", "name", who.Name, "rule", removed.ID)
		s.sessions.swapFlash(who.session, []outcome{{Text: fmt.Sprintf("Removed rule %d, which %s", removed.ID, safeText(removed.Effect()))}})
	}
	redirect(w, rulesLink(r.PostFormValue("q"), int64(parseID(r.PostFormValue("before")))))
}
