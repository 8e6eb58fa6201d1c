package engine

import (
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

// progress is a bar on a terminal, and nothing elsewhere.
type progress struct {
	bar          *progressbar.ProgressBar
	sharesScreen bool // with the results
}

func newProgress(totalBytes int64) progress {
	const worthABar = 16 << 20
	if totalBytes < worthABar || !term.IsTerminal(int(os.Stderr.Fd())) {
		return progress{}
	}
	return progress{
		bar: progressbar.NewOptions64(totalBytes, progressbar.OptionSetWriter(os.Stderr),
			progressbar.OptionShowBytes(true), progressbar.OptionThrottle(100*time.Millisecond), progressbar.OptionClearOnFinish()),
		sharesScreen: term.IsTerminal(int(os.Stdout.Fd())),
	}
}

// around keeps the bar out of the way of output, and then advances it.
func (p progress) around(bytes int, output func() error) error {
	if p.bar == nil {
		return output()
	}
	if p.sharesScreen {
		p.clear()
	}
	err := output()
	_ = p.bar.Add(bytes) // a bar that cannot be drawn is no reason to stop
	return err
}

func (p progress) clear() {
	if p.bar != nil {
		_ = p.bar.Clear()
	}
}
