package raw

// Scan is what one pass over a file finds.
type Scan struct {
	// Columns holds a value for each name in the package's Columns.
	Columns []float64
	// Objects holds the offset of each obj keyword that may start an object,
	// in ascending order. It errs towards too many.
	Objects []int
	// Names holds the active names in ascending order. Some are chance
	// matches in compressed data. It ends after MaxNames of them.
	Names []Name
}

// MaxNames is more than a manual has links.
const MaxNames = 1 << 16

// Name is an occurrence of a name that makes a viewer act, or hides one that
// does.
type Name struct {
	Offset int    // of the slash
	Kind   string // the name without slash and #xx escapes, such as "JS"
}

// blockSize keeps the bytes in the CPU's cache between the two searches. It
// must be even.
const blockSize = 16 << 10

// Pass scans data, in time linear in its length.
func Pass(data []byte) Scan {
	p := pass{data: data}
	for start := 0; start < len(data); start += blockSize {
		end := min(start+blockSize, len(data))
		p.findWords(start, end)
		p.findBoxes(start, end)
	}
	return Scan{Columns: p.columns(), Objects: p.objects, Names: p.active}
}

// pass is the state of one Pass.
type pass struct {
	data    []byte
	objects []int
	active  []Name

	obj, endobj, stream, endstream, xref, startxref, trailer keyword

	objectLengths objectLengths
	streamStart   int // 0 outside a stream
	streamLengths series

	names                         [len(knownNames)]int
	tallies                       [tallyCount]tally
	eofs, boxes, pages, acroForms series
	images                        images
}

// keyword counts a word twice: the keyword columns take every occurrence, the
// layout columns only those that stand apart from their neighbours.
type keyword struct{ anywhere, apart int }

func (k *keyword) count(apart bool) bool {
	k.anywhere++
	if apart {
		k.apart++
	}
	return apart
}

// A series summarises offsets or lengths.
type series struct{ count, sum, least, most int }

func (s *series) add(n int) {
	if s.count == 0 || n < s.least {
		s.least = n
	}
	s.most = max(s.most, n)
	s.sum += n
	s.count++
}
