package cli

import (
	"errors"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"pdfverdict/config"
)

// TestMain also lets this binary be the workers, which start under the name milterd.
func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"milterd": func() { os.Exit(Main()) }})
}

func TestCommandLine(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:  "testdata",
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": exits},
		Setup: func(env *testscript.Env) error {
			env.Setenv("STATE_DIRECTORY", env.WorkDir)
			return nil
		},
	})
}

// exits is the script command "exits STATUS PROGRAM ARGUMENT...".
func exits(ts *testscript.TestScript, _ bool, args []string) {
	status := 0
	err := ts.Exec(args[1], args[2:]...)
	if exit, failed := errors.AsType[*exec.ExitError](err); failed {
		status = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(status) != args[0] {
		ts.Fatalf("exit status %d, want %s", status, args[0])
	}
}

func readText(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestEveryCommandIsDocumented(t *testing.T) {
	manual := strings.ReplaceAll(readText(t, "../../../systemd/package/milterd.8"), `\-`, "-")
	var visit func(*cobra.Command)
	visit = func(parent *cobra.Command) {
		for _, cmd := range parent.Commands() {
			if cmd.Hidden {
				continue
			}
			if cmd.Example == "" {
				t.Errorf("%s has no example", cmd.CommandPath())
			}
			if !cmd.HasSubCommands() {
				checkSynopsis(t, manual, cmd)
			}
			visit(cmd)
		}
	}
	visit(new(app).rootCommand())
}

// checkSynopsis wants the man page to give the command with exactly its own flags.
func checkSynopsis(t *testing.T, manual string, cmd *cobra.Command) {
	t.Helper()
	_, entry, found := strings.Cut(manual, ".TP\n\\fB"+strings.TrimPrefix(cmd.CommandPath(), "milterd ")+`\fR`)
	if !found {
		t.Errorf("the man page lacks %s", cmd.CommandPath())
		return
	}
	synopsis, _, _ := strings.Cut(entry, "\n")
	got := regexp.MustCompile(`--[a-z-]+`).FindAllString(synopsis, -1)
	slices.Sort(got)
	var want []string
	cmd.LocalFlags().VisitAll(func(flag *pflag.Flag) { want = append(want, "--"+flag.Name) })
	if !slices.Equal(got, want) {
		t.Errorf("the man page gives %s the flags %v, want %v", cmd.CommandPath(), got, want)
	}
}

func TestFindingsReferenceIsCurrent(t *testing.T) {
	if readText(t, "../../../docs/findings.md") != findingsReference(config.Default()) {
		t.Error("docs/findings.md is out of date; run 'make docs'")
	}
}
