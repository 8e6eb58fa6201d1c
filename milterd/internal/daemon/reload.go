package daemon

import (
	"slices"
	"time"

	systemd "github.com/coreos/go-systemd/v22/daemon"

	"pdfverdict/config"
	"pdfverdict/milterd/internal/daemon/status"
	"pdfverdict/milterd/internal/engine"
)

// reloadResult is the outcome of the last reload. It is zero before the first.
type reloadResult struct {
	at  time.Time
	err error
}

func (d *daemon) reload(readConfig func() (*config.Config, error)) {
	d.notify(systemd.SdNotifyReloading + "\n" + systemd.SdNotifyMonotonicUsec())
	defer d.notify(systemd.SdNotifyReady)
	d.reloading.Lock()
	defer d.reloading.Unlock()

	var next *engine.Engine
	cfg, err := readConfig()
	if err == nil {
		next, err = d.newEngine(cfg)
	}
	d.lastReload = reloadResult{time.Now(), err}
	d.metrics.Reloaded(err == nil)
	if err != nil {
		d.log.ReloadFailed(err)
		return
	}
	old := d.engine.Swap(next)
	waitForOld := d.server.Reconfigure(intakeSettings(next))
	d.running.Go(func() {
		waitForOld()
		old.Close()
	})
	for _, key := range d.atStart.Differences(status.SettingsOf(cfg)) {
		if slices.Contains(status.NeedRestart, key) {
			d.log.NeedsRestart(key)
		}
	}
	d.log.Reloaded(next.Model.ID(), cfg.Milter.MonitorOnly)
}
