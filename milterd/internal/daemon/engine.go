package daemon

import (
	"context"
	"errors"
	"strings"
	"time"

	"pdfverdict/config"
	"pdfverdict/features/brand"
	"pdfverdict/milterd/internal/engine"
	"pdfverdict/milterd/internal/intake"
	"pdfverdict/milterd/internal/ocr"
	"pdfverdict/milterd/internal/worker"
)

const ocrCheckTime = 15 * time.Second

// newEngine makes the engine for a start or a reload, and joins it to what outlives a reload.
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
	for _, objection := range cfg.Objections(brand.FreeMail) {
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
		Judge: e.JudgeOrDefer, JudgeUnread: e.JudgeUnread,
		Limits: e.Config.Limits, MonitorOnly: e.Config.Milter.MonitorOnly, RejectContact: string(e.Config.Milter.RejectContact),
	}
}
