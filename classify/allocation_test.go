// The race detector empties pools at random, which allocates.

//go:build !race

package classify

import "testing"

func TestClassifyDoesNotAllocate(t *testing.T) {
	c, rows := boundDefault(t)
	if n := testing.AllocsPerRun(200, func() { c.Classify(rows[0], testThresholds) }); n != 0 {
		t.Errorf("%v allocations", n)
	}
}
