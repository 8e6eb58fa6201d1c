package daemon

import (
	"context"
	"errors"
	"strings"
	"sync"
	"sync/atomic"
	"time"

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
	"pdfverdict/milterd/internal/ocr"
	"pdfverdict/milterd/internal/worker"
)

const ocrCheckTime = 15 * time.Second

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
	d := &daemon{atStart: status.SettingsOf(cfg), log: log, store: held.NewStore(cfg), feeds: &feeds.Set{OnChange: log.Feed}}
	d.rules = rules.NewWatcher(d.store, cases.StateDir(cfg.Store.StateDir), log)
	first, err := d.newEngine(cfg)
	if err != nil {
		return nil, err
	}
	d.engine.Store(first)
	d.metrics, err = serveMetrics(cfg.Metrics.Listen, d.store, d.engine.Load)
	if err != nil {
		first.Close()
		return nil, err
	}
	listeners, names, err := listen(cfg)
	if err != nil {
		first.Close()
		return nil, err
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

func (d *daemon) newEngine(cfg *config.Config) (*engine.Engine, error) {
	// Slow mail may wait in half of the connections and memory. The rest is kept for other mail.
	e, err := engine.NewWithLanes(cfg, worker.Lanes{
		QuickTime:  cfg.Workers.QuickTime.Std(),
		Queue:      min(cfg.Workers.SlowQueue, cfg.Limits.Connections/2),
		QueueBytes: int64(cfg.Limits.BufferedBytes) / 2,
	})
	if err != nil {
		return nil, err
	}
	d.feeds.Use(cfg.Links.BlockedFiles)
	e.Feeds, e.Rules = d.feeds, d.rules.Rules
	e.Workers.OnLoss = func(cause error) {
		d.log.Warning("a worker was lost", cause)
		d.metrics.WorkerLost()
	}
	e.Workers.OnOCR = func(outcome ocr.Outcome) { d.metrics.PictureTried(outcome) }
	for _, objection := range cfg.Objections() {
		d.log.Warning("a setting is probably a mistake", objection)
	}
	d.running.Go(func() { d.warnOfOCR(cfg) }) // mail need not wait for it
	return e, nil
}

// warnOfOCR tries tesseract under the daemon's own restrictions, which doctor does not have.
func (d *daemon) warnOfOCR(cfg *config.Config) {
	settings, err := engine.OCRSettings(cfg)
	if err != nil {
		d.log.Warning("tesseract was not found, so "+engine.LostWithoutOCR, err)
	}
	if settings.Program == "" {
		return
	}
	ctx, cancel := context.WithTimeout(context.Background(), ocrCheckTime)
	defer cancel()
	if lacking, err := settings.Check(ctx); err != nil {
		d.log.Warning("OCR does not work as configured, and mail that needs it may be deferred", err)
	} else if len(lacking) > 0 {
		d.log.Warning("tesseract's sandbox is incomplete", errors.New(strings.Join(lacking, "; ")))
	}
}

func intakeSettings(e *engine.Engine) intake.Settings {
	return intake.Settings{
		Judge: e.Judge, JudgeUnread: e.JudgeUnread,
		Limits: e.Config.Limits, MonitorOnly: e.Config.Milter.MonitorOnly, RejectContact: string(e.Config.Milter.RejectContact),
	}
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

func (d *daemon) observe(m *maillog.Message) {
	if m.Slow {
		d.metrics.Slow(m.Trouble != nil)
	}
	if m.Trouble != nil {
		d.metrics.Deferred()
		return
	}
	d.metrics.Judged(m.Report, m.Took)
	d.count(m)
	d.rules.Count(m.Report)
}
