package review

import (
	"cmp"
	"context"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"pdfverdict/milterd/internal/held/cases"
)

// buttons are the orders that a form can give.
var buttons = map[string]cases.Order{
	"release":   {Decision: cases.Release},
	"delete":    {Decision: cases.Delete},
	"keep":      {Decision: cases.Keep, Label: cases.NoLabel},
	"malicious": {Decision: cases.Keep, Label: cases.Malicious},
	"benign":    {Label: cases.Benign},
	"unlabel":   {Label: cases.NoLabel},
}

// plan is an order with the cases that it is for.
type plan struct {
	action string
	order  cases.Order
	seen   []cases.Seen
	// back is the list that it came from.
	back view
}

func (s *server) decide(w http.ResponseWriter, r *http.Request, who *user) {
	p := plan{action: r.PostFormValue("action"), back: viewAt(r.PostFormValue("back"))}
	var known bool
	if p.order, known = buttons[p.action]; !known {
		s.refuse(w, http.StatusBadRequest, who, "Choose one of the buttons.")
		return
	}
	p.order.Actor = who.actor()
	var err error
	if p.seen, err = who.selection(r.Context(), r.PostForm, p.back); err != nil {
		s.storeDown(w, who, err)
		return
	}
	expected, err := who.store.Rehearse(r.Context(), p.order, p.seen...)
	switch {
	case err != nil:
		s.storeDown(w, who, err)
	case needsConfirming(p.order, accepted(expected), r.PostForm.Has("every")):
		s.askToConfirm(w, r, who, p, expected)
	default:
		s.carryOut(w, r, who, p)
	}
}

// tickPrefix starts the name of a case's checkbox, whose value is its revision.
// A browser restores ticks by name, so it cannot put one on another case.
const tickPrefix = "case-"

func ticked(form url.Values) map[cases.ID]int64 {
	revisions := map[cases.ID]int64{}
	for name := range form {
		id, isTick := strings.CutPrefix(name, tickPrefix)
		if revision, err := strconv.ParseInt(form.Get(name), 10, 64); isTick && err == nil {
			revisions[parseID(id)] = revision
		}
	}
	return revisions
}

// selection returns the ticked cases or, with the field "every", all that match
// the list. Its value leaves out the mail that came after the list was drawn.
func (who *user) selection(ctx context.Context, form url.Values, list view) (seen []cases.Seen, err error) {
	revisions := map[cases.ID]int64{}
	if drawn := parseID(form.Get("every")); drawn > 0 {
		list.Before = drawn
		matches, err := who.store.Find(ctx, list.filter())
		if err != nil {
			return nil, err
		}
		for _, c := range matches {
			revisions[c.ID] = c.Revision
		}
	}
	maps.Copy(revisions, ticked(form))
	for id, revision := range revisions {
		seen = append(seen, cases.Seen{ID: id, Revision: revision})
	}
	slices.SortFunc(seen, func(a, b cases.Seen) int { return cmp.Compare(b.ID, a.ID) })
	return seen, nil
}

func accepted(results []cases.Result) (list []cases.Case) {
	for _, result := range results {
		if result.Refusal == "" {
			list = append(list, result.Before)
		}
	}
	return list
}

// needsConfirming says whether a wrong click would do lasting harm.
func needsConfirming(o cases.Order, chosen []cases.Case, unseen bool) bool {
	if len(chosen) == 0 {
		return false
	}
	return unseen || o.Decision == cases.Delete ||
		o.Decision == cases.Release && (len(chosen) > 1 || chosen[0].IsMalicious() || chosen[0].Decision == cases.Delete)
}

func (s *server) carryOut(w http.ResponseWriter, r *http.Request, who *user, p plan) {
	if r.PostFormValue("benign") != "" && p.order.Decision == cases.Release {
		p.order.Label = cases.Benign
	}
	if r.PostFormValue("malicious") != "" && p.order.Decision == cases.Delete {
		p.order.Label = cases.Malicious
	}
	// A browser that leaves must not stop a campaign halfway.
	results, err := who.store.Decide(context.WithoutCancel(r.Context()), p.order, p.seen...)
	var queueIDs []string
	for _, c := range accepted(results) {
		queueIDs = append(queueIDs, c.QueueID)
	}
	s.Log.Info("decision", "name", who.Name, "action", p.action, "count", len(queueIDs), "queue_ids", queueIDs[:min(len(queueIDs), pageSize)])

	report := outcomes(p.order, results)
	switch missing := len(p.seen) - len(results); {
	case err != nil:
		s.Log.Error("the store failed", "error", err)
		report = append(report, outcome{Text: "the case store failed, and the log says why", Refused: true, Count: missing})
	case missing > 0:
		report = append(report, outcome{Text: "there is no such case", Refused: true, Count: missing})
	case len(results) == 0:
		report = []outcome{{Text: "no message was selected", Refused: true}}
	}
	s.sessions.swapFlash(who.session, report)
	redirect(w, p.back.Link())
}

// outcome is one thing that happened, and the first of the cases that it happened to.
type outcome struct {
	Text    string
	Refused bool
	Count   int
	Cases   []cases.Case
}

// More counts the cases that are not listed.
func (o outcome) More() int { return o.Count - len(o.Cases) }

func outcomes(o cases.Order, results []cases.Result) (list []outcome) {
	for _, result := range results {
		text := cmp.Or(result.Refusal, o.Outcome(result.Before)+result.Rules)
		at := slices.IndexFunc(list, func(other outcome) bool { return other.Text == text })
		if at < 0 {
			at, list = len(list), append(list, outcome{Text: text, Refused: result.Refusal != ""})
		}
		if list[at].Count++; list[at].Count <= pageSize {
			list[at].Cases = append(list[at].Cases, result.Before)
		}
	}
	return list
}
