package sandbox

import (
	"context"
	"os/exec"
	"strings"
	"syscall"
)

// Self returns the command that runs our own binary with these arguments.
func Self(ctx context.Context, args ...string) *exec.Cmd {
	// This is our own code even after an upgrade has replaced the file.
	cmd := exec.CommandContext(ctx, "/proc/self/exe", args...)
	cmd.Args[0] = "milterd"
	// Our environment may hold secrets. The last entry keeps a build with
	// cgo from spending its address space on an arena for each thread.
	cmd.Env = []string{"GOMAXPROCS=1", "GOTRACEBACK=none", "MALLOC_ARENA_MAX=1"}
	// A process group of its own spares it a terminal's Ctrl-C while we drain.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
	return cmd
}

// Output keeps the first Limit bytes that a child writes, and drops the rest.
type Output struct {
	Limit int
	// Cut says that something was dropped.
	Cut  bool
	kept []byte
}

func (o *Output) Write(text []byte) (int, error) {
	room := o.Limit - len(o.kept)
	o.kept = append(o.kept, text[:min(len(text), room)]...)
	o.Cut = o.Cut || len(text) > room
	return len(text), nil
}

func (o *Output) String() string { return strings.TrimSpace(string(o.kept)) }
