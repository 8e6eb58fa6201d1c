package script

import "slices"

// A possibleText is a string that a value may hold, or only its start.
type possibleText struct {
	text     string
	complete bool
}

const (
	maxTexts     = 128
	maxTextDepth = 64
	maxTextBytes = 4096
	bytesPerStep = 64
)

// possibleTexts returns each string that v may hold. Where that cannot be told,
// it returns one that is empty and incomplete.
func (p *position) possibleTexts(v *value) []possibleText {
	s := textSearch{position: p}
	if all := s.find(v); len(all) > 0 {
		return all
	}
	return []possibleText{{}}
}

// A textSearch follows a value back to the literals that it is made of.
type textSearch struct {
	*position
	path  []*value
	grown bool // a value on the path is made from itself, as in url += more
}

func (s *textSearch) find(v *value) []possibleText {
	switch {
	case v.isConstant && s.spend(1+len(v.constant)/bytesPerStep):
		return []possibleText{{v.constant, true}}
	case !v.has(text):
		return nil
	case slices.Contains(s.path, v):
		s.grown = true
		return nil
	case v.opaque || len(s.path) == maxTextDepth || !s.step():
		return []possibleText{{}}
	}
	s.path = append(s.path, v)
	defer func() { s.path = s.path[:len(s.path)-1] }()
	if v.left != nil {
		return s.joined(v)
	}
	var all []possibleText
	for _, source := range v.sources {
		if all = append(all, s.find(source)...); len(all) > maxTexts || !s.step() {
			return []possibleText{{}}
		}
	}
	for i := range all {
		all[i].complete = all[i].complete && !s.grown
	}
	return all
}

// joined returns the texts of a concatenation: each head with each tail, or, if those are too
// many, the heads alone.
func (s *textSearch) joined(v *value) (all []possibleText) {
	heads, tails := s.find(v.left), s.find(v.right)
	if len(tails) == 0 || len(heads)*len(tails) > maxTexts {
		tails = []possibleText{{}}
	}
	for _, head := range heads {
		for _, tail := range tails {
			length := len(head.text) + len(tail.text)
			if !head.complete || length > maxTextBytes && head.text != "" || !s.spend(length/bytesPerStep) {
				all = append(all, possibleText{head.text, false})
				break
			}
			all = append(all, possibleText{head.text + tail.text, tail.complete})
		}
	}
	return all
}
