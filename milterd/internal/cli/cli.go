// Package cli is the command line: a file for each command, with its flags and
// what it prints. The work is done by the packages that the commands call.
package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"pdfverdict/config"
	"pdfverdict/milterd/internal/engine"
	"pdfverdict/milterd/internal/held/preview"
	"pdfverdict/milterd/internal/ocr"
	"pdfverdict/milterd/internal/worker"
)

// errWouldStop is exit status 1: the command worked, and the answer is no.
var errWouldStop = errors.New("something would be stopped")

// errPrinted is exit status 2, for a command that has printed its error itself.
var errPrinted = errors.New("the command failed")

// Main runs the command that os.Args names, and returns its exit status.
func Main() int {
	switch err := new(app).rootCommand().Execute(); {
	case err == nil:
		return 0
	case errors.Is(err, errWouldStop):
		return 1
	case errors.Is(err, errPrinted):
		return 2
	default:
		printError(os.Stderr, err)
		return 2
	}
}

func printError(out io.Writer, err error) { fmt.Fprintln(out, "milterd:", printableLines(err.Error())) }

// app holds the flags that every command takes.
type app struct {
	configPath string
}

func (a *app) rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "milterd",
		Short: "Judge the PDFs in mail, for Postfix and Sendmail",
		Long: `Milterd finds the PDFs in a message, classifies them, and has the MTA hold the
message when they are malicious or the classifier is in doubt.

Exit status: 0 fine; 1 scan would stop something; 2 an error.`,
		Example:       "  milterd scan invoice.pdf\n  milterd serve",
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.PersistentFlags().StringVar(&a.configPath, "config", "", "read this `FILE` (default "+config.DefaultPath+", if it exists)")
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w; see '%s --help'", err, cmd.CommandPath())
	})
	root.AddCommand(
		a.serveCommand(),
		a.scanCommand(),
		a.explainCommand(),
		a.featuresCommand(),
		a.trainCommand(),
		a.evalCommand(),
		a.findingsCommand(),
		a.sampleCommand(),
		a.quarantineCommand(),
		a.rulesCommand(),
		a.reportCommand(),
		a.reviewCommand(),
		a.configCommand(),
		a.doctorCommand(),
		a.versionCommand(),
		&cobra.Command{Use: worker.Command, Hidden: true, RunE: func(*cobra.Command, []string) error { return worker.Main() }},
		&cobra.Command{Use: preview.Command, Hidden: true, RunE: func(*cobra.Command, []string) error { return preview.Main() }},
		&cobra.Command{Use: ocr.Command, Hidden: true, DisableFlagParsing: true, RunE: func(_ *cobra.Command, args []string) error { return ocr.Launch(args) }},
	)
	return root
}

func (a *app) config() (*config.Config, error) {
	return config.Load(a.configPath, engine.FindingIDs())
}

// configFile names the file that config reads, if it exists.
func (a *app) configFile() string { return cmp.Or(a.configPath, config.DefaultPath) }

// withEngine runs a command that judges files.
func (a *app) withEngine(use func(*engine.Engine) error) error {
	cfg, err := a.config()
	if err != nil {
		return err
	}
	e, err := engine.New(cfg)
	if err != nil {
		return err
	}
	defer e.Close()
	for _, feed := range e.Feeds.Status() {
		if feed.Problem != "" {
			printError(os.Stderr, fmt.Errorf("going on without %s of links.blocked_files: %s", feed.Path, feed.Problem))
		}
	}
	return use(e)
}

// needs checks a command's arguments and, when they are wrong, shows its usage.
func needs(check cobra.PositionalArgs) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if err := check(cmd, args); err != nil {
			return fmt.Errorf("%w; usage: %s", err, cmd.UseLine())
		}
		return nil
	}
}

// group makes a command of subcommands. Left to cobra, a mistyped one would
// print the help and exit with 0.
func group(parent *cobra.Command, subcommands ...*cobra.Command) *cobra.Command {
	parent.Args = needs(cobra.NoArgs)
	parent.RunE = func(cmd *cobra.Command, _ []string) error {
		return fmt.Errorf("name a subcommand; see '%s --help'", cmd.CommandPath())
	}
	parent.AddCommand(subcommands...)
	return parent
}
