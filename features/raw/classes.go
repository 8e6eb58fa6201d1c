package raw

// class is a set of the classes below.
type class uint8

const (
	digit class = 1 << iota
	nonWord
	space     // as regular expressions have it
	blank     // as PDF viewers have it
	delimiter // ends a PDF name, as blank does
	lineEnd
)

var classes = func() (table [256]class) {
	for c := range table {
		if letter := c | 0x20; c != '_' && (letter < 'a' || letter > 'z') && (c < '0' || c > '9') {
			table[c] = nonWord
		}
	}
	mark := func(members string, as class) {
		for i := range len(members) {
			table[members[i]] |= as
		}
	}
	mark("0123456789", digit)
	mark(" \t\n\v\f\r", space)
	mark(" \t\n\v\f\r\x00\x80\xff", blank) // PDFium adds the last two
	mark("()<>[]{}/%", delimiter)
	mark("\r\n", lineEnd)
	return table
}()

// is reports whether the file has a byte of the class at that offset.
func (p *pass) is(at int, c class) bool {
	return uint(at) < uint(len(p.data)) && classes[p.data[at]]&c != 0
}

// has reports whether the file has text at that offset.
func (p *pass) has(at int, text string) bool {
	return at >= 0 && at+len(text) <= len(p.data) && string(p.data[at:at+len(text)]) == text
}

// skip returns the end of the run of c that starts at the offset.
func (p *pass) skip(at int, c class) int {
	for p.is(at, c) {
		at++
	}
	return at
}

// skipBack returns the start of the run of c that ends at the offset.
func (p *pass) skipBack(at int, c class) int {
	for p.is(at-1, c) {
		at--
	}
	return at
}
