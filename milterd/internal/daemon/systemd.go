package daemon

import (
	"errors"

	"github.com/coreos/go-systemd/v22/activation"
	systemd "github.com/coreos/go-systemd/v22/daemon"

	"pdfverdict/config"
	"pdfverdict/milterd/internal/intake"
	"pdfverdict/milterd/internal/milter"
)

// listen returns the sockets that systemd passed, or else the configured one,
// and their names for the log.
func listen(settings config.Milter) (served []intake.Listener, names []string, err error) {
	listeners, err := activation.Listeners()
	if err != nil {
		return nil, nil, err
	}
	if len(listeners) == 0 {
		own, err := intake.Listen(settings)
		if err != nil {
			return nil, nil, err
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

// notify does nothing outside systemd.
func (d *daemon) notify(state string) {
	if _, err := systemd.SdNotify(false, state); err != nil {
		d.log.Warning("systemd was not notified", err)
	}
}
