package review

import (
	"cmp"
	"context"
	"crypto/subtle"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"regexp"
	"time"

	"golang.org/x/crypto/bcrypt"

	"pdfverdict/milterd/internal/held/cases"
)

const (
	cookieName  = "pdfverdict_session"
	minPassword = 12
	maxPassword = 72 // bcrypt's limit
	maxName     = 64
)

// SetPassword adds a login or changes its password, which ends its sessions.
func SetPassword(ctx context.Context, store *cases.Store, name, password string, rights cases.Rights) error {
	if valid, _ := regexp.MatchString(`^\w[\w.@-]*$`, name); !valid || len(name) > maxName {
		return fmt.Errorf("%q cannot be a login; use up to %d letters, digits and the signs . _ @ -", name, maxName)
	}
	if len(password) < minPassword || len(password) > maxPassword {
		return fmt.Errorf("the password has %d bytes; use %d to %d", len(password), minPassword, maxPassword)
	}
	hash, err := bcrypt.GenerateFromPassword([]byte(password), bcrypt.DefaultCost)
	if err != nil {
		return err
	}
	return store.SetReviewer(ctx, name, cases.Reviewer{PasswordHash: string(hash), Rights: rights})
}

// user is a session with its login's rights as they are now.
type user struct {
	*session
	cases.Rights
	// store has only the cases that the rights cover.
	store *cases.Store
}

// loggedIn guards a handler. It asks the store each time, so that a removed
// login loses access at once.
func (s *server) loggedIn(next func(http.ResponseWriter, *http.Request, *user)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		who := s.sessionOf(r)
		if who == nil {
			askToLogIn(w, r)
			return
		}
		logins, err := s.Store.Reviewers(r.Context())
		switch {
		case err != nil:
			s.storeDown(w, nil, err)
		case logins[who.Name].PasswordHash != who.passwordHash:
			s.sessions.drop(who)
			askToLogIn(w, r)
		case r.Method == http.MethodPost && subtle.ConstantTimeCompare([]byte(r.PostFormValue("token")), []byte(who.Token)) != 1:
			s.refuse(w, http.StatusForbidden, nil, "This form is from an earlier login or another site, so nothing was done. Reload the page.")
		default:
			rights := logins[who.Name].Rights
			next(w, r, &user{who, rights, s.Store.Within(rights)})
		}
	}
}

func (s *server) sessionOf(r *http.Request) *session {
	cookie, err := r.Cookie(cookieName)
	if err != nil {
		return nil
	}
	return s.sessions.find(cookie.Value, time.Now())
}

// askToLogIn remembers the page that was wanted or, for a form, the list behind it.
func askToLogIn(w http.ResponseWriter, r *http.Request) {
	next := localLink(cmp.Or(r.PostFormValue("back"), r.URL.String()))
	redirect(w, "login?"+url.Values{"next": {next}}.Encode())
}

type loginPage struct {
	Next     string
	Name     string
	Problem  string
	NoLogins bool
}

func (s *server) loginForm(w http.ResponseWriter, r *http.Request) {
	logins, err := s.Store.Reviewers(r.Context())
	if err != nil {
		s.storeDown(w, nil, err)
		return
	}
	s.render(w, http.StatusOK, "login", page{Title: "Log in", Body: loginPage{Next: r.FormValue("next"), NoLogins: len(logins) == 0}})
}

func (s *server) login(w http.ResponseWriter, r *http.Request) {
	name := cases.Clip(r.PostFormValue("name"), maxName)
	client, _, _ := net.SplitHostPort(r.RemoteAddr)
	logins, err := s.Store.Reviewers(r.Context())
	if err != nil {
		s.storeDown(w, nil, err)
		return
	}
	err = s.guesses.try(client+" "+name, time.Now(), func() bool { return passwordFits(logins, name, r.PostFormValue("password")) })
	if err != nil {
		// An unknown name may be a password typed in the wrong field.
		if _, known := logins[name]; known {
			s.Log.Warn("login refused", "name", name, "client", client, "cause", err)
		} else {
			s.Log.Warn("login refused", "client", client, "cause", err)
		}
		status, problem := http.StatusForbidden, "Wrong name or password."
		if errors.Is(err, errThrottled) {
			status, problem = http.StatusTooManyRequests, "Too many attempts. Wait a minute."
		}
		s.render(w, status, "login", page{Title: "Log in", Body: loginPage{r.FormValue("next"), name, problem, len(logins) == 0}})
		return
	}
	s.Log.Info("login", "name", name, "client", client)
	if replaced := s.sessionOf(r); replaced != nil {
		s.sessions.drop(replaced)
	}
	s.setCookie(w, s.sessions.start(name, logins[name].PasswordHash, time.Now()).cookie, int(sessionLife.Seconds()))
	redirect(w, localLink(r.FormValue("next")))
}

// passwordFits takes as long for an unknown name, so that timing gives no names away.
func passwordFits(logins map[string]cases.Reviewer, name, password string) bool {
	login, known := logins[name]
	if !known {
		for _, login = range logins {
			break
		}
	}
	return bcrypt.CompareHashAndPassword([]byte(login.PasswordHash), []byte(password)) == nil && known
}

// logout asks for no token, which an older tab would lack. Other sites' forms
// are refused before they get here.
func (s *server) logout(w http.ResponseWriter, r *http.Request) {
	if who := s.sessionOf(r); who != nil {
		s.sessions.end(who.Name)
	}
	s.setCookie(w, "", -1)
	redirect(w, "login")
}

func (s *server) setCookie(w http.ResponseWriter, value string, seconds int) {
	http.SetCookie(w, &http.Cookie{
		Name: cookieName, Value: value, MaxAge: seconds,
		HttpOnly: true, SameSite: http.SameSiteLaxMode, Secure: s.PublicURL.Scheme == "https",
	})
}
