package classify

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
)

// A storable is a Predictor that fits in a model file. To add a kind, implement
// these methods and list it in newPredictor.
type storable interface {
	Predictor
	// kind is its name in the file.
	kind() string
	// code passes each of its fields to the codec.
	code(c *codec)
	// check fails unless Predict is sure to end, without a panic, on any row of that width.
	check(width int) error
}

func newPredictor(kind string) storable {
	for _, p := range []storable{
		&Forest{},
		&MLP{},
		&Pair{},
		&Boost{},
		&Stack{},
		&SVMs{},
	} {
		if p.kind() == kind {
			return p
		}
	}
	return nil
}

// checkPredictor checks a predictor that may be of any kind, or missing.
func checkPredictor(p Predictor, width int) error {
	s, ok := p.(storable)
	if !ok {
		return fmt.Errorf("a predictor of type %T cannot be stored", p)
	}
	if err := s.check(width); err != nil {
		return fmt.Errorf("%s: %w", s.kind(), err)
	}
	return nil
}

// A codec either writes or reads the values passed to it, so that each layout
// is declared once. Everything is made of little-endian 32-bit words. After an
// error, reads give zeros.
type codec struct {
	reading bool
	data    []byte
	read    int // bytes of data; an offset costs far less than reslicing for each word
	depth   int
	err     error
}

const (
	wordSize = 4
	maxDepth = 8 // of predictors inside one another
)

func (c *codec) fail(err error) {
	if c.err == nil {
		c.err = err
	}
	c.read = len(c.data)
}

func (c *codec) unread() int { return len(c.data) - c.read }

func (c *codec) word(w uint32) uint32 {
	if !c.reading {
		c.data = binary.LittleEndian.AppendUint32(c.data, w)
		return w
	}
	if c.unread() < wordSize {
		c.fail(errors.New("it ends too early"))
		return 0
	}
	c.read += wordSize
	return binary.LittleEndian.Uint32(c.data[c.read-wordSize:])
}

func (c *codec) int(v *int) {
	if w := c.word(uint32(*v)); c.reading {
		*v = int(int32(w))
	}
}

func (c *codec) float32(v *float32) {
	if f := c.finite(c.word(math.Float32bits(*v))); c.reading {
		*v = f
	}
}

var errNotFinite = errors.New("a number is not finite")

// finite refuses infinities and NaN, so that no check needs to look for them.
func (c *codec) finite(word uint32) float32 {
	f := math.Float32frombits(word)
	if f-f != 0 { // a finite number less itself is 0
		c.fail(errNotFinite)
	}
	return f
}

// float64 keeps only single precision.
func (c *codec) float64(v *float64) {
	f := float32(*v)
	if c.float32(&f); c.reading {
		*v = float64(f)
	}
}

// length codes the number of items that follow, of at least itemSize bytes each.
func (c *codec) length(n, itemSize int) int {
	w := c.word(uint32(n))
	if c.reading && uint64(w)*uint64(itemSize) > uint64(c.unread()) {
		c.fail(errors.New("a list is longer than the file"))
		return 0
	}
	return int(w)
}

func (c *codec) string(s *string) {
	n := c.length(len(*s), 1)
	if c.reading {
		*s = string(c.data[c.read:][:n])
		c.read += n
	} else {
		c.data = append(c.data, *s...)
	}
}

// list codes a slice, each item of which takes a word or more.
func list[T any](c *codec, items *[]T, each func(*T)) {
	n := c.length(len(*items), wordSize)
	if c.reading {
		*items = make([]T, n)
	}
	for i := 0; i < n && c.err == nil; i++ {
		each(&(*items)[i])
	}
}

// readItems returns the bytes of a whole list. Numbers and the nodes of trees are
// nearly all of a file, and reading them through list doubles the time of a start.
func (c *codec) readItems(itemSize int) []byte {
	size := c.length(0, itemSize) * itemSize
	c.read += size
	return c.data[c.read-size : c.read]
}

func (c *codec) floats(v *[]float64) {
	if !c.reading {
		list(c, v, c.float64)
		return
	}
	data := c.readItems(wordSize)
	values := make([]float64, len(data)/wordSize)
	for i := range values {
		values[i] = float64(c.finite(binary.LittleEndian.Uint32(data[i*wordSize:])))
	}
	*v = values
}

func (c *codec) rows(v *[][]float64) { list(c, v, c.floats) }

// predictor codes a predictor of any kind.
func (c *codec) predictor(p *Predictor) {
	var kind string
	s, ok := (*p).(storable)
	if ok {
		kind = s.kind()
	}
	if c.string(&kind); c.reading {
		s = newPredictor(kind)
		*p = s
	}
	switch {
	case s == nil:
		c.fail(fmt.Errorf("the kind of predictor %q is unknown", kind))
	case c.depth == maxDepth:
		c.fail(errors.New("predictors are nested too deeply"))
	default:
		c.depth++
		s.code(c)
		c.depth--
	}
}
