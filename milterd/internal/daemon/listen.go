package daemon

import (
	"errors"
	"fmt"

	"github.com/coreos/go-systemd/v22/activation"

	"pdfverdict/config"
	"pdfverdict/milterd/internal/clamd"
	"pdfverdict/milterd/internal/engine"
	"pdfverdict/milterd/internal/intake"
	"pdfverdict/milterd/internal/milter"
)

// listen returns the sockets of both ways in, and their names for the log.
func listen(cfg *config.Config) (served []intake.Listener, names []string, err error) {
	served, names, err = listenForMilter(cfg.Milter)
	if err != nil || cfg.Clamd.Listen.Address == "" {
		return served, names, err
	}
	settings := cfg.Milter // for the mode and group of a unix socket
	settings.Listen = config.Socket(cfg.Clamd.Listen)
	listener, err := intake.Listen(settings)
	if err != nil {
		for _, open := range served {
			open.Close()
		}
		return nil, nil, fmt.Errorf("clamd.listen: %w", err)
	}
	served = append(served, intake.Listener{Listener: listener, Protocol: clamd.Protocol(engine.Version)})
	return served, append(names, "clamd:"+settings.Listen.String()), nil
}

// listenForMilter returns the sockets that systemd passed, or else the configured one.
func listenForMilter(settings config.Milter) (served []intake.Listener, names []string, err error) {
	listeners, err := activation.Listeners()
	if err != nil {
		return nil, nil, err
	}
	if len(listeners) == 0 {
		own, err := intake.Listen(settings)
		if err != nil {
			return nil, nil, fmt.Errorf("milter.listen: %w", err)
		}
		listeners = append(listeners, own)
	}
	for _, listener := range listeners {
		if listener == nil {
			return nil, nil, errors.New("systemd passed something other than a listening socket; use ListenStream in the socket unit")
		}
		served = append(served, intake.Listener{Listener: listener, Protocol: milter.Protocol})
		names = append(names, config.Socket{Network: listener.Addr().Network(), Address: listener.Addr().String()}.String())
	}
	return served, names, nil
}
