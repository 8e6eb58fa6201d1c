// Package status lets doctor ask a running daemon what it is running with.
// Start with Serve and Ask.
//
// The daemon answers on abstract unix sockets, which need no folder and vanish
// with the process. They have no permissions either, so it looks at who is
// calling, and answers only root and its own user.
//
// A socket's name holds a Key, by which doctor finds the right daemon among
// several, and a random part, so that nobody can take the name first. Another
// process can add a name of its own, but it cannot hide the daemon's, and Ask
// gives the process and the user behind each answer.
package status

import (
	"crypto/sha256"
	"fmt"
	"net"
	"path/filepath"
	"time"

	"pdfverdict/config"
	"pdfverdict/milterd/internal/feeds"
)

// Status is what a daemon is running with. It holds no secret.
type Status struct {
	Version     string   `json:"version"`
	Listen      []string `json:"listen"` // in Postfix's notation
	ConfigFile  string   `json:"config_file"`
	Settings    Settings `json:"settings"`
	Model       string   `json:"model"`
	Store       string   `json:"store"`
	OCRProgram  string   `json:"ocr_program,omitempty"` // empty if the daemon has no OCR
	MonitorOnly bool     `json:"monitor_only"`

	Feeds []feeds.Status `json:"feeds,omitempty"`

	Started time.Time `json:"started"`
	// Reloaded is the time of the last try, and ReloadError says why it failed.
	Reloaded    time.Time `json:"reloaded,omitzero"`
	ReloadError string    `json:"reload_error,omitempty"`
}

// Key is something by which a daemon is found.
type Key string

// SocketKey finds the daemons that may listen on a socket. One that listens on
// all addresses has to be found too, so only the port of a TCP socket counts.
func SocketKey(socket config.Socket) Key {
	if socket.Network == "unix" {
		return FileKey(socket.Address)
	}
	_, port, _ := net.SplitHostPort(socket.Address)
	return Key("port-" + port)
}

// FileKey finds the daemons that read a configuration file.
func FileKey(path string) Key {
	sum := sha256.Sum256([]byte(RealPath(path))) // a path may be too long for a socket's name
	return Key(fmt.Sprintf("file-%x", sum[:12]))
}

// RealPath gives /var/run/x and /run/x one spelling. The file need not exist.
func RealPath(path string) string {
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	if folder, err := filepath.EvalSymlinks(filepath.Dir(path)); err == nil {
		path = filepath.Join(folder, filepath.Base(path))
	}
	return path
}

func (k Key) prefix() string { return "@pdfverdict/" + string(k) + "/" }
