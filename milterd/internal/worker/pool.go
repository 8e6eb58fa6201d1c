// Package worker reads strangers' files in sandboxed child processes, so that
// a crash, a hang or an exploit costs one child and no mail.
//
// Pool is the parent's side and Main the child's. A message travels through
// shared memory (shared.go) and the result comes back on a pipe (protocol.go).
// A child that wants a picture read asks the parent, which runs package ocr.
//
// So that costly messages cannot hold up the rest, there are two lanes (lanes.go).
// Each message starts in the quick one, with a little CPU time. If it needs more,
// or needs OCR, it goes on in the slow lane, which never takes the last worker.
// If that lane is busy, its child is stopped and it waits to start again.
package worker

import (
	"context"
	"errors"
	"fmt"
	"net/netip"
	"slices"
	"sync"
	"time"

	"pdfverdict/milterd/internal/ocr"
	"pdfverdict/milterd/internal/scan"
)

// Settings describe a Pool.
type Settings struct {
	Scan        scan.Settings
	OCR         ocr.Settings
	Lanes       Lanes
	Count       int           // children at once
	Uses        int           // messages before a child is replaced
	Memory      int64         // what a child may allocate
	MessageSize int64         // the largest input
	ScanTime    time.Duration // CPU time for one input
	WaitTime    time.Duration // the longest wait for a free child
}

const (
	// restartPause keeps a stream of crashes from becoming a stream of forks.
	restartPause = 50 * time.Millisecond
	// spareIdleTime is how long the children of a past burst are kept.
	spareIdleTime = time.Minute
)

// Pool starts children as they are needed. It is safe for concurrent use.
type Pool struct {
	settings Settings
	lanes    *lanes
	retire   *time.Timer

	// OnLoss, if set before the first Scan, hears of each child that ended
	// other than by retirement.
	OnLoss func(cause error)
	// OnOCR, likewise, hears what became of each picture.
	OnOCR func(ocr.Outcome)

	mu        sync.Mutex
	idle      []*child // the most recently used is last, and its caches are warm
	nextStart time.Time
	closed    bool
}

// NewPool returns a pool without children.
func NewPool(settings Settings) *Pool {
	p := &Pool{settings: settings, lanes: &lanes{Lanes: settings.Lanes, workers: settings.Count, waitTime: settings.WaitTime}, OnLoss: func(error) {}}
	p.retire = time.AfterFunc(spareIdleTime, p.retireSpares)
	return p
}

// Warm starts a child, and returns the protections that the kernel could not give it.
func (p *Pool) Warm() (lacking []string, err error) {
	c, err := startChild(p.settings)
	if err != nil {
		return nil, err
	}
	p.putBack(c)
	return c.lacking, nil
}

// SlowMessages counts the messages in the slow lane and in its queue.
func (p *Pool) SlowMessages() int { return p.lanes.slowMessages() }

// Scan reads the input in a child. What the input itself causes, such as a
// crash or an overrun, is reported in the result. An error is our own trouble
// and says nothing about the input. The client is the SMTP client, if there is one.
func (p *Pool) Scan(ctx context.Context, input scan.Input, client netip.Addr) (scan.Result, error) {
	if int64(len(input.Data)) > p.settings.MessageSize {
		return unread(scan.TooLarge), nil
	}
	j := &job{
		input: input, scanTime: p.settings.ScanTime,
		claim:    claim{lanes: p.lanes, client: client, size: int64(len(input.Data))},
		pictures: ocr.Reader{Settings: &p.settings.OCR, Observe: p.OnOCR},
	}
	defer j.claim.leave()
	if err := j.claim.enter(ctx); err != nil {
		return scan.Result{}, err
	}
	began := time.Now()
	result, err := p.read(ctx, j)
	if errors.Is(err, errNeedsSlowLane) {
		if err = j.claim.queueForSlowLane(ctx, time.Since(began)); err == nil {
			result, err = p.read(ctx, j)
		}
	}
	result.Slow = j.claim.slow
	return result, err
}

// read turns the failures that the input is to blame for into a result.
func (p *Pool) read(ctx context.Context, j *job) (scan.Result, error) {
	result, err := p.try(ctx, p.takeIdle(), j)
	if errors.Is(err, errCrashed) || errors.Is(err, errKilled) {
		// An earlier input or the host may have caused it. Only a second crash,
		// of a fresh child, puts the blame on this input.
		crashedBefore := errors.Is(err, errCrashed)
		result, err = p.try(ctx, nil, j)
		if crashedBefore && errors.Is(err, errCrashed) {
			return unread(err.Error()), nil
		}
	}
	if errors.Is(err, errOverran) {
		return unread(fmt.Sprintf("reading took more than limits.scan_time (%s)", p.settings.ScanTime)), nil
	}
	return result, err
}

func unread(reason string) scan.Result {
	return scan.Result{Unread: []string{reason}}
}

// try scans in c, or in a fresh child if c is nil.
func (p *Pool) try(ctx context.Context, c *child, j *job) (result scan.Result, err error) {
	if c == nil {
		time.Sleep(p.startDelay())
		if c, err = startChild(p.settings); err != nil {
			p.recordLoss(err)
			return result, err
		}
	}
	switch result, err = c.scan(ctx, j); {
	case err == nil:
		p.putBack(c)
	case !errors.Is(err, errNeedsSlowLane) && !errors.Is(err, errOCR): // in those cases we stopped a sound child
		p.recordLoss(err)
	}
	return result, err
}

func (p *Pool) recordLoss(cause error) {
	p.mu.Lock()
	// The pauses of several losses add up, to at most one pause for each child.
	delay := min(max(time.Until(p.nextStart), 0)+restartPause, restartPause*time.Duration(p.settings.Count))
	p.nextStart = time.Now().Add(delay)
	p.mu.Unlock()
	p.OnLoss(cause)
}

func (p *Pool) startDelay() time.Duration {
	p.mu.Lock()
	defer p.mu.Unlock()
	return time.Until(p.nextStart)
}

func (p *Pool) takeIdle() *child {
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.idle) == 0 {
		return nil
	}
	c := p.idle[len(p.idle)-1]
	p.idle = p.idle[:len(p.idle)-1]
	return c
}

func (p *Pool) putBack(c *child) {
	p.mu.Lock()
	keep := !p.closed && c.uses < p.settings.Uses
	if keep {
		c.idleSince = time.Now()
		p.idle = append(p.idle, c)
	}
	p.mu.Unlock()
	if !keep {
		c.stop()
	}
}

// retireSpares stops the children that have long been idle, but for one.
func (p *Pool) retireSpares() {
	p.mu.Lock()
	var spares []*child
	for len(p.idle) > 1 && time.Since(p.idle[0].idleSince) > spareIdleTime {
		spares = append(spares, p.idle[0])
		p.idle = slices.Delete(p.idle, 0, 1)
	}
	if !p.closed {
		p.retire.Reset(spareIdleTime)
	}
	p.mu.Unlock()
	for _, c := range spares {
		c.stop()
	}
}

// Close stops the idle children at once, and each busy one when it finishes.
func (p *Pool) Close() {
	p.mu.Lock()
	idle := p.idle
	p.idle, p.closed = nil, true
	p.retire.Stop()
	p.mu.Unlock()
	for _, c := range idle {
		c.stop()
	}
}
