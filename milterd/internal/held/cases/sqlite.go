package cases

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"os/user"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"
	_ "modernc.org/sqlite" // the driver
)

const (
	systemDir = "/var/lib/pdfverdict"
	fileName  = "cases.db"
	// Immediate transactions wait for the write lock; deferred ones would fail on upgrade.
	sqliteOptions = "_txlock=immediate&_pragma=busy_timeout(10000)&_pragma=journal_mode(wal)" +
		"&_pragma=synchronous(normal)&_pragma=trusted_schema(off)&_pragma=secure_delete(on)"
)

type sqlite struct {
	setting string
	file    fs.FileInfo // as opened
}

// StateDir returns the folder of the SQLite store, given the setting. Every
// command finds the same one.
func StateDir(setting string) string {
	fromSystemd, _, _ := strings.Cut(os.Getenv("STATE_DIRECTORY"), ":")
	switch {
	case setting != "":
		return setting
	case fromSystemd != "":
		return fromSystemd
	case unix.Access(systemDir, unix.W_OK|unix.X_OK) == nil:
		return systemDir
	}
	if xdg := os.Getenv("XDG_STATE_HOME"); filepath.IsAbs(xdg) {
		return filepath.Join(xdg, "pdfverdict")
	}
	home := os.Getenv("HOME")
	if home == "" { // as under cron or a bare init script
		account, err := user.Current()
		if err != nil {
			return systemDir
		}
		home = account.HomeDir
	}
	return filepath.Join(home, ".local", "state", "pdfverdict")
}

func (s *sqlite) String() string {
	path := filepath.Join(StateDir(s.setting), fileName)
	if absolute, err := filepath.Abs(path); err == nil {
		return absolute
	}
	return path
}

func (s *sqlite) open(create bool) (*sql.DB, error) {
	path := s.String()
	if create {
		if err := createEmpty(path); err != nil {
			return nil, withHint(err)
		}
	}
	file, err := os.Lstat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist) && !create:
		return nil, errNoStore
	case err != nil:
		return nil, withHint(err)
	case !file.Mode().IsRegular():
		return nil, errors.New("not a plain file; remove it, and set store.state_dir to keep the store elsewhere")
	}
	s.file = file
	return sql.Open("sqlite", (&url.URL{Scheme: "file", Path: path, RawQuery: "mode=rw&" + sqliteOptions}).String())
}

// createEmpty makes the file private, which SQLite would not. Its side files copy the mode.
func createEmpty(path string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600)
	if errors.Is(err, fs.ErrExist) {
		return nil
	} else if err != nil {
		return err
	}
	return file.Close()
}

func withHint(err error) error {
	return fmt.Errorf("%w; run as the folder's owner or with sudo, or set store.state_dir to a folder that this user can write", err)
}

// writable checks the file or, before there is one, the folder where it would be made.
func (s *sqlite) writable() error {
	path := nearestExisting(s.String())
	if err := unix.Faccessat(unix.AT_FDCWD, path, unix.W_OK, unix.AT_EACCESS); err != nil {
		return withHint(&fs.PathError{Op: "write", Path: path, Err: err})
	}
	return nil
}

func (s *sqlite) stale() bool {
	now, err := os.Lstat(s.String())
	return err != nil || !os.SameFile(s.file, now)
}

// lockSchema has nothing to do, since every transaction takes the write lock.
func (*sqlite) lockSchema(context.Context, *sql.Tx) error { return nil }

// scrub empties the write-ahead log. It does not wait for readers, as Record
// would have to wait too; later writes overwrite what it leaves.
func (*sqlite) scrub(ctx context.Context, db *sql.DB) error {
	_, err := db.ExecContext(context.WithoutCancel(ctx), `PRAGMA busy_timeout = 100; PRAGMA wal_checkpoint(TRUNCATE); PRAGMA busy_timeout = 10000`)
	return err
}

func (*sqlite) words() wordIndex { return fts5{} }

func (*sqlite) rowLock() string { return "" }

func (*sqlite) between(notBefore, text, notAfter string) (condition, pattern string) {
	literal := strings.NewReplacer("*", "[*]", "?", "[?]", "[", "[[]").Replace(text)
	return "(' ' || words || ' ') GLOB $%d", "*" + noneOf(notBefore) + literal + noneOf(notAfter) + "*"
}

// asOwner makes root use the files as their owner. What it creates then belongs
// to the daemon, and a link that the daemon planted leads nowhere that the
// daemon could not go itself. Only this thread changes, so the same process
// can still run the MTA's commands as root.
func (s *sqlite) asOwner(work func() error) error {
	if os.Geteuid() != 0 {
		return work()
	}
	uid, gid := ownerOf(s.String())
	if uid == 0 {
		return work()
	}
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	defer setFileUser(0, os.Getegid())
	if !setFileUser(uid, gid) {
		return fmt.Errorf("cannot act as its owner, user %d; grant CAP_SETUID and CAP_SETGID", uid)
	}
	return work()
}

// setFileUser asks a second time, since these calls do not report failure.
func setFileUser(uid, gid int) bool {
	_, _ = unix.Setfsgid(gid), unix.Setfsuid(uid)
	nowGID, _ := unix.SetfsgidRetGid(-1)
	nowUID, _ := unix.SetfsuidRetUid(-1)
	return nowUID == uid && nowGID == gid
}

// ownerOf returns the first owner other than root of the file's folder, of a
// link in the folder's place, or of the file.
func ownerOf(path string) (uid, gid int) {
	dir := nearestExisting(filepath.Dir(path))
	for _, place := range []string{dir, dir + "/.", path} {
		var info syscall.Stat_t
		if syscall.Lstat(place, &info) == nil && info.Uid != 0 {
			return int(info.Uid), int(info.Gid)
		}
	}
	return 0, 0
}

func nearestExisting(path string) string {
	for path != filepath.Dir(path) {
		if _, err := os.Lstat(path); !errors.Is(err, fs.ErrNotExist) {
			break
		}
		path = filepath.Dir(path)
	}
	return path
}
