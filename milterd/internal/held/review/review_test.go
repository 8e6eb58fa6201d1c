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

	"pdfverdict/config"
	"pdfverdict/milterd/internal/held/cases"
	"pdfverdict/milterd/internal/held/cases/casetest"
)

const password = "correct horse battery"

// visitor is a browser without a network.
type visitor struct {
	t       testing.TB
	store   *cases.Store
	server  *server
	site    http.Handler
	cookie  *http.Cookie
	token   string
	fetched string // Sec-Fetch-Site
}

func newVisitor(t testing.TB) *visitor {
	v := &visitor{t: t, store: casetest.Store(t)}
	var err error
	v.server = &server{Options: Options{
		Config: config.Default(), Previews: true, TrustedServers: []string{"MX1"},
		Store: v.store, Log: slog.New(slog.DiscardHandler), PublicURL: url.URL{Scheme: "https", Host: "review.example.com"},
		Explain: func(row cases.Row) []string { return []string{fmt.Sprint("explained ", row.Columns)} },
	}}
	if v.site, err = v.server.site(); err != nil {
		t.Fatal(err)
	}
	return v
}

func loggedIn(t testing.TB) *visitor {
	v := newVisitor(t)
	if err := SetPassword(t.Context(), v.store, "ann", password, cases.Rights{}); err != nil {
		t.Fatal(err)
	}
	v.cookie = v.logIn("ann", password).Result().Cookies()[0]
	v.token = v.server.sessions.find(v.cookie.Value, time.Now()).Token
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

func (v *visitor) post(target, form string) *httptest.ResponseRecorder {
	return v.do("POST", target, strings.NewReader(form+"&token="+v.token))
}

// decide names each case at the revision that it has here.
func (v *visitor) decide(form string, chosen ...cases.Case) *httptest.ResponseRecorder {
	for _, c := range chosen {
		form += fmt.Sprintf("&case-%d=%d", c.ID, c.Revision)
	}
	return v.post("/decide", form)
}

func (v *visitor) field(response *httptest.ResponseRecorder, name string) string {
	v.t.Helper()
	match := regexp.MustCompile(`name="` + name + `" value="(.*?)"`).FindStringSubmatch(response.Body.String())
	if match == nil {
		v.t.Fatalf("no field %s in:\n%s", name, response.Body)
	}
	return html.UnescapeString(match[1])
}

func (v *visitor) confirm(question *httptest.ResponseRecorder, form string) *httptest.ResponseRecorder {
	v.t.Helper()
	return v.post("/confirm", form+"&plan="+v.field(question, "plan"))
}

// follow loads the page that a redirect names.
func (v *visitor) follow(response *httptest.ResponseRecorder) *httptest.ResponseRecorder {
	v.t.Helper()
	v.want(response, 303)
	return v.get("/" + strings.TrimPrefix(response.Header().Get("Location"), "./"))
}

func (v *visitor) hold(queueID string) cases.Case {
	return casetest.Hold(v.t, v.store, casetest.Message(queueID))
}

func (v *visitor) now(c cases.Case) cases.Case { return casetest.Reload(v.t, v.store, c).Case }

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
		"logout": func(v *visitor) { v.do("POST", "/logout", strings.NewReader("token=older")) },
		"logout after a second login": func(v *visitor) {
			first := v.cookie
			v.cookie = nil
			v.cookie = v.logIn("ann", password).Result().Cookies()[0]
			v.post("/logout", "")
			v.cookie = first
		},
		"login in the same browser": func(v *visitor) { v.logIn("ann", password) },
		"new password":              func(v *visitor) { _ = SetPassword(t.Context(), v.store, "ann", password, cases.Rights{}) },
		"removal":                   func(v *visitor) { _, _ = v.store.RemoveReviewer(t.Context(), "ann") },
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
		if SetPassword(t.Context(), casetest.Store(t), name, password, cases.Rights{}) == nil {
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
	if rows := strings.Count(last, `name="case-`); rows != 2 || strings.Contains(last, `rel="next"`) {
		t.Errorf("the last page has %d rows:\n%s", rows, last)
	}
	v.want(v.get("/?verdict=malicious"), 200, "No case matches")
}

func BenchmarkPagesOf100000Cases(b *testing.B) {
	v := loggedIn(b)
	oldest := casetest.Hold(b, v.store, casetest.Message("AAAAAA"))
	casetest.Fill(b, v.store, 100_000)
	measure := func(name, address string) {
		b.Run(name, func(b *testing.B) { casetest.Measure(b, func() { v.want(v.get(address), 200) }) })
	}
	measure("first", "/")
	measure("last", fmt.Sprint("/?before=", oldest.ID+1))
	measure("all", "/?state=all")
	measure("requested", "/?state=requested")
	measure("labelled", "/?state=labelled")
	measure("case", fmt.Sprint("/case?id=", oldest.ID))
	measure("filter", "/?verdict=malicious")
	measure("filter with hits", "/?verdict=uncertain")
	measure("search", "/?q=nowhere")
	measure("search for a number", "/?q=01+99+00+12+34")
	measure("search with hits", "/?q=invoice")
	v.grant(cases.Rights{Domains: []string{"example.com"}})
	measure("one domain", "/")
	v.grant(cases.Rights{Domains: []string{"example.net", "example.org"}})
	measure("two other domains", "/")
	v.grant(cases.Rights{Domains: []string{"example.com", "example.org"}})
	measure("two domains", "/")
	v.grant(cases.Rights{})
	b.Run("delete all", func(b *testing.B) {
		every := fmt.Sprint("action=delete&every=", cases.FirstID(time.Now()))
		casetest.Measure(b, func() { v.want(v.follow(v.confirm(v.decide(every), "")), 200, "100,001 messages will be deleted") })
	})
}
