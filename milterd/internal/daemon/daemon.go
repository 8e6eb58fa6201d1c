package daemon

import (
	"context"
	"errors"
	"strings"
	"sync"
	"sync/atomic"

	systemd "github.com/coreos/go-systemd/v22/daemon"

	"pdfverdict/config"
	"pdfverdict/milterd/internal/daemon/status"
	"pdfverdict/milterd/internal/engine"
	"pdfverdict/milterd/internal/feeds"
	"pdfverdict/milterd/internal/held"
	"pdfverdict/milterd/internal/held/cases"
	"pdfverdict/milterd/internal/held/report"
	"pdfverdict/milterd/internal/held/rules"
	"pdfverdict/milterd/internal/intake"
	"pdfverdict/milterd/internal/maillog"
	"pdfverdict/milterd/internal/metrics"
)

// daemon joins the listeners to the engine, the store and the metrics. A reload
// replaces only the engine.
type daemon struct {
	atStart status.Settings
	log     *maillog.Log
	store   *cases.Store
	feeds   *feeds.Set
	metrics *metrics.Metrics
	server  *intake.Server
	engine  atomic.Pointer[engine.Engine]
	// running counts the server and the old engines that still have messages.
	running sync.WaitGroup

	reloading  sync.Mutex // held during a reload; guards lastReload
	lastReload reloadResult

	recorder     *report.Recorder
	stopRecorder func() // writes the last counts
	rules        *rules.Watcher
	stopRules    func() // writes the last hits
}

// startDaemon serves until ctx ends.
func startDaemon(ctx context.Context, configFile string, cfg *config.Config, log *maillog.Log) (*daemon, error) {
	d := &daemon{atStart: status.SettingsOf(cfg), log: log, store: held.NewStore(cfg)}
	stateDir := cases.StateDir(cfg.Store.StateDir)
	d.feeds = &feeds.Set{OnChange: log.Feed, Dir: stateDir, Warn: log.Warning}
	d.rules = rules.NewWatcher(d.store, stateDir, log)
	first, err := d.newEngine(cfg)
	if err != nil {
		return nil, err
	}
	d.engine.Store(first)
	d.metrics, err = serveMetrics(cfg.Metrics.Listen, d.store, d.engine.Load)
	if err != nil {
		first.Close()
		return nil, whyNotListening(ctx, configFile, err)
	}
	listeners, names, err := listen(cfg)
	if err != nil {
		first.Close()
		return nil, whyNotListening(ctx, configFile, err)
	}

	d.stopRules = d.rules.Start()
	d.recorder = report.NewRecorder(d.store, log.Warning)
	d.stopRecorder = d.recorder.Start()
	d.server = intake.NewServer(intakeSettings(first), log, intake.Hooks{Held: d.record, Observe: d.observe})
	go d.feeds.Watch(ctx)
	d.running.Go(func() { d.server.Serve(ctx, listeners...) })
	d.serveStatus(ctx, configFile, listeners)
	if len(first.Lacking) > 0 {
		log.Warning("the workers' sandbox is incomplete", errors.New(strings.Join(first.Lacking, "; ")))
	}
	log.Ready(strings.Join(names, " "), first.Model.ID(), cfg.Milter.MonitorOnly)
	d.notify(systemd.SdNotifyReady)
	return d, nil
}

// stop waits for the messages in flight, once the context of startDaemon has ended.
func (d *daemon) stop() {
	d.notify(systemd.SdNotifyStopping)
	d.log.Stopping()
	d.running.Wait()
	d.engine.Load().Close()
	d.stopRecorder()
	d.stopRules()
	d.store.Close()
	d.log.Stopped()
}

// notify does nothing outside systemd.
func (d *daemon) notify(state string) {
	if _, err := systemd.SdNotify(false, state); err != nil {
		d.log.Warning("systemd was not notified", err)
	}
}
