package mime

import (
	"slices"

	"pdfverdict/mime/password"
)

// keyring holds the passwords of one walk.
type keyring struct {
	start func(*Walker) // walks the input again
	size  int

	gathered   bool
	candidates []string
	worked     []string
}

// Passwords returns the words of the input that are worth trying on a locked
// file, the likeliest first. A visitor may call it during a walk.
//
// The text may come after the file, and most mail never needs it, so it is
// gathered by a second walk when it is first asked for.
func (w *Walker) Passwords() []string {
	if !w.keys.gathered && w.limits.Guesses > 0 {
		w.keys.gathered = true
		var texts password.Texts
		second := Walker{limits: w.limits, buffers: w.buffers}
		second.limits.Guesses = 0
		second.run(w.keys.size, w.meter.Budget, Visitor{PDF: func(PDF) {}, Problem: func(Loss, string) {}, text: texts.Add}, w.keys.start)
		w.keys.candidates = texts.Candidates(w.limits.Guesses)
	}
	return w.keys.candidates
}

// Worked notes that a password opened a file, so that the next tries it first.
func (w *Walker) Worked(word string) {
	if slices.Contains(w.keys.worked, word) {
		return
	}
	w.keys.worked = append(w.keys.worked, word)
	others := slices.DeleteFunc(slices.Clone(w.keys.candidates), func(c string) bool { return c == word })
	w.keys.candidates = append([]string{word}, others...)
	if w.visitor.Password != nil {
		w.visitor.Password(word)
	}
}

func (w *Walker) unlock(opens func(string) bool) bool {
	for _, word := range w.Passwords() {
		if opens(word) {
			w.Worked(word)
			return true
		}
	}
	return false
}
