package rig

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"golang.org/x/sys/unix"
)

// Children returns the ids of the process's living descendants.
func (p *Process) Children() []int { return descendants(p.Pid()) }

func descendants(pid int) (found []int) {
	lists, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/children", pid))
	for _, list := range lists {
		for _, field := range fieldsOf(list) {
			child, _ := strconv.Atoi(field)
			found = append(append(found, child), descendants(child)...)
		}
	}
	return found
}

func (p *Process) family() []int { return append(p.Children(), p.Pid()) }

// CPU returns the time used by the process and its descendants, living or not.
func (p *Process) CPU() time.Duration {
	for {
		// A child that ends meanwhile would count twice: by itself, and in its parent.
		family := p.family()
		if total := cpuOf(family); slices.Equal(family, p.family()) {
			return total
		}
	}
}

func cpuOf(pids []int) (total time.Duration) {
	const tick = 10 * time.Millisecond
	for _, pid := range pids {
		// This is clock_getcpuclockid, which is exact where /proc counts in ticks.
		var own unix.Timespec
		if unix.ClockGettime(int32(^pid<<3|2), &own) == nil {
			total += time.Duration(own.Nano())
		}
		if stat := statOf(pid); len(stat) > 14 {
			user, _ := strconv.Atoi(stat[13]) // of the children that have ended
			system, _ := strconv.Atoi(stat[14])
			total += time.Duration(user+system) * tick
		}
	}
	return total
}

// OnThisMachine stretches a bound on CPU time by as much as this machine is
// slower than the one that the bound was chosen on.
func OnThisMachine(bound time.Duration) time.Duration {
	return time.Duration(float64(bound) * slowness())
}

var slowness = sync.OnceValue(func() float64 {
	const usual = 100 * time.Millisecond
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	var before, after unix.Timespec
	_ = unix.ClockGettime(unix.CLOCK_THREAD_CPUTIME_ID, &before) // fails only for an unknown clock
	slices.Sort(rand.New(rand.NewPCG(1, 2)).Perm(1 << 20))
	_ = unix.ClockGettime(unix.CLOCK_THREAD_CPUTIME_ID, &after)
	return max(1, float64(after.Nano()-before.Nano())/float64(usual))
})

// Alive reports whether a process exists and has not ended.
func Alive(pid int) bool {
	stat := statOf(pid)
	return len(stat) > 0 && stat[0] != "Z"
}

// statOf returns the fields of /proc/PID/stat that follow the name.
func statOf(pid int) []string {
	stat := strings.Join(fieldsOf(fmt.Sprintf("/proc/%d/stat", pid)), " ")
	return strings.Fields(stat[strings.LastIndexByte(stat, ')')+1:])
}

// Memory returns the proportional set size in bytes of the process and its descendants.
func (p *Process) Memory() (total int64) {
	for _, pid := range p.family() {
		fields := fieldsOf(fmt.Sprintf("/proc/%d/smaps_rollup", pid))
		if at := slices.Index(fields, "Pss:"); at >= 0 {
			kilobytes, _ := strconv.ParseInt(fields[at+1], 10, 64)
			total += kilobytes << 10
		}
	}
	return total
}

// Descriptors counts the files that the process has open.
func (p *Process) Descriptors() int {
	open, _ := os.ReadDir(fmt.Sprintf("/proc/%d/fd", p.Pid()))
	return len(open)
}

// Peak samples a figure while work runs, and returns its highest value.
func Peak(sample func() int64, work func()) int64 {
	done, result := make(chan struct{}), make(chan int64, 1)
	go func() {
		var peak int64
		for {
			peak = max(peak, sample())
			select {
			case <-done:
				result <- peak
				return
			case <-time.After(20 * time.Millisecond):
			}
		}
	}()
	func() {
		defer close(done)
		work()
	}()
	return <-result
}

// fieldsOf gives nothing for a process that has just ended.
func fieldsOf(path string) []string {
	text, _ := os.ReadFile(path)
	return strings.Fields(string(text))
}

// AwaitIdle waits until the process and its descendants use next to no CPU.
func (p *Process) AwaitIdle() {
	p.t.Helper()
	const window = 300 * time.Millisecond
	p.Await("the CPU to be idle", func() bool {
		before := p.CPU()
		time.Sleep(window)
		return p.CPU()-before < window/100
	})
}
