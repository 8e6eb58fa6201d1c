package review

import (
	"crypto/rand"
	"errors"
	"maps"
	"sync"
	"time"
)

const sessionLife = 12 * time.Hour

type session struct {
	Name string
	// Token is in each form, where another site cannot read it.
	Token string

	cookie       string
	passwordHash string
	ends         time.Time
	flash        string // shown once, on the next page
}

// sessions live in memory, so the store holds nothing that opens one.
type sessions struct {
	mu       sync.Mutex
	byCookie map[string]*session
}

func (s *sessions) start(name, passwordHash string, now time.Time) *session {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.byCookie == nil {
		s.byCookie = map[string]*session{}
	}
	maps.DeleteFunc(s.byCookie, func(_ string, old *session) bool { return now.After(old.ends) })
	started := &session{Name: name, Token: rand.Text(), cookie: rand.Text(), passwordHash: passwordHash, ends: now.Add(sessionLife)}
	s.byCookie[started.cookie] = started
	return started
}

func (s *sessions) find(cookie string, now time.Time) *session {
	s.mu.Lock()
	defer s.mu.Unlock()
	if found := s.byCookie[cookie]; found != nil && now.Before(found.ends) {
		return found
	}
	return nil
}

func (s *sessions) end(ended *session) {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.byCookie, ended.cookie)
}

func (s *sessions) swapFlash(of *session, next string) (last string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	last, of.flash = of.flash, next
	return last
}

const (
	freeGuesses = 5
	guessPause  = time.Minute
	guessMemory = 15 * time.Minute
	maxGuessers = 10000
)

var (
	errWrong     = errors.New("wrong name or password")
	errThrottled = errors.New("too many attempts")
)

// throttle allows each key a few wrong passwords and then one a minute. It
// checks one password at a time, so guessing takes at most a core from the mail.
type throttle struct {
	mu     sync.Mutex
	failed map[string]failures
}

type failures struct {
	count int
	last  time.Time
}

func (t *throttle) try(key string, now time.Time, fits func() bool) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.failed == nil {
		t.failed = map[string]failures{}
	}
	maps.DeleteFunc(t.failed, func(_ string, f failures) bool { return now.Sub(f.last) > guessMemory })
	before := t.failed[key]
	if before.count >= freeGuesses && now.Sub(before.last) < guessPause || len(t.failed) >= maxGuessers {
		return errThrottled
	}
	if !fits() {
		t.failed[key] = failures{before.count + 1, now}
		return errWrong
	}
	delete(t.failed, key)
	return nil
}
