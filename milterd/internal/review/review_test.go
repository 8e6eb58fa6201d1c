package review

import (
	"errors"
	"fmt"
	"html"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"net/url"
	"regexp"
	"strings"
	"testing"
	"time"

	"pdfverdict/milterd/internal/cases"
	"pdfverdict/milterd/internal/cases/casetest"
	"pdfverdict/milterd/internal/policy"
)

const password = "correct horse battery"

// visitor is a browser without a network.
type visitor struct {
	t       testing.TB
	store   *cases.Store
	site    http.Handler
	cookie  *http.Cookie
	token   string
	fetched string // Sec-Fetch-Site
}

func newVisitor(t testing.TB) *visitor {
	v := &visitor{t: t, store: casetest.Store(t)}
	var err error
	v.site, err = New(Options{
		Store: v.store, Log: slog.New(slog.DiscardHandler), PublicURL: url.URL{Scheme: "https", Host: "review.example.com"},
		Explain: func(row cases.Row) []string { return []string{fmt.Sprint("explained ", row.Columns)} },
	})
	if err != nil {
		t.Fatal(err)
	}
	return v
}

func loggedIn(t testing.TB) *visitor {
	v := newVisitor(t)
	if err := SetPassword(t.Context(), v.store, "ann", password); err != nil {
		t.Fatal(err)
	}
	v.cookie = v.logIn("ann", password).Result().Cookies()[0]
	v.token = regexp.MustCompile(`name="token" value="(\w+)"`).FindStringSubmatch(v.get("/").Body.String())[1]
	return v
}

func (v *visitor) do(method, target string, body io.Reader) *httptest.ResponseRecorder {
	request := httptest.NewRequest(method, target, body)
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	request.Header.Set("Sec-Fetch-Site", v.fetched)
	if v.cookie != nil {
		request.AddCookie(v.cookie)
	}
	response := httptest.NewRecorder()
	v.site.ServeHTTP(response, request)
	return response
}

func (v *visitor) get(target string) *httptest.ResponseRecorder { return v.do("GET", target, nil) }

func (v *visitor) logIn(name, password string) *httptest.ResponseRecorder {
	return v.do("POST", "/login", strings.NewReader(url.Values{"name": {name}, "password": {password}}.Encode()))
}

func (v *visitor) decide(form string, chosen ...cases.Case) *httptest.ResponseRecorder {
	for _, c := range chosen {
		form += fmt.Sprint("&id=", c.ID)
	}
	return v.do("POST", "/decide", strings.NewReader(form+"&token="+v.token))
}

func (v *visitor) want(response *httptest.ResponseRecorder, status int, parts ...string) {
	v.t.Helper()
	text := response.Header().Get("Location") + response.Body.String()
	if response.Code != status {
		v.t.Fatalf("status %d, want %d:\n%s", response.Code, status, text)
	}
	for _, part := range parts {
		if !strings.Contains(text, part) {
			v.t.Errorf("no %q in:\n%s", part, text)
		}
	}
}

func (v *visitor) wantStatus(c cases.Case, want string) {
	v.t.Helper()
	if got := casetest.Reload(v.t, v.store, c).Status(); got != want {
		v.t.Errorf("%s is %q, want %q", c.QueueID, got, want)
	}
}

func TestNothingWithoutALogin(t *testing.T) {
	v := newVisitor(t)
	c := casetest.Hold(t, v.store, casetest.Message("AAAAAA"))
	v.want(v.get("/login"), 200, "milterd review passwd")
	v.want(v.logIn("", ""), 403)
	v.cookie = &http.Cookie{Name: cookieName}
	for _, response := range []*httptest.ResponseRecorder{v.get("/"), v.get(fmt.Sprint("/case?id=", c.ID)), v.decide("action=release", c)} {
		v.want(response, 303, "login")
	}
	v.wantStatus(c, "held")
}

func TestSessionsEnd(t *testing.T) {
	for name, end := range map[string]func(*visitor){
		"logout":       func(v *visitor) { v.do("POST", "/logout", strings.NewReader("token="+v.token)) },
		"new password": func(v *visitor) { _ = SetPassword(t.Context(), v.store, "ann", password) },
		"removal":      func(v *visitor) { _, _ = v.store.RemoveReviewer(t.Context(), "ann") },
	} {
		t.Run(name, func(t *testing.T) {
			v := loggedIn(t)
			if !v.cookie.HttpOnly || !v.cookie.Secure {
				t.Errorf("weak cookie %v", v.cookie)
			}
			end(v)
			v.want(v.get("/"), 303, "login")
		})
	}
	var open sessions
	if started := open.start("ann", "", time.Now()); open.find(started.cookie, time.Now().Add(sessionLife)) != nil {
		t.Error("a session outlived its time")
	}
}

func TestGuessingIsThrottled(t *testing.T) {
	v := loggedIn(t)
	v.want(v.logIn("eve", password), 403, "Wrong name or password")
	for range freeGuesses {
		v.want(v.logIn("ann", "guess"), 403, "Wrong name or password")
	}
	v.want(v.logIn("ann", password), 429)

	var guesses throttle
	now := time.Now()
	for range freeGuesses {
		_ = guesses.try("ann", now, func() bool { return false })
	}
	right := func() bool { return true }
	if err := errors.Join(guesses.try("bob", now, right), guesses.try("ann", now.Add(guessPause), right)); err != nil {
		t.Errorf("others and the patient are refused: %v", err)
	}
}

