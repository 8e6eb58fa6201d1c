package mime

import (
	"slices"
	"time"

	"pdfverdict/mime/container"
	"pdfverdict/mime/password"
)

// Guessing is paid for in estimated CPU time, so that a message always gets
// the same verdict. Every locked file gets the three likeliest words and the last
// one that worked, from an allowance that grows with the message; a file that is
// denied them counts as unread. The other words share a second allowance. So if
// decoy files use that up, a later file loses only its unlikely guesses.
const (
	likeliest = 3

	likelyBase    = 500 * time.Millisecond
	likelyPerByte = 10 * time.Microsecond
	likelyMost    = 10 * time.Second
	unlikelyMost  = time.Second

	// pdfGuess is the cost of the strongest cipher. The likeliest guesses are
	// tried twice, as the owner's password too.
	pdfGuess = 700 * time.Microsecond
)

const errNoGuesses = limitError("is one of too many locked files to try passwords on")

// keyring holds the passwords of one walk.
type keyring struct {
	start func(*Walker) // walks the input again
	size  int

	gathered   bool
	candidates []string
	worked     []string // the latest last

	likelyLeft, unlikelyLeft time.Duration
}

func newKeyring(start func(*Walker), size int) keyring {
	return keyring{start: start, size: size, likelyLeft: min(likelyBase+time.Duration(size)*likelyPerByte, likelyMost), unlikelyLeft: unlikelyMost}
}

// guesses returns the words of the input that are worth trying, and how many
// of the first are the likeliest. The last that worked goes before them.
//
// The text may come after the file, and most mail never needs it, so it is
// gathered by a second walk when it is first asked for.
func (w *Walker) guesses() (words []string, likely int) {
	if !w.keys.gathered && w.limits.Guesses > 0 {
		w.keys.gathered = true
		var texts password.Texts
		second := Walker{limits: w.limits}
		second.limits.Guesses = 0
		second.run(w.keys.size, w.meter.Budget, Visitor{PDF: func(PDF) {}, Problem: func(Loss, string) {}, text: texts.Add}, w.keys.start)
		w.keys.candidates = texts.Candidates(w.limits.Guesses)
	}
	words, likely = w.keys.candidates, likeliest
	if n := len(w.keys.worked); n > 0 {
		if at := slices.Index(words, w.keys.worked[n-1]); at > 0 {
			words = slices.Concat(words[at:at+1], words[:at], words[at+1:])
			if at >= likeliest {
				likely++
			}
		}
	}
	return words, min(likely, len(words))
}

// trySpend takes cost from an allowance, if that has enough.
func trySpend(left *time.Duration, cost time.Duration) bool {
	if cost > *left {
		return false
	}
	*left -= cost
	return true
}

// Passwords returns the words to try on a locked PDF that a visitor was given,
// the likeliest first. Each call is charged for.
func (w *Walker) Passwords(pdf PDF) []string {
	words, count := w.guesses()
	if !trySpend(&w.keys.likelyLeft, time.Duration(2*count)*pdfGuess) {
		w.report(Unread, file{name: pdf.Name}, pdf.Location, errNoGuesses)
		return nil
	}
	for count < len(words) && trySpend(&w.keys.unlikelyLeft, pdfGuess) {
		count++
	}
	return words[:count]
}

// PasswordWorked notes that a password opened a file, so that the next tries it first.
func (w *Walker) PasswordWorked(word string) {
	if at := slices.Index(w.keys.worked, word); at >= 0 {
		w.keys.worked = slices.Delete(w.keys.worked, at, at+1)
	} else if w.visitor.Password != nil {
		w.visitor.Password(word)
	}
	w.keys.worked = append(w.keys.worked, word)
}

func (w *Walker) unlock(lock container.Lock) error {
	words, likely := w.guesses()
	for i, word := range words {
		switch {
		case i < likely && !trySpend(&w.keys.likelyLeft, lock.Cost(word)):
			return errNoGuesses
		case i >= likely && !trySpend(&w.keys.unlikelyLeft, lock.Cost(word)):
			return container.ErrLocked
		case lock.Opens(word):
			w.PasswordWorked(word)
			return nil
		}
	}
	return container.ErrLocked
}
