package letter

import (
	"bytes"
	"slices"
)

// Filler can dilute a page, but not the words that lead up to its request. Those
// are judged apart, as a passage: a short one and a long one for each place.
const (
	shortPassage, longPassage = 12, 32 // words before the request
	passageEnd                = 5      // words after it
	maxPlaces                 = 8
)

// linkPlaces returns the words at which the page asks for its link to be used.
func (f *facts) linkPlaces() (places []int) {
	t, label, shown := f.text, split(f.link.Label), f.link.shown()
	for i, w := range t.words {
		var asks bool
		switch {
		case f.link.QR:
			asks = w.cues.has(scan)
		case shown:
			asks = w.kind == webAddress
		case len(label.words) > 0:
			asks = bytes.HasPrefix(t.spelling[w.at:], label.spelling)
		case f.Picture || t.length < 2*longPassage: // the button is painted
			asks = w.cues.has(open)
		}
		if asks && len(places) < maxPlaces {
			places = append(places, i)
		}
	}
	if places == nil { // then the page's opening stands in
		return []int{min(longPassage, len(t.words))}
	}
	return places
}

func placesOf(phones []phone) (places []int) {
	for _, p := range phones[:min(len(phones), maxPlaces)] {
		places = append(places, p.index)
	}
	return places
}

// claimsNear reports whether a brand is named in the passage before a request.
func (f *facts) claimsNear() bool {
	return slices.ContainsFunc(f.places, func(place int) bool {
		passage := f.text.words[max(place-longPassage, 0):min(place+passageEnd, len(f.text.words))]
		return slices.ContainsFunc(passage, func(w word) bool { return w.brand })
	})
}
