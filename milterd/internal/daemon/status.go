package daemon

import (
	"context"
	"fmt"
	"time"

	"pdfverdict/config"
	"pdfverdict/milterd/internal/daemon/status"
	"pdfverdict/milterd/internal/engine"
	"pdfverdict/milterd/internal/intake"
)

// serveStatus lets doctor find the daemon by any of its sockets or by its
// configuration file. Mail does not depend on it, so a failure is only logged.
func (d *daemon) serveStatus(ctx context.Context, configFile string, listeners []intake.Listener) {
	fixed := status.Status{Version: engine.Version, ConfigFile: status.RealPath(configFile), Store: d.store.String(), Started: time.Now()}
	keys := map[status.Key]bool{status.FileKey(configFile): true}
	for _, listener := range listeners {
		socket := config.Socket{Network: listener.Addr().Network(), Address: listener.Addr().String()}
		if socket.Network == "unix" {
			socket.Address = status.RealPath(socket.Address)
		}
		fixed.Listen = append(fixed.Listen, socket.String())
		keys[status.SocketKey(socket)] = true
	}
	for key := range keys {
		if err := status.Serve(ctx, key, func() status.Status { return d.status(fixed) }); err != nil {
			d.log.Warning("doctor will not be able to ask this daemon for its settings", err)
			return
		}
	}
}

// status adds what a reload changes. It waits for one that is under way.
func (d *daemon) status(s status.Status) status.Status {
	d.reloading.Lock()
	defer d.reloading.Unlock()
	e := d.engine.Load()
	s.Model, s.MonitorOnly, s.Settings = e.Model.ID(), e.Config.Milter.MonitorOnly, status.SettingsOf(e.Config)
	s.Feeds, s.OCRProgram = d.feeds.Status(), e.OCRProgram
	for _, key := range status.NeedRestart {
		s.Settings[key] = d.atStart[key]
	}
	if s.Reloaded = d.lastReload.at; d.lastReload.err != nil {
		s.ReloadError = d.lastReload.err.Error()
	}
	return s
}

// whyNotListening names the daemon that already runs with this file, if there is one.
func whyNotListening(ctx context.Context, configFile string, err error) error {
	if others, _ := status.Ask(ctx, status.FileKey(configFile)); len(others) > 0 { // without an answer, err has to do
		return fmt.Errorf("a daemon with this configuration is already running, as process %d; reload it, or stop it first", others[0].PID)
	}
	return err
}
