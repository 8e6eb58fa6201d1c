package quarantine

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"pdfverdict/milterd/internal/held/cases"
)

// Previewer makes the preview of a message, given the hashes of its worst PDFs in order.
type Previewer func(ctx context.Context, message []byte, worst []string) (cases.Preview, error)

const (
	// previewTime ends a run's drawing, so that the next run's decisions and notices are not late.
	previewTime = 15 * time.Second
	// maxPreviewBytes keeps a flood from filling the store's disk.
	maxPreviewBytes = 1 << 30
)

// preparePreviews serves the newest mail first, and only mail that some login
// may view. It erases the previews that nobody may view any more.
func (s *Survey) preparePreviews(ctx context.Context, previewer Previewer) error {
	sizes, sizesErr := s.desk.Store.PreviewSizes(ctx)
	logins, loginsErr := s.desk.Store.Reviewers(ctx)
	if err := errors.Join(sizesErr, loginsErr); err != nil {
		return err
	}
	viewers := slices.DeleteFunc(slices.Collect(maps.Values(logins)), func(r cases.Reviewer) bool { return !r.View })
	var wanted []Entry
	var unwanted []cases.ID
	var used int64
	for _, e := range slices.Backward(s.Entries) {
		size, has := sizes[e.ID]
		used += size
		viewed := previewer != nil && slices.ContainsFunc(viewers, func(r cases.Reviewer) bool { return r.Cover(e.Case) })
		switch {
		case e.Mail == nil || e.ID == 0 || s.left[e.ID]:
		case viewed && !has:
			wanted = append(wanted, e)
		case !viewed && has:
			unwanted = append(unwanted, e.ID)
		}
	}
	if err := s.desk.Store.ErasePreviews(ctx, unwanted...); err != nil || used >= maxPreviewBytes {
		return err
	}
	return s.storePreviews(ctx, wanted, previewer)
}

func (s *Survey) storePreviews(ctx context.Context, entries []Entry, previewer Previewer) error {
	var started time.Time
	for _, e := range entries {
		p, err := s.makePreview(ctx, e, previewer)
		if errors.Is(err, errUnreadable) {
			continue // it has just left the queue
		}
		if err == nil {
			err = s.desk.Store.SetPreview(ctx, e.ID, p)
		}
		if err != nil {
			return fmt.Errorf("preview of %s: %w", e.QueueID, err)
		}
		if started.IsZero() { // the first also waited for the previewer to start
			started = time.Now()
		} else if time.Since(started) > previewTime {
			break
		}
	}
	return nil
}

var errUnreadable = errors.New("cannot read the message")

func (s *Survey) makePreview(ctx context.Context, e Entry, previewer Previewer) (cases.Preview, error) {
	var message bytes.Buffer
	if err := s.Export(ctx, e, &message); err != nil {
		return cases.Preview{}, fmt.Errorf("%w: %w", errUnreadable, err)
	}
	details, _ := s.desk.Store.Details(ctx, e.ID) // without a report, the first PDFs are drawn
	var worst []string
	for _, pdf := range details.WorstPDFs() {
		worst = append(worst, pdf.SHA256)
	}
	return previewer(ctx, message.Bytes(), worst)
}

// FirstPage returns a PNG picture of the first page of a held message's worst PDF.
func (s *Survey) FirstPage(ctx context.Context, queueID, host, actor string, previewer Previewer) ([]byte, error) {
	if previewer == nil {
		return nil, errors.New("previews are turned off by review.previews")
	}
	e, err := s.Lookup(ctx, queueID, host)
	if err != nil {
		return nil, err
	}
	switch p, err := s.Look(ctx, e, actor, previewer); {
	case err != nil:
		return nil, err
	case len(p.Documents) == 0:
		return nil, errors.New(p.Note)
	case len(p.Documents[0].Pages) == 0:
		return nil, errors.New(p.Documents[0].Note)
	default:
		return p.Documents[0].Pages[0].PNG, nil
	}
}

// Look returns the stored preview of a held message, or else makes one and
// does not store it. The case's history tells of the look.
func (s *Survey) Look(ctx context.Context, e Entry, actor string, previewer Previewer) (cases.Preview, error) {
	if e.ID != 0 {
		if stored, err := s.desk.Store.Look(ctx, actor, e.ID); err != nil {
			return cases.Preview{}, err
		} else if stored != nil {
			return *stored, nil
		}
	}
	p, err := s.makePreview(ctx, e, previewer)
	if err == nil && e.ID != 0 {
		err = s.desk.Store.NoteLook(ctx, actor, e.ID)
	}
	return p, err
}
