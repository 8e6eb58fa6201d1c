package review

import (
	"crypto/rand"
	"maps"
	"slices"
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
	flash        []outcome // shown once, on the next page
	plans        []openPlan
}

// actor names the login in a case's history.
func (s *session) actor() string { return s.Name + " (review page)" }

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

// end closes every session of a login, in whichever browser it was opened.
func (s *sessions) end(name string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	maps.DeleteFunc(s.byCookie, func(_ string, open *session) bool { return open.Name == name })
}

func (s *sessions) drop(one *session) {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.byCookie, one.cookie)
}

func (s *sessions) swapFlash(of *session, next []outcome) (last []outcome) {
	s.mu.Lock()
	defer s.mu.Unlock()
	last, of.flash = of.flash, next
	return last
}

// maxPlans is how many questions a session can have open, each in a browser tab.
const maxPlans = 8

type openPlan struct {
	key string
	plan
}

func (s *sessions) keepPlan(of *session, p plan) (key string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	key = rand.Text()
	of.plans = append(of.plans[max(0, len(of.plans)+1-maxPlans):], openPlan{key, p})
	return key
}

func (s *sessions) takePlan(of *session, key string) (p plan, ok bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	at := slices.IndexFunc(of.plans, func(open openPlan) bool { return open.key == key })
	if at < 0 {
		return p, false
	}
	p = of.plans[at].plan
	of.plans = slices.Delete(of.plans, at, at+1)
	return p, true
}
