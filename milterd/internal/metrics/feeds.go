package metrics

import (
	"github.com/prometheus/client_golang/prometheus"
)

// feedGauges has a series for each file that is configured at the time of a scrape.
type feedGauges struct {
	daemon                Daemon
	ok, entries, badLines *prometheus.Desc
}

func newFeedGauges(daemon Daemon) feedGauges {
	file := []string{"file"}
	return feedGauges{
		daemon:   daemon,
		ok:       prometheus.NewDesc("pdfverdict_feed_ok", "0 while a file of links.blocked_files is missing, unreadable or cut short.", file, nil),
		entries:  prometheus.NewDesc("pdfverdict_feed_entries", "Entries in the file's last good version.", file, nil),
		badLines: prometheus.NewDesc("pdfverdict_feed_bad_lines", "Lines that were skipped in that version.", file, nil),
	}
}

func (g feedGauges) Describe(out chan<- *prometheus.Desc) {
	out <- g.ok
	out <- g.entries
	out <- g.badLines
}

func (g feedGauges) Collect(out chan<- prometheus.Metric) {
	for _, feed := range g.daemon.Feeds() {
		ok := 0
		if feed.Problem == "" {
			ok = 1
		}
		for desc, value := range map[*prometheus.Desc]int{g.ok: ok, g.entries: feed.Entries, g.badLines: feed.BadLines} {
			out <- prometheus.MustNewConstMetric(desc, prometheus.GaugeValue, float64(value), feed.Path)
		}
	}
}
