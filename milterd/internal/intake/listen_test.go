package intake

import (
	"net"
	"os"
	"os/user"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"pdfverdict/config"
)

func unixSocket(path string) config.Milter {
	return config.Milter{Listen: config.Socket{Network: "unix", Address: path}, SocketMode: 0o660}
}

func TestUnixSocketReplacesAStaleOneAndServes(t *testing.T) {
	t.Chdir(t.TempDir()) // keeps the path short
	stale, err := net.ListenUnix("unix", &net.UnixAddr{Name: "milter.sock"})
	check(t, err)
	stale.SetUnlinkOnClose(false)
	stale.Close()

	group, err := user.LookupGroupId(strconv.Itoa(os.Getgid()))
	check(t, err)
	settings := unixSocket("milter.sock")
	settings.SocketGroup = group.Name
	listener, err := Listen(settings)
	check(t, err)
	info, err := os.Stat("milter.sock")
	if check(t, err); info.Mode().Perm() != 0o660 {
		t.Errorf("mode %v", info.Mode())
	}
	client, err := net.Dial("unix", "milter.sock")
	check(t, err)
	client.Close()

	listener.Close()
	if _, err := os.Stat("milter.sock"); err == nil {
		t.Error("the socket was left behind")
	}
}

func TestListenFailuresNameTheSocketAndTheFix(t *testing.T) {
	t.Chdir(t.TempDir())
	live, err := Listen(unixSocket("live.sock"))
	check(t, err)
	defer live.Close()
	port, err := net.Listen("tcp", "127.0.0.1:0")
	check(t, err)
	defer port.Close()
	check(t, os.WriteFile("notes", nil, 0o600))
	strangers := unixSocket("group.sock")
	strangers.SocketGroup = "no-such-group"

	for settings, fix := range map[config.Milter]string{
		unixSocket("live.sock"):              "another process is listening",
		unixSocket("notes"):                  "not a socket",
		unixSocket("missing/milter.sock"):    "the folder missing does not exist",
		unixSocket(strings.Repeat("x", 120)): "too long",
		strangers:                            "milter.socket_group",
		{Listen: config.Socket{Network: "tcp", Address: port.Addr().String()}}: "another process is listening",
	} {
		_, err := Listen(settings)
		if err == nil || !strings.Contains(err.Error(), fix) || !strings.Contains(err.Error(), settings.Listen.String()) {
			t.Errorf("%s: got %v, want %q", settings.Listen, err, fix)
		}
	}
	if left, _ := filepath.Glob("*"); strings.Join(left, " ") != "live.sock notes" {
		t.Errorf("the folder holds %v", left)
	}
	// Root may write anywhere, so the refusal is handed in.
	if err := explainBind("/run/x/milter.sock", syscall.EACCES); !strings.Contains(err.Error(), "/run/x is not writable") {
		t.Error(err)
	}
}
