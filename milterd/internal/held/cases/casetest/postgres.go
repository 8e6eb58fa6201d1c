//go:build e2e

package casetest

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"strconv"
	"syscall"
	"testing"
)

// Postgres is a private server from Debian's postgresql package.
type Postgres struct {
	t        testing.TB
	bin, dir string
	port     int
	account  *syscall.Credential
	count    int
}

// StartPostgres starts a server on loopback and stops it with the test.
func StartPostgres(t testing.TB) *Postgres {
	t.Helper()
	found, _ := filepath.Glob("/usr/lib/postgresql/*/bin/initdb")
	if len(found) == 0 {
		t.Fatal("no initdb; install the package postgresql")
	}
	p := &Postgres{t: t, bin: filepath.Dir(found[len(found)-1])}
	var err error
	// t.TempDir is closed to the server's account.
	p.dir, err = os.MkdirTemp("", "pdfverdict-postgres")
	p.check(err)
	t.Cleanup(func() { os.RemoveAll(p.dir) })
	if os.Geteuid() == 0 { // whom PostgreSQL refuses
		account, err := user.Lookup("postgres")
		p.check(err)
		uid, _ := strconv.Atoi(account.Uid)
		gid, _ := strconv.Atoi(account.Gid)
		p.account = &syscall.Credential{Uid: uint32(uid), Gid: uint32(gid)}
		p.check(os.Chown(p.dir, uid, gid))
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	p.check(err)
	p.port = listener.Addr().(*net.TCPAddr).Port
	listener.Close()

	p.check(p.run("initdb", "-D", "data", "-U", "pdfverdict", "-A", "trust", "-E", "UTF8", "--no-locale", "--no-sync"))
	t.Cleanup(func() { _ = p.run("pg_ctl", "-D", "data", "-m", "immediate", "stop") })
	p.Start()
	return p
}

// Start starts the server again.
func (p *Postgres) Start() {
	p.check(p.run("pg_ctl", "-D", "data", "-l", "log", "-w", "start",
		"-o", fmt.Sprintf("-h 127.0.0.1 -p %d -k %s -F", p.port, p.dir)))
}

// Stop drops every connection.
func (p *Postgres) Stop() { p.check(p.run("pg_ctl", "-D", "data", "-m", "fast", "stop")) }

// NewDatabase returns the URL of an empty database.
func (p *Postgres) NewDatabase() string {
	p.count++
	name := fmt.Sprint("cases", p.count)
	p.check(p.run("createdb", "-h", "127.0.0.1", "-p", strconv.Itoa(p.port), "-U", "pdfverdict", name))
	return fmt.Sprintf("postgres://pdfverdict:hunter2@127.0.0.1:%d/%s", p.port, name)
}

func (p *Postgres) run(program string, args ...string) error {
	cmd := exec.Command(filepath.Join(p.bin, program), args...)
	cmd.Dir, cmd.SysProcAttr = p.dir, &syscall.SysProcAttr{Credential: p.account}
	if out, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w\n%s", program, err, out)
	}
	return nil
}

func (p *Postgres) check(err error) {
	p.t.Helper()
	if err != nil {
		p.t.Fatal(err)
	}
}
