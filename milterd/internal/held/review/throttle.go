package review

import (
	"errors"
	"maps"
	"sync"
	"time"
)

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
