package worker

import (
	"errors"
	"io"
	"os"
	"os/signal"
	"runtime/debug"
	"runtime/metrics"
	"syscall"

	"pdfverdict/milterd/internal/scan"
)

// keptHeap is what a child may keep of the memory that a large input needed.
const keptHeap = 64 << 20

// Main is the life of a child. It returns when the parent hangs up.
func Main() error {
	return serve(func(settings scan.Settings) func(scan.Input) scan.Result {
		return scan.New(settings).Scan
	})
}

func serve(newScanner func(scan.Settings) func(scan.Input) scan.Result) error {
	signal.Ignore(syscall.SIGHUP) // `pkill -HUP milterd` means the parent
	// The kernel named us "exe", after the path that we were started by.
	_ = os.WriteFile("/proc/self/comm", []byte("milterd-worker"), 0)

	parent := newWire(os.Stdin, os.Stdout)
	var settings Settings
	if err := parent.receive(&settings); err != nil {
		return err
	}
	mailbox, err := openMailbox(settings.MessageSize)
	if err != nil {
		return err
	}
	read := newScanner(settings.Scan)
	err = parent.send(greeting{Lacking: confine(settings.Memory)})
	for err == nil {
		err = answer(parent, mailbox, read)
		trimHeap()
	}
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

func answer(parent *wire, mailbox []byte, read func(scan.Input) scan.Result) error {
	var job request
	if err := parent.receive(&job); err != nil {
		return err
	}
	job.Input.Data = mailbox[:job.Size:job.Size]
	return parent.send(read(job.Input))
}

// trimHeap is needed because an idle process does not collect its garbage.
func trimHeap() {
	heap := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}, {Name: "/memory/classes/heap/free:bytes"}}
	metrics.Read(heap)
	if heap[0].Value.Uint64()+heap[1].Value.Uint64() > keptHeap {
		debug.FreeOSMemory()
	}
}
