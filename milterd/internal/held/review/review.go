// Package review serves the page on which people decide about held mail. It
// only records decisions, and has no access to the mail but for its preview.
// Start with New.
//
// Every link is relative, so a proxy may serve the page under any path.
//
// Passwords are stored as bcrypt hashes. A login's sessions end when it logs out
// anywhere, after 12 hours, with a new password, or when the server restarts. A
// decision applies only to a case that is still as its author saw it.
package review

import (
	"bytes"
	"embed"
	"encoding/base64"
	"html/template"
	"log/slog"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"pdfverdict/config"
	"pdfverdict/features/link"
	"pdfverdict/milterd/internal/held/cases"
	"pdfverdict/milterd/internal/held/report"
	"pdfverdict/milterd/internal/policy"
)

//go:embed assets
var assets embed.FS

// Options are what the page needs.
type Options struct {
	Store *cases.Store
	// Config says how long new rules last, whose addresses are never blocked, and which threshold the report marks.
	Config *config.Config
	// Explain says in words what the model makes of a PDF.
	Explain func(cases.Row) []string
	// Previews allows the logins with that right to see them.
	Previews bool
	// TrustedServers are those whose Authentication-Results are believed.
	TrustedServers []string
	// SelfRelease lets a recipient release what mayRelease allows.
	SelfRelease bool
	// PublicURL is the page's address behind a proxy, if any.
	PublicURL url.URL
	Log       *slog.Logger
}

type server struct {
	Options
	pages    *template.Template
	sessions sessions
	guesses  throttle
}

// maxForm is ample for a page of ids.
const maxForm = 64 << 10

// New returns the whole site.
func New(o Options) (http.Handler, error) { return (&server{Options: o}).site() }

func (s *server) site() (http.Handler, error) {
	s.pages = template.Must(template.New("").Funcs(template.FuncMap{
		"text":     safeText,
		"sentence": policy.Sentence,
		"says":     strings.Contains,
		"lines":    safeLines,
		"png":      inlinePNG,
		"verified": func(c cases.Check) bool { return c.Verified(s.TrustedServers) },
		"ago":      humanize.Time,
		"date":     func(t time.Time) string { return t.Format("2006-01-02 15:04:05 MST") },
		"day":      func(t time.Time) string { return t.Format(time.DateOnly) },
		"rulekey":  ruleKey,
		"bytes":    func(n int) string { return humanize.IBytes(uint64(n)) },
		"count":    func(n int) string { return humanize.Comma(int64(n)) },
		"messages": report.Messages,
		"share":    report.Percent,
		"wait":     report.Wait,
		"length":   length,
		"percent":  func(share float64) int { return int(share*100 + 0.5) },
	}).ParseFS(assets, "assets/*.html"))

	mux := http.NewServeMux()
	mux.HandleFunc("GET /{$}", s.loggedIn(s.list))
	mux.HandleFunc("GET /case", s.loggedIn(s.showCase))
	mux.HandleFunc("GET /report", s.loggedIn(s.showReport))
	mux.HandleFunc("POST /decide", s.loggedIn(s.decide))
	mux.HandleFunc("POST /confirm", s.loggedIn(s.confirm))
	mux.HandleFunc("GET /rules", s.loggedIn(s.showRules))
	mux.HandleFunc("POST /propose", s.proposing(s.showProposal))
	mux.HandleFunc("POST /make-rules", s.proposing(s.makeRules))
	mux.HandleFunc("POST /remove-rule", s.loggedIn(s.removeRule))
	mux.HandleFunc("POST /logout", s.logout)
	mux.HandleFunc("GET /request", s.ticketed(s.requestForm))
	mux.HandleFunc("POST /request", s.ticketed(s.request))
	mux.HandleFunc("GET /login", s.loginForm)
	mux.HandleFunc("POST /login", s.login)
	for _, name := range []string{"style.css", "report.css", "select.js", "icon.svg"} {
		mux.HandleFunc("GET /"+name, func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Cache-Control", "max-age=600")
			http.ServeFileFS(w, r, assets, "assets/"+name)
		})
	}
	sameOrigin := http.NewCrossOriginProtection()
	if s.PublicURL.Host != "" {
		if err := sameOrigin.AddTrustedOrigin(s.PublicURL.Scheme + "://" + s.PublicURL.Host); err != nil {
			return nil, err
		}
	}
	return withPolicy(sameOrigin.Handler(http.MaxBytesHandler(mux, maxForm))), nil
}

func safeText(text string) string { return link.Defang(cases.Plain(text)) }

func safeLines(text string) string {
	lines := strings.Split(text, "\n")
	for i := range lines {
		lines[i] = safeText(lines[i])
	}
	return strings.Join(lines, "\n")
}

// inlinePNG puts a picture into the page itself, so that it has no address at
// which it could be seen without a record.
func inlinePNG(data []byte) template.URL {
	return template.URL("data:image/png;base64," + base64.StdEncoding.EncodeToString(data))
}

func withPolicy(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		h := w.Header()
		h.Set("Content-Security-Policy", "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self' data:; "+
			"form-action 'self'; base-uri 'none'; frame-ancestors 'none'")
		h.Set("X-Content-Type-Options", "nosniff")
		h.Set("Referrer-Policy", "same-origin")
		h.Set("Cross-Origin-Opener-Policy", "same-origin")
		h.Set("Cache-Control", "no-store")
		next.ServeHTTP(w, r)
	})
}

// page is what every template gets.
type page struct {
	Title   string
	Session *user // nil before login
	// Public says that the page is for a recipient, who has no use for the list.
	Public bool
	Flash  []outcome
	Body   any
}

func (s *server) render(w http.ResponseWriter, status int, name string, p page) {
	if p.Session != nil {
		p.Flash = s.sessions.swapFlash(p.Session.session, nil)
	}
	var html bytes.Buffer
	if err := s.pages.ExecuteTemplate(&html, name+".html", p); err != nil {
		s.Log.Error("cannot draw the page", "error", err)
		http.Error(w, "The page cannot be drawn; the log says why.", http.StatusInternalServerError)
		return
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.WriteHeader(status)
	_, _ = html.WriteTo(w) // the browser has left
}

func (s *server) refuse(w http.ResponseWriter, status int, who *user, why string) {
	s.render(w, status, "problem", page{Title: http.StatusText(status), Session: who, Body: why})
}

// storeDown keeps the cause, which names hosts and paths, for the log.
func (s *server) storeDown(w http.ResponseWriter, who *user, err error) {
	s.Log.Error("the store failed", "error", err)
	s.refuse(w, http.StatusServiceUnavailable, who, "The case store cannot be used just now; the log says why. Held mail is safe in the queue.")
}

// redirect leaves the target relative, which http.Redirect would not.
func redirect(w http.ResponseWriter, target string) {
	w.Header().Set("Location", target)
	w.WriteHeader(http.StatusSeeOther)
}
