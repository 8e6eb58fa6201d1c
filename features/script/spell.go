package script

import "slices"

// A spelling is a string that a value may hold, or only its start.
type spelling struct {
	text     string
	complete bool
}

const (
	maxSpellings     = 128
	maxSpellingDepth = 64
	maxSpellingBytes = 4096
	bytesPerStep     = 64
)

// spell returns at least one spelling, and one for each string that v may hold.
func (p *place) spell(v *value) []spelling {
	s := speller{place: p}
	if all := s.spell(v); len(all) > 0 {
		return all
	}
	return []spelling{{}}
}

type speller struct {
	*place
	path  []*value
	grown bool // the path met itself, as in url += more
}

func (s *speller) spell(v *value) []spelling {
	switch {
	case v.isConstant && s.spend(1+len(v.constant)/bytesPerStep):
		return []spelling{{v.constant, true}}
	case !v.has(text):
		return nil
	case slices.Contains(s.path, v):
		s.grown = true
		return nil
	case v.opaque || len(s.path) == maxSpellingDepth || !s.step():
		return []spelling{{}}
	}
	s.path = append(s.path, v)
	defer func() { s.path = s.path[:len(s.path)-1] }()
	if v.left != nil {
		return s.joined(v)
	}
	var all []spelling
	for _, source := range v.sources {
		if all = append(all, s.spell(source)...); len(all) > maxSpellings || !s.step() {
			return []spelling{{}}
		}
	}
	for i := range all {
		all[i].complete = all[i].complete && !s.grown
	}
	return all
}

// joined spells a concatenation: each head with each tail, or, if those are too
// many, the heads alone.
func (s *speller) joined(v *value) (all []spelling) {
	heads, tails := s.spell(v.left), s.spell(v.right)
	if len(tails) == 0 || len(heads)*len(tails) > maxSpellings {
		tails = []spelling{{}}
	}
	for _, head := range heads {
		for _, tail := range tails {
			length := len(head.text) + len(tail.text)
			if !head.complete || length > maxSpellingBytes && head.text != "" || !s.spend(length/bytesPerStep) {
				all = append(all, spelling{head.text, false})
				break
			}
			all = append(all, spelling{head.text + tail.text, tail.complete})
		}
	}
	return all
}
