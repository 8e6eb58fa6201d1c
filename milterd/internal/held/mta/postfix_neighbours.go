package mta

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
)

func (p *postfix) Neighbours(ctx context.Context) func(string) bool {
	queues := slices.Concat(p.registeredQueues(ctx), runningQueues())
	if settings, err := p.config(ctx); err == nil {
		own, _ := os.Stat(settings.queueDir)
		queues = slices.DeleteFunc(queues, func(queue string) bool {
			info, err := os.Stat(queue)
			return err != nil || os.SameFile(info, own)
		})
	}
	return func(id string) bool {
		return checkID(id) == nil && slices.ContainsFunc(queues, func(queue string) bool { return holds(queue, id) })
	}
}

// registeredQueues are those of the instances that postmulti knows, running or not.
func (p *postfix) registeredQueues(ctx context.Context) (queues []string) {
	listing, _ := output(ctx, nil, p.program("postmulti"), "-l") // without it, there are still the running ones
	for line := range strings.Lines(listing) {
		if fields := strings.Fields(line); len(fields) == 4 {
			queue, _ := output(ctx, nil, p.program("postconf"), "-c", fields[3], "-hx", "queue_directory")
			queues = append(queues, firstLine(queue))
		}
	}
	return queues
}

// runningQueues relies on each master process working in its instance's queue.
func runningQueues() (queues []string) {
	names, _ := filepath.Glob("/proc/[0-9]*/comm")
	for _, path := range names {
		var owner syscall.Stat_t
		if name, _ := os.ReadFile(path); string(name) == "master\n" && syscall.Stat(path, &owner) == nil && owner.Uid == 0 {
			queues = append(queues, filepath.Join(filepath.Dir(path), "cwd"))
		}
	}
	return queues
}

// holds also looks where hash_queue_names and hash_queue_depth may put the file.
func holds(queue, id string) bool {
	return slices.ContainsFunc([]string{"hold", "hold/?", "hold/?/?"}, func(dir string) bool {
		found, _ := filepath.Glob(filepath.Join(queue, dir, id))
		return found != nil
	})
}
