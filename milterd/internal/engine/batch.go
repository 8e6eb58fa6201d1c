package engine

import (
	"context"
	"errors"
	"fmt"

	"golang.org/x/sync/semaphore"

	"pdfverdict/milterd/internal/policy"
	"pdfverdict/milterd/internal/scan"
)

// Judged is a file or a message with its report. Its JSON form is a line of `scan --json`.
type Judged struct {
	Path string `json:"path"`
	policy.Report
	Heading
}

// job is an item on its way through the engine. It does not keep the item's data.
type job struct {
	judged   Judged
	isIndex  bool
	progress int
	err      error
	done     chan struct{}
}

// JudgePaths is Scan for a caller that needs only the reports.
func (e *Engine) JudgePaths(ctx context.Context, paths []string, each func(path string, r policy.Report) error) error {
	_, err := e.Scan(ctx, paths, func(j Judged) error { return each(j.Path, j.Report) })
	return err
}

// Scan judges files, folders, mboxes and Dovecot's stores on all cores, and calls
// each for every file or message, in order. What cannot be read does not stop
// the rest, and is in the error.
func (e *Engine) Scan(ctx context.Context, paths []string, each func(Judged) error) (Totals, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	list := listFiles(paths)
	totals, problems := Totals{Verdicts: map[policy.Verdict]int{}}, list.problems
	bar := newProgress(list.size)
	defer bar.clear()

	const reportsAhead = 256 // lets the other cores go on past one slow file
	jobs := make(chan *job, reportsAhead)
	go e.startJobs(ctx, list.files, jobs)
	for j := range jobs {
		<-j.done
		switch {
		case j.err != nil:
			problems = append(problems, j.err)
		case j.isIndex:
			totals.Indexes++
		default:
			totals.add(j.judged.Report)
			if err := bar.around(j.progress, func() error { return each(j.judged) }); err != nil {
				return totals, err
			}
		}
	}
	totals.Unread = len(problems)
	return totals, errors.Join(summarize(problems), ctx.Err())
}

// startJobs reads only as fast as the workers take items, which bounds memory.
func (e *Engine) startJobs(ctx context.Context, files []listedFile, jobs chan<- *job) {
	defer close(jobs)
	slots := semaphore.NewWeighted(int64(workerCount(e.Config)))
	u := new(unpacker)
	for _, file := range files {
		for it := range readItems(file, int64(e.Config.Limits.MessageSize), u) {
			if slots.Acquire(ctx, 1) != nil {
				return
			}
			j := &job{isIndex: it.isIndex, progress: it.progress, err: it.err, done: make(chan struct{})}
			go func() {
				defer close(j.done)
				defer slots.Release(1)
				if j.err == nil && !j.isIndex {
					j.judged, j.err = e.judgeItem(ctx, it)
				}
			}()
			select {
			case jobs <- j:
			case <-ctx.Done():
				return
			}
		}
	}
}

func (e *Engine) judgeItem(ctx context.Context, it item) (judged Judged, err error) {
	if it.tooLarge {
		judged.Report = e.JudgeUnread(fmt.Sprintf("%s (%s)", scan.TooLarge, e.Config.Limits.MessageSize), policy.Envelope{})
	} else if judged.Report, err = e.Judge(ctx, it.input, policy.Envelope{}); err != nil {
		return judged, fmt.Errorf("%s: %w", it.path, err)
	}
	judged.Path, judged.Heading = it.path, headingOf(it, judged.Report)
	return judged, nil
}
