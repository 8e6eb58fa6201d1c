package ocr

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strconv"

	seccomp "github.com/elastic/go-seccomp-bpf"
	"github.com/landlock-lsm/go-landlock/landlock"
	"golang.org/x/sys/unix"

	"pdfverdict/milterd/internal/sandbox"
)

// Command is the argument that makes our binary the launcher of tesseract.
const Command = "ocr-launcher"

// maxMemory is about three times what tesseract needs for a page of maxPixels.
const maxMemory = 384 << 20

// lackingPrefix starts the launcher's warning about a protection that failed.
const lackingPrefix = "the sandbox lacks "

// Launch confines this process and turns it into tesseract. The arguments are
// the CPU seconds, the program and its own arguments. It returns only on failure.
func Launch(args []string) error {
	if len(args) < 2 {
		return errors.New("the launcher needs the CPU seconds and a program")
	}
	seconds, err := strconv.ParseUint(args[0], 10, 32)
	if err != nil {
		return err
	}
	// The first limit sends SIGXCPU, which tells an overrun from a kill.
	if err := unix.Setrlimit(unix.RLIMIT_CPU, &unix.Rlimit{Cur: seconds, Max: seconds + 1}); err != nil {
		return os.NewSyscallError("setrlimit", err)
	}
	program := args[1]
	for _, protection := range sandbox.Confine(grantFor(program)) {
		fmt.Fprintln(os.Stderr, lackingPrefix+protection)
	}
	// More threads cost more CPU time in all, and would take the cores of other mail.
	err = unix.Exec(program, args[1:], []string{"OMP_THREAD_LIMIT=1"})
	return fmt.Errorf("cannot run %s: %w", program, err)
}

// grantFor lets a program be loaded and read its languages. It can write no
// file, open no socket and start no further process.
func grantFor(program string) sandbox.Grant {
	calls := []string{
		"execve", "pread64", "lseek", "fstat", "statx", "faccessat", "readlinkat",
		"getdents64", "mremap", "set_tid_address", "sysinfo", "uname", "writev",
	}
	if runtime.GOARCH == "amd64" {
		calls = append(calls, "newfstatat", "access", "readlink")
	} else {
		calls = append(calls, "fstatat")
	}
	only := func(call string, argument uint32, test seccomp.Operation, value uint64) seccomp.NameWithConditions {
		return seccomp.NameWithConditions{Name: call, Conditions: seccomp.ArgumentConditions{{Argument: argument, Operation: test, Value: value}}}
	}
	return sandbox.Grant{
		Memory: maxMemory,
		Paths: []landlock.Rule{
			landlock.ROFiles(program, "/etc/ld.so.cache").IgnoreIfMissing(),
			landlock.RODirs(foldersFor(program)...).IgnoreIfMissing(),
		},
		Calls: calls,
		CallsIf: []seccomp.NameWithConditions{
			only("openat", 2, seccomp.BitsNotSet, unix.O_ACCMODE|unix.O_CREAT|unix.O_TRUNC),
			only("prlimit64", 2, seccomp.Equal, 0), // reads a limit, and sets none
			only("fcntl", 1, seccomp.Equal, unix.F_GETFD),
			only("fcntl", 1, seccomp.Equal, unix.F_GETFL),
		},
	}
}

// foldersFor lists where distributions keep libraries and languages, and the
// same places beside a program that was installed elsewhere, such as /opt/ocr/bin.
func foldersFor(program string) []string {
	if target, err := filepath.EvalSymlinks(program); err == nil {
		program = target
	}
	folders := []string{"/lib", "/lib64"}
	for _, prefix := range []string{"/usr", "/usr/local", filepath.Dir(filepath.Dir(program))} {
		for _, folder := range []string{"lib", "lib64", "share/tessdata", "share/tesseract", "share/tesseract-ocr"} {
			folders = append(folders, filepath.Join(prefix, folder))
		}
	}
	return folders
}
