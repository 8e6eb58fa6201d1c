//go:build e2e

package cases_test

import (
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"pdfverdict/milterd/internal/held/cases"
	"pdfverdict/milterd/internal/held/cases/casetest"
)

func TestPostgres(t *testing.T) {
	server := casetest.StartPostgres(t)
	testBackend(t, func(*testing.T) cases.Options { return cases.Options{Postgres: server.NewDatabase()} })

	store := casetest.Open(t, cases.Options{Postgres: server.NewDatabase()})
	server.Stop()
	wantError(t, store.Record(t.Context(), casetest.Message("DOWN00")), "connection refused")
	server.Start()
	casetest.Hold(t, store, casetest.Message("AAAAAA"))
	server.Stop()
	server.Start()
	casetest.Hold(t, store, casetest.Message("BBBBBB"))
	same(t, find(t, store, cases.Filter{}), []string{"BBBBBB", "AAAAAA"})
}

const nobody = 65534

// daemonDir returns a folder that belongs to another user. Making it needs root.
func daemonDir(t *testing.T) string {
	dir, err := os.MkdirTemp("", "pdfverdict-state")
	check(t, err)
	t.Cleanup(func() { os.RemoveAll(dir) })
	check(t, os.Chown(dir, nobody, nobody))
	return dir
}

func TestRootLeavesFilesToTheDaemon(t *testing.T) {
	dir := filepath.Join(daemonDir(t), "state")
	casetest.Hold(t, casetest.Open(t, cases.Options{Dir: dir}), casetest.Message("AAAAAA"))
	for _, name := range []string{".", "cases.db", "cases.db-wal", "cases.db-shm"} {
		var info syscall.Stat_t
		check(t, syscall.Stat(filepath.Join(dir, name), &info))
		same(t, []uint32{info.Uid, info.Gid}, []uint32{nobody, nobody})
	}
	// Root is root again afterwards.
	check(t, os.WriteFile(filepath.Join(t.TempDir(), "file"), nil, 0o600))
}

func TestRootIsNotLedAstray(t *testing.T) {
	for _, name := range []string{"state", "state/cases.db", "state/cases.db-wal", "state/cases.db-shm", "state/cases.db-journal"} {
		t.Run(name, func(t *testing.T) {
			dir, rootsOwn := daemonDir(t), t.TempDir()
			secret := filepath.Join(rootsOwn, "secret")
			check(t, os.WriteFile(secret, []byte("untouched"), 0o600))
			target := rootsOwn
			if name != "state" {
				target = secret
				check(t, os.Mkdir(dir+"/state", 0o700))
				check(t, os.Chown(dir+"/state", nobody, nobody))
			}
			check(t, os.Symlink(target, filepath.Join(dir, name)))
			check(t, os.Lchown(filepath.Join(dir, name), nobody, nobody))

			_ = casetest.Open(t, cases.Options{Dir: dir + "/state"}).Record(t.Context(), casetest.Message("AAAAAA"))
			text, err := os.ReadFile(secret)
			check(t, err)
			same(t, string(text), "untouched")
			files, err := os.ReadDir(rootsOwn)
			check(t, err)
			same(t, len(files), 1)
		})
	}
}
