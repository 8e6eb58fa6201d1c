package review

import (
	"errors"
	"net/http"
	"net/url"
	"slices"
	"time"

	"pdfverdict/milterd/internal/held/cases"
	"pdfverdict/milterd/internal/held/notice"
	"pdfverdict/milterd/internal/policy"
)

// requestPage is all that a recipient's link shows. It is not the case itself,
// so that no template can give other recipients or the history away.
type requestPage struct {
	Ticket                          string
	Recipient, Sender, Subject, Why string
	Files                           []string
	HeldAt                          time.Time
	// FinalStatus is set when there is nothing left to do.
	FinalStatus       string
	Asked, MayRelease bool
}

// ticketed guards a handler that needs no login but the link from a notice.
func (s *server) ticketed(next func(http.ResponseWriter, *http.Request, notice.Ticket, cases.Details)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		var ticket notice.Ticket
		var details cases.Details
		key, err := s.Store.LinkKey(r.Context())
		if err == nil {
			ticket, err = notice.ReadTicket(key, r.FormValue("t"), time.Now())
		}
		if err == nil {
			details, err = s.Store.Details(r.Context(), ticket.Case)
		}
		switch {
		case err == nil:
			next(w, r, ticket, details)
		case errors.Is(err, notice.ErrBadTicket) || errors.Is(err, cases.ErrNoCase):
			s.showRecipient(w, http.StatusNotFound, requestPage{FinalStatus: "This link has expired or is incomplete. Reply to the notice instead."})
		default:
			s.Log.Error("the store failed", "error", err)
			s.showRecipient(w, http.StatusServiceUnavailable, requestPage{FinalStatus: "This page cannot be used just now. Please try again later."})
		}
	}
}

func (s *server) showRecipient(w http.ResponseWriter, status int, p requestPage) {
	s.render(w, status, "request", page{Title: "A message to you", Public: true, Body: p})
}

// requestForm changes nothing, since link scanners open it too.
func (s *server) requestForm(w http.ResponseWriter, r *http.Request, t notice.Ticket, d cases.Details) {
	s.showRecipient(w, http.StatusOK, requestPage{
		Ticket: r.FormValue("t"), Recipient: t.Recipient, Sender: d.Author(), Subject: d.Subject, Why: d.Why, Files: d.Files(),
		HeldAt: d.HeldAt, FinalStatus: finalStatus(d.Case), Asked: d.AskedBy(t.Recipient), MayRelease: s.mayRelease(t, d),
	})
}

func finalStatus(c cases.Case) string {
	switch {
	case c.State == cases.Released || c.State == cases.Monitored:
		return "This message has been delivered."
	case c.State == cases.Gone:
		return "This message is no longer held."
	case c.State == cases.Deleted || c.Decision == cases.Delete:
		return "This message will not be delivered."
	case c.Decision == cases.Release:
		return "This message is released, and will arrive in a few minutes."
	case c.IsMalicious():
		return "This message was found to be harmful, and stays held."
	}
	return ""
}

// mayRelease trusts a recipient only with mail that is theirs alone, that has
// no unchecked file, that is not made to fool them, and that no reviewer has touched.
func (s *server) mayRelease(t notice.Ticket, d cases.Details) bool {
	worse := func(pdf policy.PDF) bool { return pdf.Verdict != policy.Clean && pdf.Verdict != policy.Uncertain }
	return s.SelfRelease && t.Sole && len(d.Recipients) == 1 && d.State == cases.Held && d.Revision == 0 && d.Decision == "" && d.Label == "" &&
		d.Verdict == policy.Uncertain && len(d.Report.PDFs) > 0 && len(d.Report.Notes) == 0 &&
		!slices.ContainsFunc(d.Report.PDFs, worse) && !d.Report.MayBeLure()
}

func (s *server) request(w http.ResponseWriter, r *http.Request, t notice.Ticket, d cases.Details) {
	var err error
	switch action := r.PostFormValue("action"); {
	case finalStatus(d.Case) != "":
	case action == "ask":
		err = s.Store.Ask(r.Context(), d.ID, t.Recipient, r.PostFormValue("note"))
	case action == "release" && s.mayRelease(t, d):
		_, err = s.Store.Decide(r.Context(), cases.Order{Actor: cases.RecipientActor(t.Recipient), Decision: cases.Release}, d.Seen())
	default:
		s.showRecipient(w, http.StatusForbidden, requestPage{FinalStatus: "Only a reviewer can release this message. Open the link again to ask for that."})
		return
	}
	if err != nil {
		s.Log.Error("the store failed", "error", err)
		s.showRecipient(w, http.StatusServiceUnavailable, requestPage{FinalStatus: "Nothing was recorded. Please try again later."})
		return
	}
	redirect(w, "request?"+url.Values{"t": {r.FormValue("t")}}.Encode())
}
