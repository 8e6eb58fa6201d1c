package doctor

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/user"
	"slices"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"

	"pdfverdict/config"
	"pdfverdict/milterd/internal/daemon/status"
	"pdfverdict/milterd/internal/engine"
	"pdfverdict/milterd/internal/held"
)

const (
	fixReload  = "reload the daemon ('systemctl reload pdfverdict', or SIGHUP)"
	fixRestart = "restart the daemon ('systemctl restart pdfverdict')"
)

// checkDaemon compares the running daemon with the file. cfg is nil if the file has mistakes.
func checkDaemon(ctx context.Context, file string, cfg *config.Config) (string, []Problem) {
	daemons, err := findDaemons(ctx, file, cfg)
	switch {
	case len(daemons) > 1:
		var names []string
		for _, d := range daemons {
			names = append(names, processOf(d))
		}
		return "", []Problem{{Text: "several processes answer as this daemon: " + strings.Join(names, ", "), Fix: "stop all but one"}}
	case len(daemons) == 0 && err != nil:
		return "", []Problem{{Text: "it was not compared with the file: " + err.Error(), Fix: "run 'sudo milterd doctor'", IsNote: true}}
	case len(daemons) == 0:
		return "", []Problem{noAnswer(cfg)}
	}
	d := daemons[0]
	problems := checkRunning(d)
	if err != nil { // the one that answered may be a stranger's
		problems = append(problems, Problem{
			Text: "another process also claims to be this daemon, and gave no answer: " + err.Error(),
			Fix:  "run doctor as root, and see that the process above is the daemon", IsNote: true,
		})
	}
	if cfg != nil {
		problems = append(problems, compareWithFile(ctx, d, file, cfg)...)
	}
	if len(problems) > 0 {
		problems = slices.Insert(problems, 0, Problem{Text: describe(d), IsNote: true})
	}
	return describe(d) + "; it agrees with the file", problems
}

// findDaemons goes by the socket first, since that is the daemon that gets the mail.
func findDaemons(ctx context.Context, file string, cfg *config.Config) ([]status.Answer, error) {
	if cfg != nil {
		daemons, err := status.Ask(ctx, status.SocketKey(cfg.Milter.Listen))
		daemons = slices.DeleteFunc(daemons, func(d status.Answer) bool { return !listensOn(ctx, d, cfg.Milter.Listen) })
		if len(daemons) > 0 || err != nil {
			return daemons, err
		}
	}
	return status.Ask(ctx, status.FileKey(file))
}

func listensOn(ctx context.Context, d status.Answer, socket config.Socket) bool {
	return slices.ContainsFunc(d.Listen, func(address string) bool {
		var own config.Socket
		return own.UnmarshalText([]byte(address)) == nil && reaches(ctx, socket, own) && isOnThisHost(ctx, socket)
	})
}

func noAnswer(cfg *config.Config) Problem {
	if cfg == nil || greet(cfg.Milter.Listen) != nil {
		return Problem{Text: "no running daemon was found to compare with the file", Fix: "fix the failure above first", IsNote: true}
	}
	return Problem{
		Text: fmt.Sprintf("the milter on %s does not tell its version and settings, so they were not compared with the file: "+
			"it is older than release 0.2.0, or runs on another host or in a container", cfg.Milter.Listen),
		Fix:    "after an upgrade, " + fixRestart + "; otherwise run doctor where the daemon runs",
		IsNote: true,
	}
}

func describe(d status.Answer) string {
	file, mode, reload := d.ConfigFile, "takes the configured actions", "never reloaded"
	if _, err := os.Stat(file); errors.Is(err, fs.ErrNotExist) {
		file += " (which is absent)"
	}
	if d.MonitorOnly {
		mode = "only monitors, and holds nothing"
	}
	if d.ReloadError != "" {
		reload = "failed to reload " + humanize.Time(d.Reloaded)
	} else if !d.Reloaded.IsZero() {
		reload = "reloaded " + humanize.Time(d.Reloaded)
	}
	return fmt.Sprintf("version %s (%s) runs with %s and model %s, and %s; started %s, %s",
		d.Version, processOf(d), file, d.Model, mode, humanize.Time(d.Started), reload)
}

