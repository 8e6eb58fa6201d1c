package forest

import (
	"encoding/binary"
	"math"

	"github.com/sjwhitworth/golearn/base"
	"github.com/sjwhitworth/golearn/trees"

	"pdfverdict/classify/train/dataset"
)

// A splitter shows some rows of a set to golearn, which chooses the split.
// It is a base.FixedDataGrid of our own because golearn's row views pair values
// with the wrong labels. It is not safe for concurrent use.
type splitter struct {
	// The rule generator calls only the methods below.
	base.FixedDataGrid

	set     dataset.Set
	rows    []int
	columns []base.Attribute
	place   map[base.Attribute]int
	class   []base.Attribute
	labels  [2][]byte
	// asked is the column that golearn last looked up. Other packages cannot
	// fill in an AttributeSpec, so the spec itself cannot say.
	asked int
}

func newSplitter(set dataset.Set) *splitter {
	class := base.NewCategoricalAttribute()
	s := &splitter{set: set, place: map[base.Attribute]int{}, class: []base.Attribute{class}}
	s.labels = [2][]byte{class.GetSysValFromString("benign"), class.GetSysValFromString("malicious")}
	for i, name := range set.Columns {
		attribute := base.NewFloatAttribute(name)
		s.columns = append(s.columns, attribute)
		s.place[attribute] = i
	}
	return s
}

// split returns the column and threshold that tell the rows apart best, if any parts them.
func (s *splitter) split(rows, columns []int) (column int, threshold float32, ok bool) {
	s.rows = rows
	rule := new(trees.InformationGainRuleGenerator).GetSplitRuleFromSelection(dataset.Pick(s.columns, columns), s)
	if rule.SplitAttr == nil {
		return 0, 0, false
	}
	// golearn scores "<" but trees apply "<=", so move to the middle of the gap.
	column = s.place[rule.SplitAttr]
	below, above := math.Inf(-1), math.Inf(1)
	for _, row := range rows {
		if x := s.value(row, column); x < rule.SplitVal {
			below = max(below, x)
		} else {
			above = min(above, x)
		}
	}
	if math.IsInf(below, 0) || math.IsInf(above, 0) {
		return 0, 0, false
	}
	if threshold = float32((below + above) / 2); threshold == float32(above) {
		threshold = float32(below)
	}
	return column, threshold, true
}

// value has the precision that a stored tree compares in.
func (s *splitter) value(row, column int) float64 { return float64(float32(s.set.X[row][column])) }

func (s *splitter) Size() (columns, rows int) { return len(s.columns) + 1, len(s.rows) }

func (s *splitter) AllClassAttributes() []base.Attribute { return s.class }

func (s *splitter) GetAttribute(a base.Attribute) (base.AttributeSpec, error) {
	if _, numeric := a.(*base.FloatAttribute); numeric {
		s.asked = s.place[a]
	}
	return base.AttributeSpec{}, nil
}

// Get is used only for the class.
func (s *splitter) Get(_ base.AttributeSpec, i int) []byte {
	if s.set.Y[s.rows[i]] {
		return s.labels[1]
	}
	return s.labels[0]
}

func (s *splitter) MapOverRows(_ []base.AttributeSpec, visit func([][]byte, int) (bool, error)) error {
	cell := [][]byte{make([]byte, 8)}
	for i, row := range s.rows {
		binary.NativeEndian.PutUint64(cell[0], math.Float64bits(s.value(row, s.asked)))
		if more, err := visit(cell, i); !more || err != nil {
			return err
		}
	}
	return nil
}
