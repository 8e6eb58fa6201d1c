package metrics

import (
	"context"
	"math"
	"time"

	"github.com/prometheus/client_golang/prometheus"
)

// backlog asks the store once for each scrape.
type backlog struct {
	daemon         Daemon
	up, count, age *prometheus.Desc
}

func newBacklog(daemon Daemon) backlog {
	return backlog{
		daemon: daemon,
		up:     prometheus.NewDesc("pdfverdict_store_up", "Whether the case store answers.", nil, nil),
		count:  prometheus.NewDesc("pdfverdict_held_messages", "Messages that wait for a decision.", nil, nil),
		age:    prometheus.NewDesc("pdfverdict_oldest_held_seconds", "Age of the oldest held message.", nil, nil),
	}
}

func (b backlog) Describe(out chan<- *prometheus.Desc) {
	out <- b.up
	out <- b.count
	out <- b.age
}

func (b backlog) Collect(out chan<- prometheus.Metric) {
	gauge := func(desc *prometheus.Desc, value float64) {
		out <- prometheus.MustNewConstMetric(desc, prometheus.GaugeValue, value)
	}
	ctx, cancel := context.WithTimeout(context.Background(), askTime)
	defer cancel()
	count, oldest, err := b.daemon.Backlog(ctx)
	if err != nil {
		gauge(b.up, 0)
		return
	}
	age := 0.0
	if count > 0 {
		age = math.Floor(time.Since(oldest).Seconds())
	}
	gauge(b.up, 1)
	gauge(b.count, float64(count))
	gauge(b.age, age)
}
