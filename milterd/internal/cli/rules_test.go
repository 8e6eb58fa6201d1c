package cli

import (
	"fmt"
	"io"
	"os"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"golang.org/x/sys/unix"

	"pdfverdict/milterd/internal/held/cases/casetest"
)

func TestRulesFromACase(t *testing.T) {
	h := newMailHost(t)
	m := casetest.Message("AAAAAA")
	m.Report.PDFs[0].Columns = nil
	m.Report.PDFs[0].Asks.URLs = []string{"https://bit.ly/a1\x1b[2J"}
	c := casetest.Hold(t, h.store, m)
	h.fillQueue()
	for _, step := range []struct{ command, want string }{
		{"quarantine release --allow --dry-run AAAAAA", "A new rule delivers the file " + m.Report.PDFs[0].SHA256},
		{"quarantine block AAAAAA", `link to hxxps://bit[.]ly/a1\x1b[2J`},
		{"quarantine allow AAAAAA", "Made rule 3"},
	} {
		if got := h.run("", strings.Fields(step.command)...); !strings.Contains(got, step.want) {
			t.Errorf("%s printed %q, want %q", step.command, got, step.want)
		}
	}
	if status := casetest.Reload(t, h.store, c).Status(); status != "held" {
		t.Errorf("the case is %s", status)
	}
}

// terminal returns a pseudo-terminal on which the text has been typed.
func terminal(t *testing.T, typed string) *os.File {
	keyboard, err := os.OpenFile("/dev/ptmx", os.O_RDWR|unix.O_NOCTTY, 0)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { keyboard.Close() })
	number, err := unix.IoctlGetInt(int(keyboard.Fd()), unix.TIOCGPTN)
	if err != nil || unix.IoctlSetPointerInt(int(keyboard.Fd()), unix.TIOCSPTLCK, 0) != nil {
		t.Fatal("the terminal cannot be unlocked: ", err)
	}
	in, err := os.OpenFile(fmt.Sprint("/dev/pts/", number), os.O_RDWR|unix.O_NOCTTY, 0)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { in.Close() })
	fmt.Fprint(keyboard, typed)
	return in
}

func TestOnlyATerminalIsAsked(t *testing.T) {
	for in, want := range map[io.Reader]bool{
		strings.NewReader("n\n"): true, terminal(t, "Y\n"): true, terminal(t, "\n"): false, terminal(t, "no\n"): false,
	} {
		cmd := &cobra.Command{}
		cmd.SetIn(in)
		cmd.SetErr(io.Discard)
		if confirmed(cmd, "Go ahead?") != want {
			t.Errorf("%T: want %v", in, want)
		}
	}
}
