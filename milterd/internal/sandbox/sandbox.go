// Package sandbox confines the child processes that handle strangers' data.
// A child is started with Self, and calls Confine before it reads any input.
package sandbox

import (
	"fmt"
	"os"
	"runtime"
	"runtime/debug"

	seccomp "github.com/elastic/go-seccomp-bpf"
	"github.com/landlock-lsm/go-landlock/landlock"
	"golang.org/x/sys/unix"
)

// Grant is what a process keeps, besides computing and its open descriptors.
type Grant struct {
	Memory  int64 // that it may allocate from now on
	Paths   []landlock.Rule
	Calls   []string
	CallsIf []seccomp.NameWithConditions // allowed only with these arguments
}

// Confine takes all else from this process and from any program that it becomes.
// It returns each protection that failed. Seccomp is last, as it forbids the rest.
func Confine(grant Grant) (lacking []string) {
	for _, protection := range []struct {
		name  string
		apply func() error
	}{
		{"memory cap", func() error { return capMemory(grant.Memory) }},
		{"core dump ban", func() error { return unix.Setrlimit(unix.RLIMIT_CORE, &unix.Rlimit{}) }},
		{"Landlock", func() error { return landlock.V1.RestrictPaths(grant.Paths...) }},
		{"seccomp", func() error { return filterSystemCalls(grant) }},
	} {
		if err := protection.apply(); err != nil {
			lacking = append(lacking, fmt.Sprintf("%s (%v)", protection.name, err))
		}
	}
	return lacking
}

// capMemory limits the address space, which stops even a single huge allocation.
// The Go runtime has reserved a gigabyte of it already, which another program
// would be free to use, so the writable part has a limit too.
func capMemory(memory int64) error {
	debug.SetMemoryLimit(memory / 2) // collect hard long before the cap
	statm, err := os.ReadFile("/proc/self/statm")
	if err != nil {
		return err
	}
	var all, writable, other uint64
	if _, err := fmt.Sscan(string(statm), &all, &other, &other, &other, &other, &writable); err != nil {
		return err
	}
	for resource, pages := range map[int]uint64{unix.RLIMIT_AS: all, unix.RLIMIT_DATA: writable} {
		limit := pages*uint64(os.Getpagesize()) + uint64(memory)
		if err := unix.Setrlimit(resource, &unix.Rlimit{Cur: limit, Max: limit}); err != nil {
			return err
		}
	}
	return nil
}

// filterSystemCalls leaves the grant, and what the Go runtime and the C library's
// threads need. Nothing on this list opens a file or socket or starts a program.
func filterSystemCalls(grant Grant) error {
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
				{Action: seccomp.ActionAllow, Names: append(allowed, grant.Calls...), NamesWithCondtions: append(onlyOurThreads, grant.CallsIf...)},
			},
		},
	})
}
