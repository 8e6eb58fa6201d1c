package classify

import (
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
)

// Leaf is the Column of a node that has no children.
const Leaf = -1

// A Node sends a row whose Column, in single precision, is at most Value to the
// next node, and any other row to the node at Right. In a leaf, Value is the result.
type Node struct {
	Column int32
	Right  int32
	Value  float32
}

// GoesLeft tells whether row goes on to the next node. The node is not a leaf.
func (n Node) GoesLeft(row []float64) bool { return float32(row[n.Column]) <= n.Value }

// A Tree is a decision tree, flattened with the root first.
type Tree []Node

// Value returns the value of the leaf that row reaches.
func (t Tree) Value(row []float64) float64 {
	var at int32
	for t[at].Column != Leaf {
		at = t.step(at, row)
	}
	return float64(t[at].Value)
}

// step computes where a branch would jump, since the CPU cannot predict it.
func (t Tree) step(at int32, row []float64) int32 {
	var left int32
	if t[at].GoesLeft(row) {
		left = 1
	}
	return t[at].Right + left*(at+1-t[at].Right)
}

// In a file, a node's Column and Right share a word.
const (
	columnBits = 13
	maxNodes   = 1 << (32 - columnBits)
)

func (c *codec) tree(t *Tree) {
	if c.reading {
		*t = c.readTree()
		return
	}
	list(c, (*[]Node)(t), func(n *Node) {
		c.word(uint32(n.Right)<<columnBits | uint32(n.Column-Leaf))
		c.float32(&n.Value)
	})
}

func (c *codec) readTree() Tree {
	const nodeSize = 2 * wordSize
	data := c.readItems(nodeSize)
	t := make(Tree, len(data)/nodeSize)
	for i := range t {
		words := binary.LittleEndian.Uint64(data[i*nodeSize:])
		w := uint32(words)
		t[i] = Node{Column: int32(w&(1<<columnBits-1)) + Leaf, Right: int32(w >> columnBits), Value: c.finite(uint32(words >> 32))}
	}
	return t
}

// check makes sure that every step leads forward, so that every walk ends.
func (t Tree) check(width int) error {
	if len(t) == 0 || len(t) > maxNodes {
		return fmt.Errorf("a tree has %d nodes, not 1 to %d", len(t), maxNodes)
	}
	for i, n := range t {
		if n.Column != Leaf && (n.Column < 0 || int(n.Column) >= min(width, 1<<columnBits+Leaf) || int(n.Right) <= i || int(n.Right) >= len(t)) {
			return fmt.Errorf("node %d of a tree points nowhere", i)
		}
	}
	return nil
}

// A Forest is a random forest. A tree says malicious with a leaf above one half.
type Forest struct {
	Trees []Tree
}

// Predict returns the share of trees that say malicious, as both votes and score.
func (f *Forest) Predict(row []float64) (votes, score float64) {
	for trees := range slices.Chunk(f.Trees, batchSize) {
		leaves := walkBatch(trees, row)
		for i, tree := range trees {
			if tree[leaves[i]].Value > 0.5 {
				votes++
			}
		}
	}
	votes /= float64(len(f.Trees))
	return votes, votes
}

const batchSize = 128

// walkBatch takes a step in each unfinished tree in turn, and returns the leaves. Between
// messages the trees drop out of the CPU's cache, and this way the waits for memory overlap.
func walkBatch(trees []Tree, row []float64) (at [batchSize]int32) {
	unfinished := make([]uint8, 0, batchSize)
	for i, tree := range trees {
		if tree[0].Column != Leaf {
			unfinished = append(unfinished, uint8(i))
		}
	}
	for len(unfinished) > 0 {
		kept := 0
		for _, i := range unfinished {
			at[i] = trees[i].step(at[i], row)
			unfinished[kept] = i // outside the condition, which then needs no jump
			if trees[i][at[i]].Column != Leaf {
				kept++
			}
		}
		unfinished = unfinished[:kept]
	}
	return at
}

func (*Forest) kind() string { return "forest" }

func (f *Forest) code(c *codec) { list(c, &f.Trees, c.tree) }

func (f *Forest) check(width int) error {
	if len(f.Trees) == 0 {
		return errors.New("it has no tree")
	}
	for _, tree := range f.Trees {
		if err := tree.check(width); err != nil {
			return err
		}
	}
	return nil
}