func TestBadLoginsAreNotMade(t *testing.T) {
	for name, password := range map[string]string{"ann": "short", "bob": strings.Repeat("x", 73), "a b": password, "": password} {
		if SetPassword(t.Context(), casetest.Store(t), name, password) == nil {
			t.Errorf("%q got the password %q", name, password)
		}
	}
}

func TestForgedRequests(t *testing.T) {
	v := loggedIn(t)
	c := casetest.Hold(t, v.store, casetest.Message("AAAAAA"))
	v.want(v.decide("token=wrong&action=release", c), 403)
	v.want(v.get(fmt.Sprint("/decide?action=release&token=", v.token, "&id=", c.ID)), 405)
	v.want(v.decide("action=explode", c), 400)
	v.fetched = "same-site" // another port of localhost
	v.want(v.decide("action=release", c), 403)
	v.wantStatus(c, "held")
	v.fetched = "same-origin"
	if got := v.decide("action=release&back=//evil.example/?q=x", c).Header().Get("Location"); got != "./?q=x&state=held" {
		t.Errorf("redirected to %q", got)
	}
}

func TestDecisions(t *testing.T) {
	v := loggedIn(t)
	bad := casetest.Message("BBBBBB")
	bad.Report.Verdict = policy.Malicious
	doubted, malicious := casetest.Hold(t, v.store, casetest.Message("AAAAAA")), casetest.Hold(t, v.store, bad)
	v.want(v.decide("action=delete", doubted), 200, "Delete this mail?")
	v.want(v.decide("action=release", doubted, malicious), 200, "Release malicious mail?")
	v.wantStatus(doubted, "held")

	v.want(v.decide("action=release&id=junk", doubted), 303)
	v.want(v.get("/"), 200, "1 message will be released", "release pending")
	v.want(v.decide("action=malicious", doubted, malicious), 303)
	v.wantStatus(doubted, "held")
	if err := v.store.Finish(t.Context(), "mx1", cases.Gone, doubted.ID); err != nil {
		t.Fatal(err)
	}
	v.want(v.decide("action=delete&confirmed=yes", doubted, malicious), 303)
	v.want(v.get(fmt.Sprint("/case?id=", malicious.ID)), 200, "1 had already left", "delete pending",
		"ann (review page): marked as malicious", "ann (review page): decided to delete")
}

func TestMessageTextStaysText(t *testing.T) {
	const markup = `"><img src=x onerror=alert(1)> https://evil.example/` + "\u202E"
	v := loggedIn(t)
	m := casetest.Message("AAAAAA")
	pdf := &m.Report.PDFs[0]
	m.Subject, m.Envelope.Sender, m.Envelope.Recipients[0], m.Report.Reason = markup, markup, markup, markup
	pdf.Name, pdf.Links[0], pdf.Findings[0].Excerpt, pdf.Inside = markup, markup, markup, []string{markup}
	c := casetest.Hold(t, v.store, m)
	detail := v.get(fmt.Sprint("/case?id=", c.ID))
	v.want(detail, 200, "44% of the trees", "script-on-open", "explained [pages scripts]", "hxxps")
	for _, response := range []*httptest.ResponseRecorder{v.get("/"), detail, v.decide("action=delete", c)} {
		v.want(response, 200, "&lt;img")
		if found := regexp.MustCompile("<img src=x|https://|\u202E").FindString(response.Body.String()); found != "" {
			t.Errorf("the page has %q", found)
		}
		if policy := response.Header().Get("Content-Security-Policy"); !strings.HasPrefix(policy, "default-src 'none'") {
			t.Errorf("content policy %q", policy)
		}
	}
	v.want(v.get("/case?id=0"), 404)
}

func TestPagingKeepsTheSearch(t *testing.T) {
	v := loggedIn(t)
	casetest.Hold(t, v.store, casetest.Message("AAAAAA"))
	casetest.Fill(t, v.store, pageSize+2)
	next := regexp.MustCompile(`rel="next" href="\.(.*?)"`).FindStringSubmatch(v.get("/?q=QUARTER").Body.String())
	last := v.get(html.UnescapeString(next[1])).Body.String()
	if rows := strings.Count(last, `name="id"`); rows != 2 || strings.Contains(last, `rel="next"`) {
		t.Errorf("the last page has %d rows:\n%s", rows, last)
	}
	v.want(v.get("/?verdict=malicious"), 200, "No case matches")
}

func BenchmarkPagesOf100000Cases(b *testing.B) {
	v := loggedIn(b)
	oldest := casetest.Hold(b, v.store, casetest.Message("AAAAAA"))
	casetest.Fill(b, v.store, 100_000)
	for _, page := range [][2]string{
		{"first", "/"}, {"last", fmt.Sprint("/?before=", oldest.ID+1)}, {"case", fmt.Sprint("/case?id=", oldest.ID)},
		{"filter", "/?verdict=malicious"}, {"search", "/?q=nowhere"}, {"search with hits", "/?q=invoice"},
	} {
		b.Run(page[0], func(b *testing.B) {
			casetest.Measure(b, func() { v.want(v.get(page[1]), 200) })
		})
	}
}
