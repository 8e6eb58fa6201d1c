package review

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"

	"github.com/dustin/go-humanize/english"

	"pdfverdict/milterd/internal/cases"
)

// markMalicious is the third button, beside the two decisions.
const markMalicious = "malicious"

type confirmPage struct {
	Action string
	Cases  []cases.Case
	Back   string
}

func (s *server) decide(w http.ResponseWriter, r *http.Request, who *session) {
	action, back := r.PostFormValue("action"), localLink(r.PostFormValue("back"))
	if !slices.Contains([]string{string(cases.Release), string(cases.Delete), markMalicious}, action) {
		s.refuse(w, http.StatusBadRequest, who, "Choose Release, Delete or Mark malicious.")
		return
	}
	chosen, err := s.chosen(r.Context(), r.PostForm["id"])
	if err != nil {
		s.storeDown(w, who, err)
		return
	}
	if r.PostFormValue("confirmed") == "" && slices.ContainsFunc(chosen, func(c cases.Case) bool { return isGrave(action, c) }) {
		s.render(w, http.StatusOK, "confirm", page{Title: "Confirm", Session: who, Body: confirmPage{action, chosen, back}})
		return
	}
	outcome, err := s.record(r.Context(), who, action, chosen)
	if err != nil {
		s.storeDown(w, who, err)
		return
	}
	s.sessions.swapFlash(who, outcome)
	redirect(w, back)
}

// localLink rebuilds the list's address, so that a form cannot lead elsewhere.
func localLink(link string) string {
	parsed, err := url.Parse(link)
	if err != nil {
		return "./"
	}
	return viewOf(parsed.Query()).Link()
}

func (s *server) chosen(ctx context.Context, ids []string) (chosen []cases.Case, err error) {
	for _, id := range slices.Compact(slices.Sorted(slices.Values(ids))) {
		c, err := s.Store.Get(ctx, parseID(id))
		if err == nil {
			chosen = append(chosen, c)
		} else if !errors.Is(err, cases.ErrNoCase) {
			return nil, err
		}
	}
	return chosen, nil
}

// isGrave says whether a slip of the hand would do lasting harm.
func isGrave(action string, c cases.Case) bool {
	if c.State != cases.Held {
		return false
	}
	return action == string(cases.Delete) || action == string(cases.Release) && c.IsMalicious()
}

func (s *server) record(ctx context.Context, who *session, action string, chosen []cases.Case) (outcome string, err error) {
	if len(chosen) == 0 {
		return "Nothing was selected.", nil
	}
	var ids []cases.ID
	var queueIDs []string
	for _, c := range chosen {
		ids, queueIDs = append(ids, c.ID), append(queueIDs, c.QueueID)
	}
	s.Log.Info("decision", "name", who.Name, "action", action, "queue_ids", queueIDs)
	actor := who.Name + " (review page)"
	if action == markMalicious {
		n, err := s.Store.MarkMalicious(ctx, actor, ids...)
		return english.Plural(n, "message", "") + " marked as malicious. Held mail stays held until it is deleted.", err
	}
	decision := cases.Decision(action)
	n, err := s.Store.Decide(ctx, actor, decision, ids...)
	outcome = fmt.Sprintf("%s will be %s when the mail host's timer next runs.", english.Plural(n, "message", ""), decision.Outcome())
	if n < len(ids) {
		outcome += fmt.Sprintf(" %d had already left the hold queue.", len(ids)-n)
	}
	return outcome, err
}
