package dataset

import (
	"math/rand/v2"
	"testing"
)

func TestHoldOutTakesItsShareOfEachClass(t *testing.T) {
	set := Set{Columns: []string{"x"}}
	for i := range 110 {
		set.Add([]float64{float64(i)}, i < 10)
	}
	rest, held := HoldOut(set, 0.2, rand.New(rand.NewPCG(1, 1)))
	if m, b, all := len(held.Class(true).X), len(held.Class(false).X), len(Join(rest, held).Distinct().X); m != 2 || b != 20 || all != 110 || len(rest.X) != 88 {
		t.Errorf("held out %d malicious and %d benign rows of %d, and left %d", m, b, all, len(rest.X))
	}
}
