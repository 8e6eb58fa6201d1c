package engine

import (
	"errors"
	"fmt"

	"github.com/dustin/go-humanize/english"

	"pdfverdict/config"
	"pdfverdict/milterd/internal/engine/dovecot"
	"pdfverdict/milterd/internal/policy"
)

// Totals counts the files and messages of a scan.
type Totals struct {
	Judged   int
	Verdicts map[policy.Verdict]int
	Stopped  int // of those judged
	Unread   int // each is in the scan's error
	Indexes  int // the files of a mail store that hold no mail
}

func (t *Totals) add(report policy.Report) {
	t.Judged++
	t.Verdicts[report.Verdict]++
	if report.Action != config.Accept {
		t.Stopped++
	}
}

// summarize gives one error for all the messages that only Dovecot can read,
// since that is usually every message of a store.
func summarize(problems []error) error {
	var errs []error
	alike := map[error][]error{}
	causes := []error{dovecot.ErrEncrypted, dovecot.ErrDetached}
	for _, problem := range problems {
		if cause := errors.Unwrap(problem); errors.Is(cause, causes[0]) || errors.Is(cause, causes[1]) {
			alike[cause] = append(alike[cause], problem)
		} else {
			errs = append(errs, problem)
		}
	}
	for _, cause := range causes {
		if same := alike[cause]; len(same) > 0 {
			errs = append(errs, fmt.Errorf("%w; %s of this kind could not be read: %s", same[0], english.Plural(len(same), "message", ""), fixByDovecot))
		}
	}
	return errors.Join(errs...)
}
