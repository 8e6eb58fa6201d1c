package rig

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/pelletier/go-toml/v2"

	"pdfverdict/milterd/internal/dkim/dkimtest"
)

// Daemon is a private milterd with its own configuration, port and store.
type Daemon struct {
	*Process
	// Socket is where it listens, in Postfix's notation.
	Socket     string
	ConfigPath string
	StateDir   string
	// DNS is the only server that it asks for DKIM keys.
	DNS *dkimtest.Server

	t testing.TB
}

// StartDaemon runs milterd serve with the given TOML, and waits until it is ready.
func StartDaemon(t testing.TB, settings string) *Daemon {
	t.Helper()
	d := NewDaemon(t, settings)
	d.Start()
	return d
}

// NewDaemon prepares a daemon without starting it.
func NewDaemon(t testing.TB, settings string) *Daemon {
	t.Helper()
	dir := Dir(t)
	d := &Daemon{
		Socket:     "inet:" + Address(t),
		ConfigPath: filepath.Join(dir, "milterd.toml"),
		StateDir:   filepath.Join(dir, "state"),
		DNS:        dkimtest.Start(t),
		t:          t,
	}
	Check(t, os.Mkdir(d.StateDir, 0o755))
	d.Configure(settings)
	return d
}

// Configure writes the configuration, adding milter.listen, store.state_dir and
// dkim.resolver where the settings lack them.
func (d *Daemon) Configure(settings string) {
	d.t.Helper()
	tables := map[string]any{}
	Check(d.t, toml.Unmarshal([]byte(settings), &tables))
	d.Socket = setDefault(tables, "milter", "listen", d.Socket)
	d.StateDir = setDefault(tables, "store", "state_dir", d.StateDir)
	setDefault(tables, "dkim", "resolver", d.DNS.Address)
	text, err := toml.Marshal(tables)
	Check(d.t, err)
	Check(d.t, os.WriteFile(d.ConfigPath, text, 0o644))
}

func setDefault(tables map[string]any, name, key, value string) string {
	if tables[name] == nil {
		tables[name] = map[string]any{}
	}
	table := tables[name].(map[string]any)
	if table[key] == nil {
		table[key] = value
	}
	return fmt.Sprint(table[key])
}

// Command returns a milterd command that uses the daemon's configuration.
func (d *Daemon) Command(args ...string) *exec.Cmd {
	return exec.Command(Binary(), append([]string{"--config", d.ConfigPath}, args...)...)
}

// Start starts the daemon, also after Stop or Kill.
func (d *Daemon) Start() {
	d.t.Helper()
	d.Process = Start(d.t, d.Command("serve"))
	d.AwaitLog("ready")
}

// Endpoint returns the socket in the terms of net.Dial.
func (d *Daemon) Endpoint() (network, address string) {
	kind, address, _ := strings.Cut(d.Socket, ":")
	if kind == "inet" {
		kind = "tcp"
	}
	return kind, address
}

// Workers returns the ids of the workers. Children also has processes that are
// just being forked, and tesseract, which is tried after each start and reload.
func (d *Daemon) Workers() []int {
	d.t.Helper()
	workers := slices.DeleteFunc(d.Children(), func(pid int) bool {
		return !slices.Contains(fieldsOf(fmt.Sprintf("/proc/%d/comm", pid)), "milterd-worker")
	})
	if len(workers) == 0 {
		d.t.Fatal("the daemon has no worker")
	}
	return workers
}

// AwaitLog waits for a line that holds text, and returns the first.
func (d *Daemon) AwaitLog(text string) string {
	d.t.Helper()
	d.Await("the log line "+text, func() bool { return len(d.Output.Lines(text)) > 0 })
	return d.Output.Lines(text)[0]
}

// Reload puts new settings in force.
func (d *Daemon) Reload(settings string) {
	d.t.Helper()
	d.Configure(settings)
	if line := d.Hangup(); !strings.Contains(line, "reloaded") {
		d.t.Fatal(line)
	}
}

// Hangup sends SIGHUP and returns the log line that tells the result.
func (d *Daemon) Hangup() string {
	d.t.Helper()
	results := func() []string {
		return slices.DeleteFunc(d.Output.Lines("reload"), func(line string) bool {
			return !strings.Contains(line, "reloaded") && !strings.Contains(line, "reload failed")
		})
	}
	before := len(results())
	d.Signal(syscall.SIGHUP)
	d.Await("a reload", func() bool { return len(results()) > before })
	return results()[before]
}
