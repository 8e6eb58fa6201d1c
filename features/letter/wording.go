package letter

import (
	_ "embed" // for the weights
	"math"
)

// The wording is judged by two linear models over hashed pieces of the text:
// words, their stems, pairs of stems, and runs of letters, which carry over between languages,
// into compounds and past the slips of OCR.
const (
	// Buckets is the number of weights in each model.
	Buckets = 1 << 17
	// WeightUnit is the value of 1 in a stored weight.
	WeightUnit = 1.0 / 16

	runLength = 4
	// steadying keeps a text of two words from being as sure as one of fifty.
	steadying = 20
)

// The models, in the order of their weights.
const (
	LinkModel = iota // lures with a link or a QR code
	CallModel        // lures with a number to ring
	Models
)

// Weights has a signed byte for each model in each bucket. Bucket 0 holds the
// biases. The program in classify/train/letters fits them.
type Weights string

//go:embed wording.weights
var embeddedWeights Weights

// Pieces is a text as the wording models see it: the bucket of each distinct piece.
type Pieces []uint32

// Scale is what the sum of the weights of n pieces is multiplied by.
func Scale(n int) float64 { return 1 / math.Sqrt(float64(n+steadying)) }

// pieces returns those of the words from first up to end.
func (t *text) pieces(first, end int) Pieces {
	p := make(Pieces, 0, 7*(end-first))
	var seen hashSet
	var previous uint32
	for i := first; i < end; i++ {
		spelling := t.spelt(i)
		if t.words[i].brand {
			spelling = []byte("™") // which brand is the other columns' business
		}
		whole, stem := hash(spelling), hash(spelling[:min(len(spelling), 5)])
		if seen.add(whole) {
			p.add(whole)
			p.add(^stem)
			p.addRuns(spelling)
		}
		if pair := mix(previous)*31 + stem; i > first && seen.add(pair) {
			p.add(pair)
		}
		previous = stem
	}
	return p
}

func (p *Pieces) add(hash uint32) { *p = append(*p, max(mix(hash)%Buckets, 1)) }

// addRuns adds each run of letters of a word that has a blank on either side.
func (p *Pieces) addRuns(spelling []byte) {
	if len(spelling) < runLength {
		return
	}
	run := uint32(' ')
	for i, c := range spelling {
		if run = run<<8 | uint32(c); i >= runLength-2 {
			p.add(run)
		}
	}
	p.add(run<<8 | ' ')
}

// hash is FNV-1a.
func hash(spelling []byte) uint32 {
	h := uint32(2166136261)
	for _, c := range spelling {
		h = (h ^ uint32(c)) * 16777619
	}
	return h
}

// mix makes the low bits depend on all the others.
func mix(h uint32) uint32 { return uint32(uint64(h) * 0x9e3779b97f4a7c15 >> 35) }

// hashSet remembers hashes, and may mistake a new one for one that it has.
type hashSet [256]uint64

// add reports whether h is new.
func (s *hashSet) add(h uint32) bool {
	place := mix(h) >> 15
	word, bit := &s[place/64], uint64(1)<<(place%64)
	isNew := *word&bit == 0
	*word |= bit
	return isNew
}

// A likeness says how much a whole text, and its worst passage, read like lures, from 0 to 100.
type likeness struct{ whole, passage float64 }

// judge takes the pieces of the whole text, and the places of the requests.
func (w Weights) judge(t *text, whole Pieces, model int, places []int) (l likeness) {
	l.whole = w.score(whole, model)
	for _, place := range places {
		for _, before := range [...]int{shortPassage, longPassage} {
			l.passage = max(l.passage, w.score(t.pieces(max(place-before, 0), min(place+passageEnd, len(t.words))), model))
		}
	}
	return l
}

func (w Weights) sum(p Pieces, model int) (sum int) {
	for _, bucket := range p {
		sum += int(int8(w[int(bucket)*Models+model]))
	}
	return sum
}

func (w Weights) score(p Pieces, model int) float64 {
	logit := (float64(int8(w[model])) + float64(w.sum(p, model))*Scale(len(p))) * WeightUnit
	// Half the log-odds, so that the scale is not used up by the first sure case.
	return math.Round(100 / (1 + math.Exp(-logit/2)))
}
