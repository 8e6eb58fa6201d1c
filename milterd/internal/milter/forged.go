package milter

import (
	"slices"
	"strings"

	gomilter "github.com/emersion/go-milter"
)

// maxForged bounds the MTA's work: Postfix searches the whole header for each
// one that it deletes. A message with more is refused.
const maxForged = 1000

// forgedHeaders are the headers of a message that pose as ours.
type forgedHeaders struct {
	count  int
	listed []forgedHeader
	seen   map[string]int // by name in lower case
}

type forgedHeader struct {
	name  string
	index int // among the headers of that name in any letter case, from 1
}

func (f *forgedHeaders) note(name string) {
	if len(name) < len(summaryHeader) || !strings.EqualFold(name[:len(summaryHeader)], summaryHeader) {
		return
	}
	if f.count++; f.tooMany() {
		return
	}
	if f.seen == nil {
		f.seen = map[string]int{}
	}
	key := strings.ToLower(name)
	f.seen[key]++
	// The clone lets go of the value, which shares the name's memory.
	f.listed = append(f.listed, forgedHeader{strings.Clone(name), f.seen[key]})
}

func (f *forgedHeaders) tooMany() bool { return f.count > maxForged }

// remove starts with the last, because a deletion renumbers those after it.
func (f *forgedHeaders) remove(changes *gomilter.Modifier) error {
	for _, h := range slices.Backward(f.listed) {
		if err := changes.ChangeHeader(h.index, h.name, ""); err != nil {
			return err
		}
	}
	return nil
}
