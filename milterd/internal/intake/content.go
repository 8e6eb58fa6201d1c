package intake

import (
	"errors"

	"pdfverdict/config"
)

const (
	// SmallSize is the most that is read of a message before it waits for its turn.
	SmallSize = 128 << 10
	// OrdinarySize covers most invoices. Such mail waits only briefly for its
	// turn, and may use the memory that larger mail must leave free.
	OrdinarySize = 2 << 20
	// reserveShare is the part of limits.buffered_bytes that is left free: an eighth.
	reserveShare = 8
)

var errNoRoom = errors.New("overload: more mail in memory than limits.buffered_bytes")

// content is the bytes of one message, in one piece.
type content struct {
	server *Server
	turn   *turn
	// These bound all messages together, when this one is ordinary and when it is larger.
	limit, largeLimit int64

	bytes   []byte
	buffer  *buffer // holds the bytes, if there are any
	charged int64
}

func newContent(c *Conn, limits config.Limits) content {
	limit := int64(limits.BufferedBytes)
	return content{
		server: c.server, turn: &c.turn, limit: limit,
		// The reserve must not keep out a lone message of the largest size.
		largeLimit: max(limit-limit/reserveShare, min(limit, int64(limits.MessageSize))),
	}
}

// extend adds size bytes for the caller to fill.
func (c *content) extend(size int) (space []byte, err error) {
	old, total := len(c.bytes), len(c.bytes)+size
	switch {
	case old <= OrdinarySize && total > OrdinarySize:
		c.turn.await(c.server.Tuning.Turn)
	case old <= SmallSize && total > SmallSize:
		c.turn.await(c.server.Tuning.BriefTurn)
	}
	limit := c.limit
	if total > OrdinarySize {
		limit = c.largeLimit
	}
	if !c.server.quota.charge(&c.charged, int64(size), limit) {
		return nil, errNoRoom
	}
	if c.buffer == nil {
		c.buffer = c.server.buffers.get()
	}
	if c.bytes, err = c.buffer.grow(total); err != nil {
		return nil, err
	}
	return c.bytes[old:], nil
}

// release gives everything back. It may be called again.
func (c *content) release() {
	if c.buffer != nil {
		c.server.buffers.put(c.buffer)
	}
	c.turn.end()
	c.server.quota.refund(&c.charged)
	c.bytes, c.buffer = nil, nil
}
