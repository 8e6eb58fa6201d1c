package review

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"pdfverdict/milterd/internal/held/cases"
	"pdfverdict/milterd/internal/held/rules"
	"pdfverdict/milterd/internal/policy"
)

// proposalPage shows the rules that a button of a case's page would make.
type proposalPage struct {
	*rules.Proposal
	Case cases.Case
	// Action is "release-allow", "allow" or "block".
	Action string
	// Revision is the one at which the case's page was drawn.
	Revision int64
	Benign   bool
	Back     view
}

// ruleKey names a proposed rule in a form. The rules are proposed again when the
// form comes back, so a form can choose among them but add none.
func ruleKey(r policy.Rule) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(r.Effect()))) }

// proposing runs next with the rules that a form asks for.
func (s *server) proposing(next func(http.ResponseWriter, *http.Request, *user, proposalPage)) http.HandlerFunc {
	return s.loggedIn(func(w http.ResponseWriter, r *http.Request, who *user) {
		d, err := who.store.Details(r.Context(), parseID(r.PostFormValue("from")))
		if errors.Is(err, cases.ErrNoCase) {
			s.refuse(w, http.StatusNotFound, who, "There is no such case.")
			return
		} else if err != nil {
			s.storeDown(w, who, err)
			return
		}
		p := proposalPage{
			Proposal: &rules.Proposal{Config: s.Config, Actor: who.actor(), Why: strings.TrimSpace(r.PostFormValue("why"))},
			Case:     d.Case, Action: r.PostFormValue("action"), Revision: ticked(r.PostForm)[d.ID],
			Benign: r.PostForm.Has("benign"), Back: viewAt(r.PostFormValue("back")),
		}
		switch p.Action {
		case "release-allow", "allow":
			err = p.Allow(d)
		case "block":
			err = p.BlockCase(d)
		default:
			err = errors.New("choose one of the buttons")
		}
		if err != nil {
			s.refuse(w, http.StatusUnprocessableEntity, who, "Nothing was done: "+err.Error()+".")
			return
		}
		p.SpareRecipients(r.Context(), who.store)
		next(w, r, who, p)
	})
}

func (s *server) showProposal(w http.ResponseWriter, _ *http.Request, who *user, p proposalPage) {
	s.render(w, http.StatusOK, "propose", page{Title: "New rules", Session: who, Body: p})
}

func (s *server) makeRules(w http.ResponseWriter, r *http.Request, who *user, p proposalPage) {
	// A browser that leaves must not part a release from its rule.
	ctx := context.WithoutCancel(r.Context())
	chosen := slices.DeleteFunc(p.Rules, func(rule cases.Rule) bool { return !slices.Contains(r.PostForm["rule"], ruleKey(rule.Rule)) })
	var report []outcome
	var err error
	if len(chosen) == 0 {
		report = []outcome{{Text: "no rule was selected", Refused: true}}
	} else if p.Action == "release-allow" {
		report, err = s.releaseForRule(ctx, who, p)
	}
	if err == nil && !slices.ContainsFunc(report, func(o outcome) bool { return o.Refused }) {
		chosen, err = who.store.AddRules(ctx, chosen)
		for _, rule := range chosen {
			s.Log.Info("rule made", "name", who.Name, "rule", rule.ID, "kind", rule.Kind, "queue_id", p.Case.QueueID)
			report = append(report, outcome{Text: fmt.Sprintf("Rule %d now %s", rule.ID, safeText(rule.Effect()))})
		}
	}
	s.sessions.swapFlash(who.session, report)
	if err != nil {
		s.storeDown(w, who, err)
		return
	}
	redirect(w, p.Back.Link())
}

func (s *server) releaseForRule(ctx context.Context, who *user, p proposalPage) ([]outcome, error) {
	order := cases.Order{Actor: who.actor(), Decision: cases.Release}
	if p.Benign {
		order.Label = cases.Benign
	}
	results, err := who.store.Decide(ctx, order, cases.Seen{ID: p.Case.ID, Revision: p.Revision})
	if len(accepted(results)) > 0 {
		s.Log.Info("decision", "name", who.Name, "action", p.Action, "count", 1, "queue_ids", []string{p.Case.QueueID})
	}
	return outcomes(order, results), err
}
