package worker

import (
	"fmt"
	"os"
	"runtime"
	"runtime/debug"

	seccomp "github.com/elastic/go-seccomp-bpf"
	"github.com/landlock-lsm/go-landlock/landlock"
	"golang.org/x/sys/unix"
)

// confine takes from this process all that it does not need for computing, and
// returns each protection that failed. Seccomp is last, as it forbids the rest.
func confine(memory int64) (lacking []string) {
	for _, protection := range []struct {
		name  string
		apply func() error
	}{
		{"memory cap", func() error { return capMemory(memory) }},
		{"core dump ban", func() error { return unix.Setrlimit(unix.RLIMIT_CORE, &unix.Rlimit{}) }},
		{"Landlock", func() error { return landlock.V1.RestrictPaths() }},
		{"seccomp", filterSystemCalls},
	} {
		if err := protection.apply(); err != nil {
			lacking = append(lacking, fmt.Sprintf("%s (%v)", protection.name, err))
		}
	}
	return lacking
}

// capMemory limits the address space, which is the only limit that stops a
// single huge allocation. The runtime has reserved a gigabyte of it already.
func capMemory(memory int64) error {
	debug.SetMemoryLimit(memory / 2) // collect hard long before the cap
	statm, err := os.ReadFile("/proc/self/statm")
	if err != nil {
		return err
	}
	var pages uint64
	if _, err := fmt.Sscan(string(statm), &pages); err != nil {
		return err
	}
	limit := pages*uint64(os.Getpagesize()) + uint64(memory)
	return unix.Setrlimit(unix.RLIMIT_AS, &unix.Rlimit{Cur: limit, Max: limit})
}

// filterSystemCalls leaves what the Go runtime and, under cgo, the C library's
// threads need. Nothing on the list opens a file or socket or starts a program.
func filterSystemCalls() error {
	allowed := []string{
		"read", "write", "futex", "nanosleep", "clock_nanosleep", "clock_gettime", "epoll_pwait",
		"mmap", "munmap", "madvise", "mprotect", "brk", "close", "exit", "exit_group",
		"rt_sigaction", "rt_sigprocmask", "rt_sigreturn", "sigaltstack", "restart_syscall",
		"getpid", "gettid", "getrandom", "sched_yield", "sched_getaffinity",
		"epoll_create1", "epoll_ctl", "eventfd2", "rseq", "set_robust_list",
	}
	if runtime.GOARCH == "amd64" {
		allowed = append(allowed, "arch_prctl") // each new thread sets its local storage
	}
	onlyOurThreads := []seccomp.NameWithConditions{
		{Name: "clone", Conditions: seccomp.ArgumentConditions{{Operation: seccomp.BitsSet, Value: unix.CLONE_THREAD}}},
		{Name: "tgkill", Conditions: seccomp.ArgumentConditions{{Operation: seccomp.Equal, Value: uint64(os.Getpid())}}},
	}
	return seccomp.LoadFilter(seccomp.Filter{
		NoNewPrivs: true,
		Flag:       seccomp.FilterFlagTSync,
		Policy: seccomp.Policy{
			DefaultAction: seccomp.ActionErrno,
			Syscalls: []seccomp.SyscallGroup{
				// A filter cannot see clone3's flags. On ENOSYS the C library uses clone.
				{Action: seccomp.ActionErrno | seccomp.Action(unix.ENOSYS), Names: []string{"clone3"}},
				{Action: seccomp.ActionAllow, Names: allowed, NamesWithCondtions: onlyOurThreads},
			},
		},
	})
}
