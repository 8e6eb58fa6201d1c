package review

import (
	"cmp"
	"fmt"
	"net/url"
	"strconv"
	"strings"

	"pdfverdict/milterd/internal/held/cases"
	"pdfverdict/milterd/internal/policy"
)

// tabs are the states, and the other ways to choose cases.
var tabs = []string{"held", "requested", "released", "deleted", "gone", "monitored", "labelled", "all"}

// view is what the list shows, as its address gives it. A case's address has
// it too, for the way back.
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

func queryOf(link string) url.Values {
	parsed, err := url.Parse(link)
	if err != nil {
		return nil
	}
	return parsed.Query()
}

func viewAt(link string) view { return viewOf(queryOf(link)) }

// localLink rebuilds the address of one of our pages, so that a form cannot lead elsewhere.
func localLink(link string) string {
	switch page, _, _ := strings.Cut(strings.TrimPrefix(link, "/"), "?"); page {
	case "report":
		return "report?" + url.Values{"since": queryOf(link)["since"]}.Encode()
	case "rules":
		return rulesLink(queryOf(link).Get("q"), 0)
	}
	if id := parseID(queryOf(link).Get("id")); id != 0 {
		return viewAt(link).CaseLink(id)
	}
	return viewAt(link).Link()
}

// parseID gives zero, which is no case's id, for anything but a number.
func parseID(text string) cases.ID {
	id, err := strconv.ParseInt(text, 10, 64)
	if err != nil {
		return 0
	}
	return cases.ID(id)
}

func (v view) query() url.Values {
	query := url.Values{}
	for key, value := range map[string]string{"state": v.State, "verdict": v.Verdict, "host": v.Host, "q": v.Search} {
		if value != "" {
			query.Set(key, value)
		}
	}
	if v.Before != 0 {
		query.Set("before", fmt.Sprint(v.Before))
	}
	return query
}

// Link is the view's address.
func (v view) Link() string { return "./?" + v.query().Encode() }

// CaseLink is the address of a case that is opened from the view.
func (v view) CaseLink(id cases.ID) string {
	return fmt.Sprintf("case?id=%d&%s", id, v.query().Encode())
}

// In is the first page of the view in another tab.
func (v view) In(tab string) view {
	v.State, v.Before = tab, 0
	return v
}

// Searching is the view with a search for a phrase.
func (v view) Searching(phrase string) view {
	v.Search = `"` + phrase + `"`
	return v
}

// Narrowed reports whether more than the tab limits the view.
func (v view) Narrowed() bool { return v != view{State: v.State} }

func (v view) filter() cases.Filter {
	f := cases.Filter{Verdict: policy.Verdict(v.Verdict), Host: v.Host, Search: v.Search, Before: v.Before}
	switch v.State {
	case "all":
	case "requested":
		f.State, f.Requested = cases.Held, true
	case "labelled":
		f.Labelled = true
	default:
		f.State = cases.State(v.State)
	}
	return f
}
