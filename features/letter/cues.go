package letter

import (
	_ "embed" // for the cues
	"slices"
	"strings"
	"sync"
)

// A cue is a kind of thing that a page says.
type cue uint

const (
	waiting cue = iota
	open
	login
	threat
	deadline
	charge
	fee
	dispute
	call
	telephone
	scan
	staff
	reward
	nameless
	business
	cueCount
)

// cueNames are the headings of cues.txt, in the order of the constants.
var cueNames = [cueCount]string{
	"waiting", "open", "login", "threat", "deadline", "charge", "fee", "dispute", "call", "telephone", "scan", "staff", "reward", "nameless", "business",
}

// cueSet has a bit for each cue.
type cueSet uint16

func (s cueSet) has(c cue) bool { return s>>c&1 == 1 }

//go:embed cues.txt
var cueList string

var cuePhrases = sync.OnceValue(func() phrases[cue] {
	all := phrases[cue]{}
	var kind cue
	for line := range strings.Lines(cueList) {
		if heading, _, isHeading := strings.Cut(line, "]"); isHeading {
			kind = cue(slices.Index(cueNames[:], heading[1:]))
		} else if !strings.HasPrefix(line, "#") {
			for written := range strings.SplitSeq(line, ",") {
				all.add(strings.TrimSpace(written), kind)
			}
		}
	}
	return all
})

// markCues sets the cues of each word, and counts the words of each kind.
func (t *text) markCues() (counts [cueCount]int) {
	cuePhrases().each(t, func(i int, match phrase[cue]) {
		if w := &t.words[i]; !w.cues.has(match.value) {
			w.cues |= 1 << match.value
			counts[match.value]++
		}
	})
	return counts
}

// cuesAround returns the cues of the words from before ahead of index to after behind it.
func (t *text) cuesAround(index, before, after int) (cues cueSet) {
	for _, w := range t.words[max(index-before, 0):min(index+after+1, len(t.words))] {
		cues |= w.cues
	}
	return cues
}
