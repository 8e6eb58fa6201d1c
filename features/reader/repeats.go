package reader

import "bytes"

// sortedFrom is the size from which poppler sorts a dictionary, and so may find
// any of a key's values.
const sortedFrom = 32

// repeats follows the keys of one dictionary. We read an object with the first
// value of each key and with the last, and it notices when that is not enough.
type repeats struct {
	keys    map[string]firstEntry
	entries int
	changed bool
}

// firstEntry is where a key and its first value stand in the normaliser's output.
type firstEntry struct {
	start, end int
	changed    bool // another value has followed
}

// keepFirst takes back the entry that was just written, if its key has come before.
func (t *normaliser) keepFirst(r *repeats, start, keyEnd int) {
	if r.entries++; r.keys == nil {
		r.keys = map[string]firstEntry{}
	}
	key := string(t.out[start:keyEnd])
	first, repeated := r.keys[key]
	if !repeated {
		r.keys[key] = firstEntry{start: start, end: len(t.out)}
		return
	}
	if first.changed { // a value stands between the first and the last
		t.flaws |= hiddenEntries
	} else if !bytes.Equal(t.out[first.start:first.end], t.out[start:]) {
		first.changed, r.changed = true, true
		r.keys[key] = first
		t.changedKeys++
	}
	t.out = t.out[:start]
}

// checkMixture is for the end of a dictionary. Once poppler has sorted one, it
// may combine the first value of one key with the last of another.
func (t *normaliser) checkMixture(r *repeats) {
	t.sortsChange = t.sortsChange || r.changed && r.entries >= sortedFrom
	if t.sortsChange && t.changedKeys > 1 {
		t.flaws |= hiddenEntries
	}
}
