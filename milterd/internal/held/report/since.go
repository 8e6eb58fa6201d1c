package report

import (
	"fmt"
	"time"

	"pdfverdict/config"
)

// ParseSince reads the start of a report: a time ago, as settings write it, or a date.
func ParseSince(text string, now time.Time) (time.Time, error) {
	var ago config.Duration
	since, err := time.ParseInLocation(time.DateOnly, text, time.Local)
	if err != nil {
		err = ago.UnmarshalText([]byte(text))
		since = now.Add(-ago.Std())
	}
	switch {
	case err != nil:
		return since, fmt.Errorf("%q is neither a time such as 7d nor a date such as %s", text, now.Format(time.DateOnly))
	case since.After(now):
		return since, fmt.Errorf("%s is in the future", text)
	case since.Unix() < 0: // before any case's id
		return time.Unix(0, 0), nil
	}
	return since, nil
}
