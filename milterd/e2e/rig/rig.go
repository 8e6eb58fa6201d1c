// Package rig starts private instances of the daemon and of real mail servers
// on loopback, for the tests in milterd/e2e. Start with StartDaemon and
// StartPostfix. Everything stops with the test that started it. If that test
// failed, an excerpt of each log is printed, and go test -artifacts keeps the whole.
//
// The servers need root. Sendmail and ClamAV conflict with Debian's Postfix, so
// their packages are unpacked into the folder named by $PDFVERDICT_UNPACKED.
// $PDFVERDICT_BINARY names a milterd to test in place of a fresh build.
package rig

import (
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"strconv"
	"syscall"
	"testing"
	"time"
)

const (
	binaryVariable   = "PDFVERDICT_BINARY"
	unpackedVariable = "PDFVERDICT_UNPACKED"

	// patience is only reached by a failing test, so it allows for a busy machine.
	patience = 2 * time.Minute
)

// Main builds milterd and runs the tests. Call it from TestMain.
func Main(m *testing.M) {
	if os.Geteuid() != 0 {
		fail("these tests start mail servers; run them as root")
	}
	if Binary() == "" {
		dir, err := os.MkdirTemp("", "milterd-")
		if err != nil {
			fail(err)
		}
		defer os.RemoveAll(dir)
		path := filepath.Join(dir, "milterd")
		if err := errors.Join(os.Chmod(dir, 0o755), Build("pdfverdict/milterd", path), os.Setenv(binaryVariable, path)); err != nil {
			fail(err)
		}
	}
	m.Run()
}

func fail(why any) {
	fmt.Fprintln(os.Stderr, why)
	os.Exit(1)
}

// Build compiles a command of this module.
func Build(pkg, output string) error {
	build := exec.Command("go", "build", "-o", output, pkg)
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	if out, err := build.CombinedOutput(); err != nil {
		return fmt.Errorf("go build %s: %w\n%s", pkg, err, out)
	}
	return nil
}

// Binary returns the path of milterd.
func Binary() string { return os.Getenv(binaryVariable) }

// Unpacked returns a path among the unpacked packages, and the environment
// setting with which their programs find their libraries.
func Unpacked(t testing.TB, path string) (full, libraryPath string) {
	t.Helper()
	root := os.Getenv(unpackedVariable)
	libraries, _ := filepath.Glob(filepath.Join(root, "usr/lib/*-linux-gnu"))
	full = filepath.Join(root, path)
	if _, err := os.Stat(full); root == "" || err != nil || len(libraries) == 0 {
		t.Fatalf("set $%s to a folder of unpacked Debian packages that holds %s", unpackedVariable, path)
	}
	return full, "LD_LIBRARY_PATH=" + libraries[0]
}

// Eventually waits until done reports true.
func Eventually(t testing.TB, what string, done func() bool) {
	t.Helper()
	deadline := time.Now().Add(patience)
	for pause := time.Millisecond; !done(); pause = min(2*pause, 100*time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("timed out waiting for %s", what)
		}
		time.Sleep(pause)
	}
}

// Dir returns a temporary folder that every user may enter, with a path short
// enough for sockets.
func Dir(t testing.TB) string {
	t.Helper()
	dir, err := os.MkdirTemp("", "e2e-")
	Check(t, err)
	t.Cleanup(func() { os.RemoveAll(dir) })
	Check(t, os.Chmod(dir, 0o755))
	return dir
}

// Address reserves a loopback port for the length of the test. The port is bound
// but not listening, so a server can take it, and nothing gets it by chance.
func Address(t testing.TB) string {
	t.Helper()
	fd, err := syscall.Socket(syscall.AF_INET, syscall.SOCK_STREAM|syscall.SOCK_CLOEXEC, 0)
	Check(t, err)
	t.Cleanup(func() { syscall.Close(fd) })
	Check(t, syscall.SetsockoptInt(fd, syscall.SOL_SOCKET, syscall.SO_REUSEADDR, 1))
	Check(t, syscall.Bind(fd, &syscall.SockaddrInet4{Addr: [4]byte{127, 0, 0, 1}}))
	bound, err := syscall.Getsockname(fd)
	Check(t, err)
	return net.JoinHostPort("127.0.0.1", strconv.Itoa(bound.(*syscall.SockaddrInet4).Port))
}

// Port returns the port of an address.
func Port(address string) string {
	_, port, _ := net.SplitHostPort(address)
	return port
}

// WriteFile writes a file that every user may read, and returns its path.
func WriteFile(t testing.TB, dir, name, text string) string {
	t.Helper()
	path := filepath.Join(dir, name)
	Check(t, os.MkdirAll(filepath.Dir(path), 0o755))
	Check(t, os.WriteFile(path, []byte(text), 0o644))
	return path
}

// Credential returns the ids of a user.
func Credential(t testing.TB, name string) *syscall.Credential {
	t.Helper()
	account, err := user.Lookup(name)
	Check(t, err)
	var ids syscall.Credential
	_, err = fmt.Sscan(account.Uid+" "+account.Gid, &ids.Uid, &ids.Gid)
	Check(t, err)
	return &ids
}

// OwnedDir makes a folder that belongs to a user, and returns its path.
func OwnedDir(t testing.TB, dir, name, owner string) string {
	t.Helper()
	path, ids := filepath.Join(dir, name), Credential(t, owner)
	Check(t, os.MkdirAll(path, 0o755))
	Check(t, os.Chown(path, int(ids.Uid), int(ids.Gid)))
	return path
}

// Run runs a command to its end and returns its output.
func Run(t testing.TB, name string, args ...string) string {
	t.Helper()
	out, err := exec.Command(name, args...).CombinedOutput()
	if err != nil {
		t.Fatalf("%s %q: %v\n%s", name, args, err, out)
	}
	return string(out)
}

// Check ends the test on an error.
func Check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
