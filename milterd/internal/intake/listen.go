package intake

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"os/user"
	"path/filepath"
	"strconv"
	"syscall"

	"pdfverdict/config"
)

// Listen opens the socket that the settings name.
func Listen(settings config.Milter) (net.Listener, error) {
	open := listenTCP
	if settings.Listen.Network == "unix" {
		open = listenUnix
	}
	listener, err := open(settings)
	if err != nil {
		return nil, fmt.Errorf("cannot listen on %s: %w", settings.Listen, err)
	}
	return listener, nil
}

var errInUse = errors.New("another process is listening there; stop it or choose another address")

func listenTCP(settings config.Milter) (net.Listener, error) {
	// Both defaults cost system calls on every connection. limits.idle_time
	// takes care of a peer that has vanished.
	options := net.ListenConfig{KeepAlive: -1}
	options.SetMultipathTCP(false)
	listener, err := options.Listen(context.Background(), "tcp", settings.Listen.Address)
	switch {
	case errors.Is(err, syscall.EADDRINUSE):
		return nil, errInUse
	case err != nil:
		return nil, fmt.Errorf("%w; choose an address of this host and a port above 1023", errors.Unwrap(err))
	}
	return listener, nil
}

func listenUnix(settings config.Milter) (net.Listener, error) {
	path := settings.Listen.Address
	if err := removeStale(path); err != nil {
		return nil, err
	}
	listener, err := net.Listen("unix", path)
	if err != nil {
		return nil, explainBind(path, err)
	}
	if err := setAccess(path, settings); err != nil {
		listener.Close()
		return nil, err
	}
	return listener, nil
}

// removeStale removes the socket of a daemon that was killed, and nothing else.
func removeStale(path string) error {
	info, err := os.Lstat(path)
	if err != nil {
		return nil // nothing there, or a fault that binding explains
	}
	if info.Mode().Type() != fs.ModeSocket {
		return errors.New("a file that is not a socket is in the way; move it or choose another path")
	}
	conn, err := net.Dial("unix", path)
	if err == nil {
		conn.Close()
		return errInUse
	}
	if !errors.Is(err, syscall.ECONNREFUSED) {
		return fmt.Errorf("%w; remove the socket if no daemon uses it", errors.Unwrap(err))
	}
	if err := os.Remove(path); err != nil {
		return explainBind(path, err)
	}
	return nil
}

func explainBind(path string, err error) error {
	folder := filepath.Dir(path)
	switch {
	case errors.Is(err, fs.ErrNotExist), errors.Is(err, syscall.ENOTDIR):
		return fmt.Errorf("the folder %s does not exist; create it for the daemon's user", folder)
	case errors.Is(err, fs.ErrPermission), errors.Is(err, syscall.EROFS):
		return fmt.Errorf("the folder %s is not writable; give it to the daemon's user, "+
			"and under systemd add it to ReadWritePaths", folder)
	case errors.Is(err, syscall.EINVAL):
		return errors.New("the path is too long for a socket; keep it under 108 bytes")
	}
	return errors.Unwrap(err)
}

func setAccess(path string, settings config.Milter) error {
	if name := settings.SocketGroup; name != "" {
		group, err := user.LookupGroup(name)
		if err != nil {
			return fmt.Errorf("%w; set milter.socket_group to the MTA's group", err)
		}
		id, err := strconv.Atoi(group.Gid)
		if err == nil {
			err = os.Chown(path, -1, id)
		}
		if err != nil {
			return fmt.Errorf("%w; add the daemon's user to the group %s", err, name)
		}
	}
	return os.Chmod(path, fs.FileMode(settings.SocketMode))
}