func processOf(d status.Answer) string {
	name := strconv.Itoa(d.UID)
	if account, err := user.LookupId(name); err == nil {
		name = account.Username
	}
	return fmt.Sprintf("process %d of user %s", d.PID, name)
}

func checkRunning(d status.Answer) (problems []Problem) {
	if d.ReloadError != "" {
		problems = append(problems, Problem{
			Text: "the last reload failed, so the earlier settings are in force, and a restart may fail: " + d.ReloadError,
			Fix:  "fix that, and " + fixReload,
		})
	}
	if d.Version != engine.Version {
		problems = append(problems, Problem{Text: fmt.Sprintf("the daemon is version %s, and this program is %s", d.Version, engine.Version), Fix: fixRestart})
	}
	return problems
}

func compareWithFile(ctx context.Context, d status.Answer, file string, cfg *config.Config) (problems []Problem) {
	inFile := status.SettingsOf(cfg)
	differences := d.Settings.Differences(inFile)
	if d.ConfigFile != status.RealPath(file) && len(differences) > 0 {
		return []Problem{{
			Text: fmt.Sprintf("doctor read %s, which differs in %s", file, strings.Join(differences, ", ")),
			Fix:  "give doctor the daemon's file with --config, or start the daemon with this one",
		}}
	}
	for _, key := range differences {
		problems = append(problems, difference(key, d.Settings[key], inFile[key]))
	}
	if !listensOn(ctx, d, cfg.Milter.Listen) && !slices.Contains(differences, "milter.listen") {
		problems = append(problems, Problem{
			Text: fmt.Sprintf("the daemon listens on %s, and milter.listen is %s", strings.Join(d.Listen, " "), cfg.Milter.Listen),
			Fix:  "give pdfverdict.socket and milter.listen the same address",
		})
	}
	if len(differences) > 0 { // they would explain another model or store
		return problems
	}
	return slices.Concat(problems, compareModel(d, cfg), compareOCR(d, cfg), compareStore(d, cfg))
}

func compareModel(d status.Answer, cfg *config.Config) []Problem {
	model, err := engine.LoadModel(cfg)
	if err != nil || model.ID() == d.Model { // checkModel reports the error
		return nil
	}
	fix := fixReload
	if cfg.Model.Path == "" {
		fix = fixRestart // the embedded model came with a new program
	}
	return []Problem{{Text: fmt.Sprintf("the model is %s in the daemon, and %s on disk", d.Model, model.ID()), Fix: fix}}
}

// compareOCR notices a tesseract that was installed or removed after the daemon looked for it.
func compareOCR(d status.Answer, cfg *config.Config) []Problem {
	if d.OCRProgram != "" {
		if _, err := os.Stat(d.OCRProgram); errors.Is(err, fs.ErrNotExist) {
			return []Problem{{Text: "the daemon uses " + d.OCRProgram + ", which is gone, so mail that needs OCR is deferred", Fix: "install it again, or " + fixReload}}
		}
	} else if settings, _ := engine.OCRSettings(cfg); settings.Program != "" { // checkOCR reports the error
		return []Problem{{
			Text: "the daemon has not found " + settings.Program + ", so " + engine.LostWithoutOCR,
			Fix:  fixReload + "; if that does not help, give its whole path in ocr.program",
		}}
	}
	return nil
}

// compareStore notices that one file gives two stores: the default folder depends on the user.
func compareStore(d status.Answer, cfg *config.Config) []Problem {
	store := held.NewStore(cfg)
	defer store.Close()
	if store.String() == d.Store {
		return nil
	}
	return []Problem{{
		Text: fmt.Sprintf("the daemon keeps its cases in %s, but this user's commands look in %s", d.Store, store),
		Fix:  "set store.state_dir, so that 'milterd quarantine' can say why mail was held", IsNote: true,
	}}
}

func difference(key string, running, inFile status.Value) Problem {
	p := Problem{Text: fmt.Sprintf("%s is %s in the daemon, and %s in the file", key, running, inFile), Fix: fixReload}
	if running.Text == inFile.Text {
		p.Text = key + " has another value in the daemon than in the file"
	}
	if slices.Contains(status.NeedRestart, key) {
		p.Fix = fixRestart
	}
	return p
}
