package intake

import (
	"errors"
	"slices"

	"pdfverdict/config"
)

const (
	// HeapSize is the most that a message keeps on the heap without waiting its turn.
	HeapSize = 128 << 10
	// OrdinarySize covers most invoices. Such mail waits only briefly for its
	// turn, and may use the memory that larger mail must leave free.
	OrdinarySize = 2 << 20
	// reserveShare is the part of limits.buffered_bytes that is left free: an eighth.
	reserveShare = 8
)

var errNoRoom = errors.New("overload: more mail in memory than limits.buffered_bytes")

// content is the bytes of one message, in one piece.
type content struct {
	pool   *bufferPool
	turn   *turn
	tuning *Tuning
	// These bound all messages together, when this one is ordinary and when it is larger.
	limit, largeLimit int64

	bytes   []byte
	charged int64
	small   *[]byte // where bytes came from, until they outgrow HeapSize
	large   *region // and afterwards
}

func newContent(c *Conn, limits config.Limits) content {
	limit := int64(limits.BufferedBytes)
	return content{
		pool: &c.server.pool, turn: &c.turn, tuning: &c.server.Tuning, limit: limit,
		// The reserve must not keep out a lone message of the largest size.
		largeLimit: max(limit-limit/reserveShare, min(limit, int64(limits.MessageSize))),
	}
}

// extend adds size bytes for the caller to fill.
func (c *content) extend(size int) ([]byte, error) {
	old, total := len(c.bytes), len(c.bytes)+size
	switch {
	case old <= OrdinarySize && total > OrdinarySize:
		c.turn.await(c.tuning.Turn)
	case old <= HeapSize && total > HeapSize:
		c.turn.await(c.tuning.BriefTurn)
	}
	limit := c.limit
	if total > OrdinarySize {
		limit = c.largeLimit
	}
	if !c.pool.charge(&c.charged, int64(size), limit) {
		return nil, errNoRoom
	}
	if total <= HeapSize {
		c.growSmall(size)
	} else if err := c.growLarge(total); err != nil {
		return nil, err
	}
	return c.bytes[old:], nil
}

func (c *content) growSmall(size int) {
	if c.small == nil {
		if c.small, _ = c.pool.small.Get().(*[]byte); c.small == nil {
			c.small = new([]byte)
		}
		c.bytes = (*c.small)[:0]
	}
	c.bytes = slices.Grow(c.bytes, size)[:len(c.bytes)+size]
}

func (c *content) growLarge(total int) error {
	if c.large == nil {
		c.large = c.pool.takeRegion()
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
	c.pool.small.Put(c.small)
	c.small = nil
}

// release gives everything back. It may be called again.
func (c *content) release() {
	if c.small != nil {
		c.releaseSmall()
	}
	if c.large != nil {
		c.pool.returnRegion(c.large)
	}
	c.turn.end()
	c.pool.refund(&c.charged)
	c.bytes, c.large = nil, nil
}
