package milter

import (
	"errors"
	"slices"
	"time"
)

// smallSize is the most that a message keeps on the heap without waiting its turn.
const smallSize = 128 << 10

var errNoRoom = errors.New("overload: more mail in memory than limits.buffered_bytes")

// content is the bytes of one message, in one piece.
type content struct {
	memory   *memory
	limit    int64         // of all messages together
	patience time.Duration // for a lane

	bytes   []byte
	charged int64
	small   *[]byte // where bytes came from, until they outgrow smallSize
	large   *region // and afterwards
	hasLane bool
}

// extend adds size bytes for the caller to fill.
func (c *content) extend(size int) ([]byte, error) {
	old, total := len(c.bytes), len(c.bytes)+size
	if total > smallSize && c.large == nil {
		c.hasLane = c.memory.awaitLane(c.patience)
	}
	if !c.memory.charge(&c.charged, int64(size), c.limit) {
		return nil, errNoRoom
	}
	if total <= smallSize {
		c.growSmall(size)
	} else if err := c.growLarge(total); err != nil {
		return nil, err
	}
	return c.bytes[old:], nil
}

func (c *content) growSmall(size int) {
	if c.small == nil {
		if c.small, _ = c.memory.small.Get().(*[]byte); c.small == nil {
			c.small = new([]byte)
		}
		c.bytes = (*c.small)[:0]
	}
	c.bytes = slices.Grow(c.bytes, size)[:len(c.bytes)+size]
}

func (c *content) growLarge(total int) error {
	if c.large == nil {
		c.large = c.memory.takeRegion()
	}
	grown, err := c.large.grow(total)
	if err != nil {
		return err
	}
	if c.small != nil {
		copy(grown, c.bytes)
		c.releaseSmall()
	}
	c.bytes = grown
	return nil
}

func (c *content) releaseSmall() {
	*c.small = c.bytes
	c.memory.small.Put(c.small)
	c.small = nil
}

// release gives everything back. It may be called again.
func (c *content) release() {
	if c.small != nil {
		c.releaseSmall()
	}
	if c.large != nil {
		c.memory.returnRegion(c.large)
	}
	if c.hasLane {
		<-c.memory.lanes
	}
	c.memory.refund(&c.charged)
	c.bytes, c.large, c.hasLane = nil, nil, false
}
