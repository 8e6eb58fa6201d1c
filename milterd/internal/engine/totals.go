package engine

import (
	"errors"
	"fmt"
	"slices"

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
	for _, cause := range []error{dovecot.ErrEncrypted, dovecot.ErrDetached} {
		hasCause := func(problem error) bool { return errors.Is(problem, cause) }
		if first := slices.IndexFunc(problems, hasCause); first >= 0 {
			example, before := problems[first], len(problems)
			problems = slices.DeleteFunc(problems, hasCause)
			count := english.Plural(before-len(problems), "message", "")
			problems = append(problems, fmt.Errorf("%w; %s of this kind could not be read: %s", example, count, fixByDovecot))
		}
	}
	return errors.Join(problems...)
}
