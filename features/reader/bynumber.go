package reader

// byNumber maps object numbers to entries. Producers count from 1, so a slice
// holds nearly all of them, and a map the few that would make it huge.
type byNumber struct {
	low  []*entry
	high map[int]*entry
}

func (b *byNumber) get(number int) *entry {
	if number >= 0 && number < len(b.low) && b.low[number] != nil {
		return b.low[number]
	}
	return b.high[number]
}

// set lets the slice grow in proportion to the count of objects that is expected.
func (b *byNumber) set(e *entry, count int) {
	const slack = 1 << 12
	if e.number >= len(b.low) && e.number < 8*count+slack {
		b.low = append(b.low, make([]*entry, e.number+1-len(b.low))...)
	}
	if e.number >= 0 && e.number < len(b.low) {
		b.low[e.number] = e
		return
	}
	if b.high == nil {
		b.high = map[int]*entry{}
	}
	b.high[e.number] = e
}
