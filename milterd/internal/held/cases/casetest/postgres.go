//go:build e2e

package casetest

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"

	"pdfverdict/milterd/e2e/rig"
)

// Postgres is a private server from Debian's postgresql package.
type Postgres struct {
	t        testing.TB
	bin, dir string
	port     string
	account  *syscall.Credential
	count    int
}

// StartPostgres starts a server on loopback and stops it with the test. It needs root.
func StartPostgres(t testing.TB) *Postgres {
	t.Helper()
	found, _ := filepath.Glob("/usr/lib/postgresql/*/bin/initdb")
	if len(found) == 0 {
		t.Fatal("no initdb; install the package postgresql")
	}
	p := &Postgres{
		t: t, bin: filepath.Dir(found[len(found)-1]), dir: rig.OwnedDir(t, rig.Dir(t), "server", "postgres"),
		port: rig.Port(rig.Address(t)), account: rig.Credential(t, "postgres"),
	}
	p.check(p.run("initdb", "-D", "data", "-U", "pdfverdict", "-A", "trust", "-E", "UTF8", "--no-locale", "--no-sync"))
	t.Cleanup(func() { _ = p.run("pg_ctl", "-D", "data", "-m", "immediate", "stop") })
	p.Start()
	return p
}

// Start starts the server again.
func (p *Postgres) Start() {
	p.check(p.run("pg_ctl", "-D", "data", "-l", "log", "-w", "start",
		"-o", fmt.Sprintf("-h 127.0.0.1 -p %s -k %s -F", p.port, p.dir)))
}

// Stop drops every connection.
func (p *Postgres) Stop() { p.check(p.run("pg_ctl", "-D", "data", "-m", "fast", "stop")) }

// NewDatabase returns the URL of an empty database.
func (p *Postgres) NewDatabase() string {
	p.count++
	name := fmt.Sprint("cases", p.count)
	p.check(p.run("createdb", "-h", "127.0.0.1", "-p", p.port, "-U", "pdfverdict", name))
	return fmt.Sprintf("postgres://pdfverdict:hunter2@127.0.0.1:%s/%s", p.port, name)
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
	rig.Check(p.t, err)
}
