package cases_test

import (
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pdfverdict/milterd/internal/held/cases"
	"pdfverdict/milterd/internal/held/cases/casetest"
)

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Fatalf("got error %v, want one with %q", err, part)
		}
	}
	if strings.Contains(err.Error(), "hunter2") {
		t.Errorf("the password is in %q", err)
	}
}

func TestLookingCreatesNothing(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "state")
	store := casetest.Open(t, cases.Options{Dir: dir})
	same(t, find(t, store, cases.Filter{}), nil)
	check(t, store.Check(t.Context()))
	id, err := store.Restore(t.Context(), casetest.Message("AAAAAA"))
	check(t, err)
	same(t, id, 0)
	if _, err := os.Stat(dir); err == nil {
		t.Error("the folder was created")
	}
}

func TestFilesArePrivate(t *testing.T) {
	dir := t.TempDir()
	casetest.Hold(t, casetest.Open(t, cases.Options{Dir: dir}), casetest.Message("AAAAAA"))
	for _, name := range []string{"cases.db", "cases.db-wal", "cases.db-shm"} {
		info, err := os.Stat(filepath.Join(dir, name))
		check(t, err)
		same(t, info.Mode().Perm(), 0o600)
	}
}

func TestRecordingResumes(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "state")
	store := casetest.Open(t, cases.Options{Dir: dir})
	check(t, os.WriteFile(dir, nil, 0o600))
	wantError(t, store.Record(t.Context(), casetest.Message("AAAAAA")), dir, "store.state_dir")
	wantError(t, store.Check(t.Context()), dir)
	for _, id := range []string{"BBBBBB", "CCCCCC"} {
		check(t, os.RemoveAll(dir))
		casetest.Hold(t, store, casetest.Message(id))
		same(t, find(t, casetest.Open(t, cases.Options{Dir: dir}), cases.Filter{}), []string{id})
	}
}

func TestLinkIsNotFollowed(t *testing.T) {
	dir, target := t.TempDir(), filepath.Join(t.TempDir(), "target")
	check(t, os.Symlink(target, filepath.Join(dir, "cases.db")))
	wantError(t, casetest.Open(t, cases.Options{Dir: dir}).Record(t.Context(), casetest.Message("AAAAAA")), "not a plain file")
	if _, err := os.Stat(target); err == nil {
		t.Error("the link's target was created")
	}
}

func TestRecordGivesUpOnASilentServer(t *testing.T) {
	silent, err := net.Listen("tcp", "127.0.0.1:0")
	check(t, err)
	defer silent.Close()
	store := cases.New(cases.Options{Postgres: "postgres://u:hunter2@" + silent.Addr().String() + "/db"})
	wantError(t, store.Record(t.Context(), casetest.Message("AAAAAA")), silent.Addr().String())
}

func TestBadURLKeepsItsPassword(t *testing.T) {
	store := casetest.Open(t, cases.Options{Postgres: "postgres://u:%hunter2@127.0.0.1:x/db"})
	wantError(t, store.Check(t.Context()), "percent-encoded")
}

func TestStateDir(t *testing.T) {
	t.Setenv("STATE_DIRECTORY", "/first:/second")
	same(t, cases.New(cases.Options{Dir: "/set"}).String(), "/set/cases.db")
	same(t, cases.New(cases.Options{}).String(), "/first/cases.db")
}

func TestRowInOtherOrder(t *testing.T) {
	row := cases.Row{Columns: []string{"a", "b", "c"}, Values: []float64{1, 2, 3}}
	values, _ := row.In([]string{"c", "a"})
	same(t, values, []float64{3, 1})
	_, ok := row.In([]string{"a", "new"})
	same(t, ok, false)
}

func TestPlain(t *testing.T) {
	same(t, cases.Plain("a\r\nb\x1b[2J\u009b\u202Efdp.exe\u2028é\xff"), "a  b\uFFFD[2J\uFFFD\uFFFDfdp.exe é\uFFFD")
	same(t, cases.Clip("äöü", 3), "äöü")
	same(t, cases.Clip("äöüß", 3), "äöü...")
}

func BenchmarkRecord(b *testing.B) {
	store := casetest.Store(b)
	casetest.Measure(b, func() { casetest.Fill(b, store, 1) })
}

func TestPasswordsAreNotStored(t *testing.T) {
	dir := t.TempDir()
	store, m := casetest.Open(t, cases.Options{Dir: dir}), casetest.Message("AAAAAA")
	m.Subject, m.Report.Read.Passwords = "=?utf-8?q?Open_with_=68unter2?=", []string{"hunter2"}
	same(t, casetest.Hold(t, store, m).Subject, "Open with ***")
	check(t, store.Close())
	file, err := os.ReadFile(filepath.Join(dir, "cases.db"))
	check(t, err)
	same(t, strings.Contains(string(file), "unter2"), false)
}
