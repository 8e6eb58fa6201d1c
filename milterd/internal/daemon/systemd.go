package daemon

import (
	"errors"
	"net"

	"github.com/coreos/go-systemd/v22/activation"
	systemd "github.com/coreos/go-systemd/v22/daemon"

	"pdfverdict/config"
	"pdfverdict/milterd/internal/milter"
)

// listen returns the sockets that systemd passed, or else the configured one,
// and their names for the log.
func listen(settings config.Milter) (listeners []net.Listener, names []string, err error) {
	if listeners, err = activation.Listeners(); err != nil {
		return nil, nil, err
	}
	if len(listeners) == 0 {
		own, err := milter.Listen(settings)
		if err != nil {
			return nil, nil, err
		}
		listeners = append(listeners, own)
	}
	for _, listener := range listeners {
		if listener == nil {
			return nil, nil, errors.New("systemd passed something other than a listening socket; use ListenStream in the socket unit")
		}
		names = append(names, config.Socket{Network: listener.Addr().Network(), Address: listener.Addr().String()}.String())
	}
	return listeners, names, nil
}

// notify does nothing outside systemd.
func (d *daemon) notify(state string) {
	if _, err := systemd.SdNotify(false, state); err != nil {
		d.log.Warning("systemd was not notified", err)
	}
}
