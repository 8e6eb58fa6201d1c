package reader

import (
	"fmt"

	"github.com/pdfcpu/pdfcpu/pkg/pdfcpu/types"

	"pdfverdict/features/raw"
)

// Budget bounds the bytes that may be decoded.
type Budget interface {
	Remaining() int64
	// Spend fails once the budget is gone.
	Spend(n int64) error
}

// Options bound the reading of a file.
type Options struct {
	Budget     Budget
	MaxObjects int
	MaxNesting int // of arrays, dictionaries and references
	// Passwords may be nil, and is called only if the empty one fails.
	Passwords func() []string
}

// File is an open PDF. It is not safe for concurrent use.
type File struct {
	// Locked says that no password opened the file. Its names can be read, but
	// its strings and streams are probably noise.
	Locked bool
	// PartlyLocked says that no password opened it either, but that some viewer
	// would ask for none. So it is read as if it were not encrypted.
	PartlyLocked bool
	// Password is the candidate that opened it.
	Password string
	// Fragment says that the file is only the start of a PDF.
	Fragment bool
	// Unread is the first reason why something may have gone unseen. Parsing
	// and decoding can set it, so look at it last.
	Unread string

	data    []byte
	options Options

	entries       []*entry // in the order of the file, members of object streams last
	newest        byNumber
	trailers      []*entry
	stored        []*entry // streams that hold a whole PDF as it is
	nestedEntries []*entry // objects in the data of other streams
	outside       [][]byte
	members       map[int][]*entry  // of the object streams, by their numbers
	bySyntax      map[string]*entry // the values that were left unparsed, and then asked for
	// crypts has the standard's way to decrypt the file first, then any other viewer's.
	crypts []*crypt
	// redefined says that some number has more than one definition.
	redefined bool
	current   map[int]listing // once it was needed
	balanced  bool            // every object is known to end where we end it
	opening   bool
	// gluedNumber says that some object parsed so far has a word such as 4x.
	gluedNumber  bool
	dependencies []dependency

	scratch     *scratch
	pageCount   int
	parsedBytes int
	steps       int // of work left, which keeps the time linear in the size
}

// entry is one definition of an object, or a trailer.
type entry struct {
	summary
	number, generation int
	text               []byte
	// start and offset are where the header and text begin. A member of an
	// object stream has those of the stream.
	start, offset int
	packed        bool // in an object stream
	packedStream  bool // and followed there by the word stream
	nested        bool // inside another stream's data
	listed        bool // in a cross-reference table, if those were read
	holdsPDF      bool // is among File.stored
	read          bool // its data was decoded
	// textAfterKeyword says that the line with the word stream goes on.
	textAfterKeyword bool
	flaws            flaws // once it is parsed
	older            *entry

	dataStart, dataEnd int // zero unless it is a stream
	parsed             []types.Object
}

const (
	stepsPerByte = 16
	spareSteps   = 1 << 22
)

// Open indexes the objects of data, which scan has measured.
func Open(data []byte, scan raw.Scan, options Options) *File {
	s := scratches.Get().(*scratch)
	f := &File{
		data: data, options: options, steps: stepsPerByte*len(data) + spareSteps,
		scratch: s, entries: s.entries, newest: byNumber{low: s.numbered}, members: map[int][]*entry{}, bySyntax: map[string]*entry{}, opening: true,
	}
	f.index(scan.Objects)
	f.findTrailers()
	f.findHiddenTrailers(scan.Names)
	f.unlock()
	f.openObjectStreams(f.entries)
	if f.redefined || len(f.stored)+len(f.nestedEntries) > 0 || f.has(markRisky) {
		f.followCrossReferences()
	}
	f.checkDependencies()
	f.Fragment = f.isFragment()
	if !f.Locked && !f.PartlyLocked && !f.Fragment && !f.has(markCatalog) && f.Catalog() == nil {
		f.fail("it has no catalog, so it is damaged or not a PDF")
	}
	return f
}

func (f *File) has(wanted marks) bool {
	for _, e := range f.entries {
		if e.marks&wanted != 0 {
			return true
		}
	}
	return false
}

// Active returns every version of every object that may make a viewer act or
// that carries a file.
func (f *File) Active() (values []Value) {
	for _, list := range [][]*entry{f.entries, f.trailers} {
		for _, e := range list {
			if e.marks&markActive != 0 {
				values = f.appendReadings(values, e)
			}
		}
	}
	return values
}

// StoredPDFs returns the streams whose data is a PDF without any encoding. The
// objects inside them are not taken for this file's, so judge them apart.
func (f *File) StoredPDFs() (values []Value) {
	for _, e := range f.stored {
		values = f.appendReadings(values, e)
	}
	return values
}

func (f *File) appendReadings(values []Value, e *entry) []Value {
	for _, object := range f.readings(e) {
		values = f.appendVersions(values, Value{object, e.number}, 0)
	}
	return values
}

func (f *File) fail(format string, args ...any) {
	if f.Unread == "" {
		f.Unread = fmt.Sprintf(format, args...)
	}
}

// Afford takes steps from the work that a file of this size may cause, and
// reports whether there were enough.
func (f *File) Afford(steps int) bool {
	if f.steps -= steps; f.steps < 0 {
		f.fail("its objects overlap or refer to one another far more than any document needs")
	}
	return f.steps >= 0
}
