package engine

import (
	"context"
	"errors"
	"fmt"

	"golang.org/x/sync/semaphore"

	"pdfverdict/milterd/internal/policy"
	"pdfverdict/milterd/internal/scan"
)

// job is an item on its way through the engine.
type job struct {
	path   string
	size   int
	report policy.Report
	err    error
	done   chan struct{}
}

// JudgePaths judges files, folders and mboxes on all cores, and calls each for
// every file or message, in order. A path that cannot be read does not stop
// the others, and is in the error.
func (e *Engine) JudgePaths(ctx context.Context, paths []string, each func(path string, r policy.Report) error) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	files, size, err := listFiles(paths)
	problems := []error{err}
	bar := newProgress(size)
	defer bar.clear()

	const reportsAhead = 256 // lets the other cores go on past one slow file
	jobs := make(chan *job, reportsAhead)
	go e.startJobs(ctx, files, jobs)
	for j := range jobs {
		<-j.done
		if j.err != nil {
			problems = append(problems, j.err)
			continue
		}
		if err := bar.around(j.size, func() error { return each(j.path, j.report) }); err != nil {
			return err
		}
	}
	return errors.Join(append(problems, ctx.Err())...)
}

// startJobs reads only as fast as the workers take items, which bounds memory.
func (e *Engine) startJobs(ctx context.Context, files []string, jobs chan<- *job) {
	defer close(jobs)
	slots := semaphore.NewWeighted(int64(workerCount(e.Config)))
	start := func(it item, failure error) bool {
		if slots.Acquire(ctx, 1) != nil {
			return false
		}
		j := &job{path: it.path, size: len(it.input.Data), err: failure, done: make(chan struct{})}
		go func() {
			defer close(j.done)
			defer slots.Release(1)
			if j.err == nil {
				j.report, j.err = e.judgeItem(ctx, it)
			}
		}()
		select {
		case jobs <- j:
			return true
		case <-ctx.Done():
			return false
		}
	}
	for i := 0; i < len(files) && ctx.Err() == nil; i++ {
		if err := readItems(files[i], int64(e.Config.Limits.MessageSize), func(it item) bool { return start(it, nil) }); err != nil {
			start(item{}, err)
		}
	}
}

func (e *Engine) judgeItem(ctx context.Context, it item) (policy.Report, error) {
	if it.tooLarge {
		return e.JudgeUnread(fmt.Sprintf("%s (%s)", scan.TooLarge, e.Config.Limits.MessageSize), policy.Envelope{}), nil
	}
	report, err := e.Judge(ctx, it.input, policy.Envelope{})
	if err != nil {
		return report, fmt.Errorf("%s: %w", it.path, err)
	}
	return report, nil
}
