package report

import (
	"fmt"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"
)

// Summary gives the main figures as sentences, for the terminal and the page.
func (r *Report) Summary() (sentences []string) {
	since := r.Since.Format(time.DateOnly)
	if r.Messages == 0 {
		sentences = append(sentences, "No mail has been counted since "+since+".")
	} else {
		sentences = append(sentences, fmt.Sprintf("Since %s the filter has judged %s: %s.", since, Messages(r.Messages), list(
			part{r.Outcomes[Delivered], "passed"}, part{r.Outcomes[Held], "held"}, part{r.Outcomes[Refused], "refused or discarded"},
			part{r.Outcomes[Flagged], "flagged over the clamd protocol"},
			part{r.Outcomes[Monitored], "delivered only because of monitor_only"})))
	}
	if r.Excused > 0 {
		sentences = append(sentences, "Rules, exceptions or [actions] let "+Messages(r.Excused)+" pass without a clean verdict.")
	}
	c := r.Cases
	if c.Held() > 0 {
		sentences = append(sentences, fmt.Sprintf("Of the held mail (%s): %s.", Messages(c.Held()), list(
			part{c.ReleasedAsHonest, fmt.Sprintf("released as honest (%s)", Percent(c.ReleasedAsHonest, c.Held()))},
			part{c.Released - c.ReleasedAsHonest, "released but marked as malicious"},
			part{c.Deleted, "deleted"}, part{c.Gone, "taken out by other means"}, part{c.Waiting, "still waiting"})))
	}
	if w := r.Waits; w != nil {
		sentences = append(sentences, fmt.Sprintf("Half of the honest mail was released within %s, nine in ten within %s, and all within %s.",
			Wait(w.Median), Wait(w.P90), Wait(w.Longest)))
	}
	if c.Monitored > 0 {
		sentences = append(sentences, fmt.Sprintf("Of the mail that would have been stopped (%s): %s.", Messages(c.Monitored), list(
			part{c.MonitoredBenign, "marked as benign"}, part{c.MonitoredMalicious, "marked as malicious"},
			part{c.Monitored - c.MonitoredBenign - c.MonitoredMalicious, "not marked yet"})))
	}
	return sentences
}

type part struct {
	count int
	words string
}

// list leaves out the parts that count nothing.
func list(parts ...part) string {
	var texts []string
	for _, p := range parts {
		if p.count > 0 {
			texts = append(texts, humanize.Comma(int64(p.count))+" "+p.words)
		}
	}
	return strings.Join(texts, ", ")
}

// Messages writes a count such as "1,200 messages".
func Messages(count int) string {
	return humanize.Comma(int64(count)) + " " + english.PluralWord(count, "message", "")
}

// Percent keeps a small share from being rounded to nothing.
func Percent(part, whole int) string {
	switch percent := 100 * float64(part) / float64(max(whole, 1)); {
	case percent >= 10 || part == 0:
		return fmt.Sprintf("%.0f%%", percent)
	case percent >= 0.01:
		return fmt.Sprintf("%.2g%%", percent)
	}
	return "under 0.01%"
}

// Wait rounds a number of seconds up to a unit that suits it.
func Wait(seconds int64) string {
	unit, name := int64(24*3600), "day"
	switch {
	case seconds <= 2*3600:
		unit, name = 60, "minute"
	case seconds <= 3*unit:
		unit, name = 3600, "hour"
	}
	return english.Plural(int(max(1, (seconds+unit-1)/unit)), name, "")
}
