package raw

import (
	"encoding/hex"
	"math/bits"
)

// tallyID names a pair of layout columns, count_x and count_x_obs.
type tallyID int

const (
	noTally tallyID = iota
	pageTally
	objStmTally
	jsTally
	javaScriptTally
	acroFormTally
	fontTally
	actionTally
	tallyCount
)

// knownNames lists every name that Pass looks for.
var knownNames = [...]struct {
	text   string
	tally  tallyID
	active bool
}{
	{"AA", actionTally, true},
	{"AcroForm", acroFormTally, false},
	{"BitsPerComponent", noTally, false},
	{"EmbeddedFile", noTally, true},
	{"Encoding", noTally, false},
	{"Encrypt", noTally, true},
	{"Font", fontTally, false},
	{"Height", noTally, false},
	{"JBIG2Decode", noTally, false},
	{"JS", jsTally, true},
	{"JavaScript", javaScriptTally, true},
	{"Launch", noTally, true},
	{"ObjStm", objStmTally, true},
	{"OpenAction", actionTally, true},
	{"Page", pageTally, false},
	{"Pages", noTally, false},
	{"ProcSet", noTally, false},
	{"Registry", noTally, false},
	{"Resources", noTally, false},
	{"RichMedia", noTally, true},
	{"Root", noTally, false},
	{"URI", noTally, true},
	{"XFA", noTally, true},
	{"server", noTally, false},
	{"www", noTally, false},
}

// namesWith holds, for each of a name's first two bytes, the set of
// knownNames that a value of that byte leaves possible, one bit each. An escape
// leaves them all.
var namesWith = func() (sets [2][256]uint32) {
	for i, name := range knownNames {
		bit := uint32(1) << i
		sets[0][name.text[0]] |= bit
		sets[1][name.text[1]] |= bit
		sets[0]['#'] |= bit
		sets[1]['#'] |= bit
		sets[1][hex.EncodeToString([]byte(name.text[:1]))[0]] |= bit
	}
	return sets
}()

// tally counts a name as it is usually written, and with any of its letters escaped as #xx.
type tally struct{ plain, anyForm matches }

// matches counts as a regular expression does that takes in the byte after the
// name: in /Font/Font the second has lost its slash.
type matches struct{ count, next int }

func (m *matches) add(start, end int) bool {
	if start < m.next {
		return false
	}
	m.count++
	m.next = end + 1
	return true
}

// name looks for the known names after a slash.
func (p *pass) name(slash int) {
	if slash+2 >= len(p.data) {
		return
	}
	possible := namesWith[0][p.data[slash+1]] & namesWith[1][p.data[slash+2]]
	for ; possible != 0; possible &= possible - 1 {
		i := bits.TrailingZeros32(possible)
		if end, ok := p.matchesName(slash+1, knownNames[i].text); ok {
			p.countName(i, slash, end)
		}
	}
}

// matchesName reports whether text is at the offset, each letter as itself or as
// #xx, and where it ends.
func (p *pass) matchesName(at int, text string) (end int, ok bool) {
	for i := range len(text) {
		switch {
		case at < len(p.data) && p.data[at] == text[i]:
			at++
		case p.escapes(at, text[i]):
			at += len("#xx")
		default:
			return 0, false
		}
	}
	return at, true
}

func (p *pass) escapes(at int, letter byte) bool {
	if at+2 >= len(p.data) || p.data[at] != '#' {
		return false
	}
	var decoded [1]byte
	_, err := hex.Decode(decoded[:], p.data[at+1:at+3])
	return err == nil && decoded[0] == letter
}

func (p *pass) countName(i, slash, end int) {
	name := &knownNames[i]
	// A viewer that keeps names as C strings stops at an escaped NUL.
	if name.active && len(p.active) < MaxNames && (end == len(p.data) || p.is(end, blank|delimiter) || p.has(end, "#00")) {
		p.active = append(p.active, Name{Offset: slash, Kind: name.text})
	}
	tallied := name.tally != noTally && p.is(end, nonWord)
	if tallied {
		p.tallies[name.tally].anyForm.add(slash, end)
	}
	if escaped := end-slash-1 > len(name.text); escaped {
		return
	}
	p.names[i]++
	if tallied && !p.tallies[name.tally].plain.add(slash, end) {
		return
	}
	switch {
	case tallied && name.tally == pageTally:
		p.pages.add(slash + 1)
	case tallied && name.tally == acroFormTally:
		p.acroForms.add(slash)
	case name.text == "Height":
		p.image(slash)
	}
}
