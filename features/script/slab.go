package script

import "iter"

// A slab hands out the items of a few large arrays. A form's library of scripts makes
// tens of thousands of small values and edges, which all last until it is judged.
type slab[T any] struct {
	free []T
	size int // of the latest array
}

func (s *slab[T]) new() *T {
	const smallest, largest = 16, 256
	if len(s.free) == 0 {
		s.size = min(max(2*s.size, smallest), largest)
		s.free = make([]T, s.size)
	}
	item := &s.free[0]
	s.free = s.free[1:]
	return item
}

// A chain is a list whose links lie in a slab, so that it grows without being copied.
type chain[T any] struct{ first, last *chainLink[T] }

type chainLink[T any] struct {
	item T
	next *chainLink[T]
}

func (c *chain[T]) append(from *slab[chainLink[T]], item T) {
	l := from.new()
	l.item = item
	c.add(l)
}

func (c *chain[T]) add(l *chainLink[T]) {
	if l.next = nil; c.first == nil {
		c.first = l
	} else {
		c.last.next = l
	}
	c.last = l
}

// links lets the caller move each link to another chain.
func (c chain[T]) links() iter.Seq[*chainLink[T]] {
	return func(yield func(*chainLink[T]) bool) {
		for l := c.first; l != nil; {
			next := l.next
			if !yield(l) {
				return
			}
			l = next
		}
	}
}
