package review

import (
	"cmp"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"

	"pdfverdict/milterd/internal/held/cases"
)

type confirmPage struct {
	Plan, Action string
	// Benign carries over the tick from a case's own page.
	Benign bool
	Back   view
	Cancel string

	Count   int
	Cases   []cases.Case // the first of them
	More    int
	LeftOut []outcome
	// HasMalicious says that malicious mail is among them.
	HasMalicious                          bool
	States, Verdicts, Senders, Recipients tally
}

// askToConfirm keeps the plan in the session, so that the answer is about
// exactly these cases, however many they are.
func (s *server) askToConfirm(w http.ResponseWriter, r *http.Request, who *user, p plan, expected []cases.Result) {
	chosen := accepted(expected)
	body := confirmPage{
		Action: p.action, Benign: r.PostForm.Has("benign"), Back: p.back, Cancel: cancelLink(p.back, r.PostForm),
		Count: len(chosen), Cases: chosen[:min(len(chosen), pageSize)], More: max(0, len(chosen)-pageSize),
		LeftOut:      slices.DeleteFunc(outcomes(p.order, expected), func(o outcome) bool { return !o.Refused }),
		HasMalicious: slices.ContainsFunc(chosen, cases.Case.IsMalicious),
		States:       tally{}, Verdicts: tally{}, Senders: tally{}, Recipients: tally{},
	}
	p.seen = nil
	for _, c := range chosen {
		p.seen = append(p.seen, c.Seen())
		body.States[c.Status()]++
		body.Verdicts[string(c.Verdict)]++
		body.Senders[cmp.Or(c.Sender, "(bounce)")]++
		for _, to := range c.Recipients {
			body.Recipients[to]++
		}
	}
	body.Plan = s.sessions.keepPlan(who.session, p)
	s.render(w, http.StatusOK, "confirm", page{Title: "Confirm", Session: who, Body: body})
}

// cancelLink leads back to the case, or to the list with the same ticks.
func cancelLink(list view, form url.Values) string {
	if id := parseID(form.Get("from")); id != 0 {
		return list.CaseLink(id)
	}
	query := list.query()
	for id := range ticked(form) {
		query.Add("tick", fmt.Sprint(id))
	}
	if form.Has("every") {
		query.Add("tick", "every")
	}
	return "./?" + query.Encode()
}

func (s *server) confirm(w http.ResponseWriter, r *http.Request, who *user) {
	p, ok := s.sessions.takePlan(who.session, r.PostFormValue("plan"))
	if !ok {
		s.refuse(w, http.StatusConflict, who, "This question was already answered, or is too old. The list shows how things stand.")
		return
	}
	s.carryOut(w, r, who, p)
}

// tally counts how often each text occurs.
type tally map[string]int

type share struct {
	Text  string
	Count int
}

const maxShares = 10

// Commonest returns the start of the tally.
func (t tally) Commonest() (shares []share) {
	texts := slices.SortedFunc(maps.Keys(t), func(a, b string) int { return cmp.Or(cmp.Compare(t[b], t[a]), cmp.Compare(a, b)) })
	for _, text := range texts[:min(len(texts), maxShares)] {
		shares = append(shares, share{text, t[text]})
	}
	return shares
}

// Others counts the texts that Commonest leaves out.
func (t tally) Others() int { return max(0, len(t)-maxShares) }
