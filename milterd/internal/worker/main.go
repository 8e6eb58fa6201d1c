package worker

import (
	"errors"
	"image"
	"io"
	"os"
	"os/signal"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"syscall"

	"pdfverdict/milterd/internal/ocr"
	"pdfverdict/milterd/internal/sandbox"
	"pdfverdict/milterd/internal/scan"
)

// After an input, a child keeps a heap of keptHeapFactor times the input's size,
// within these bounds. So large files in a row reuse their memory, and the first
// small one after them gives it back.
const (
	minKeptHeap    = 32 << 20
	maxKeptHeap    = 64 << 20
	keptHeapFactor = 16
)

// Main is the life of a child. It returns when the parent hangs up.
func Main() error {
	return serve(func(settings scan.Settings, readPicture ocrFunc) func(scan.Input) scan.Result {
		scanner := scan.New(settings)
		scanner.OCR = readPicture
		return scanner.Scan
	})
}

type ocrFunc = func(*image.Gray) (string, error)

func serve(newScanner func(scan.Settings, ocrFunc) func(scan.Input) scan.Result) error {
	signal.Ignore(syscall.SIGHUP) // `pkill -HUP milterd` means the parent
	// The kernel named us "exe", after the path that we were started by.
	_ = os.WriteFile("/proc/self/comm", []byte("milterd-worker"), 0)

	parent := newCodec(os.Stdin, os.Stdout)
	var settings Settings
	if err := parent.receive(&settings); err != nil {
		return err
	}
	sharedInput, err := openSharedInput(settings.MessageSize)
	if err != nil {
		return err
	}
	var readPicture ocrFunc
	if settings.OCR.Program != "" {
		readPicture = func(picture *image.Gray) (string, error) { return askForOCR(parent, picture) }
	}
	read := newScanner(settings.Scan, readPicture)
	err = parent.send(greeting{Lacking: sandbox.Confine(sandbox.Grant{Memory: settings.Memory})})
	for err == nil {
		err = answer(parent, sharedInput, read)
	}
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

func answer(parent *codec, sharedInput []byte, read func(scan.Input) scan.Result) error {
	var job request
	if err := parent.receive(&job); err != nil {
		return err
	}
	job.Input.Data = sharedInput[:job.Size:job.Size]
	defer trimHeap(min(max(keptHeapFactor*job.Size, minKeptHeap), maxKeptHeap))
	return parent.send(reply{Result: read(job.Input)})
}

// askForOCR hands a picture to the parent, since a child can start no program.
func askForOCR(parent *codec, picture *image.Gray) (string, error) {
	if err := ocr.CheckSize(picture); err != nil {
		return "", err
	}
	if err := parent.sendPicture(ocr.Prepare(picture)); err != nil {
		return "", err
	}
	// Tesseract needs its 50 MB next, and takes a hundred times longer than this.
	debug.FreeOSMemory()
	var got ocrAnswer
	if err := parent.receive(&got); err != nil {
		return "", err
	}
	if got.Failure != "" {
		return "", errors.New(got.Failure)
	}
	return got.Text, nil
}

// trimHeap empties a heap that is larger than kept. An idle process does not collect
// its garbage, and a busy one would keep the readers' pooled buffers at their largest.
func trimHeap(kept int) {
	heap := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}, {Name: "/memory/classes/heap/free:bytes"}}
	metrics.Read(heap)
	if heap[0].Value.Uint64()+heap[1].Value.Uint64() > uint64(kept) {
		runtime.GC() // a sync.Pool is emptied only by the second collection
		debug.FreeOSMemory()
	}
}
