package cli

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	gomilter "github.com/emersion/go-milter"
	"github.com/spf13/cobra"

	"pdfverdict/config"
	"pdfverdict/milterd/internal/doctor"
	"pdfverdict/milterd/internal/engine"
	"pdfverdict/milterd/internal/held"
	"pdfverdict/milterd/internal/held/mta"
)

const (
	// checkTime bounds each check, so that a hung service is a result.
	checkTime = 15 * time.Second
	// forgottenAfter is the age at which held mail counts as forgotten.
	forgottenAfter = 3 * 24 * time.Hour
)

type check struct {
	name string
	// run returns the problems, and what to say if there are none.
	run func(context.Context, *config.Config) (fine string, problems []doctor.Problem)
}

func (a *app) doctorCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "doctor",
		Short: "Check the installation and the MTA's settings, and print the fixes",
		Long: `Doctor checks the socket, the model and the workers, OCR, the case store, the age
of held mail and the MTA's settings. It changes nothing. The exit status is 2 if
something needs fixing. Postfix is found by $MAIL_CONFIG.`,
		Example: "  sudo milterd doctor",
		Args:    needs(cobra.NoArgs),
		RunE:    a.runDoctor,
	}
}

func (a *app) runDoctor(cmd *cobra.Command, _ []string) error {
	cfg, err := a.config()
	if err != nil {
		return err
	}
	checks := []check{
		{"socket", checkSocket}, {"model", checkModel}, {"OCR", checkOCR},
		{"store", checkStore}, {"held mail", checkHeldMail}, {"MTA", checkMTA},
	}
	count := 0
	for _, c := range checks {
		ctx, cancel := context.WithTimeout(cmd.Context(), checkTime)
		fine, problems := c.run(ctx, cfg)
		cancel()
		if len(problems) == 0 {
			fmt.Fprintf(cmd.OutOrStdout(), "ok    %s: %s\n", c.name, printable(fine))
		}
		for _, p := range problems {
			fmt.Fprintf(cmd.OutOrStdout(), "FAIL  %s: %s\n      fix: %s\n", c.name, printable(p.Text), printable(p.Fix))
		}
		count += len(problems)
	}
	if count > 0 {
		return fmt.Errorf("%d to fix", count)
	}
	return nil
}

func failed(err error, fix string) (string, []doctor.Problem) {
	return "", []doctor.Problem{{Text: err.Error(), Fix: fix}}
}

func checkSocket(_ context.Context, cfg *config.Config) (string, []doctor.Problem) {
	listen := cfg.Milter.Listen
	session, err := gomilter.NewClientWithOptions(listen.Network, listen.Address, gomilter.ClientOptions{
		ReadTimeout: checkTime, WriteTimeout: checkTime,
		ActionMask: gomilter.OptAddHeader | gomilter.OptChangeHeader | gomilter.OptQuarantine,
	}).Session()
	if err != nil {
		return failed(err, "start the daemon ('systemctl start pdfverdict'); under systemd, pdfverdict.socket must name the same address as milter.listen")
	}
	defer session.Close()
	if cfg.Milter.MonitorOnly {
		return listen.String() + " answers; monitor_only is on, so nothing is held", nil
	}
	return listen.String() + " answers", nil
}

func checkModel(ctx context.Context, cfg *config.Config) (string, []doctor.Problem) {
	e, err := engine.New(cfg)
	if err != nil {
		return failed(err, `set model.path to a sound file, or to "" for the embedded model`)
	}
	defer e.Close()
	if err := e.CheckHealth(ctx); err != nil {
		return failed(err, "look at [limits] and [workers]")
	}
	if len(e.Lacking) > 0 {
		return e.Model.ID() + " scans a sample; this kernel gives the workers no " + strings.Join(e.Lacking, ", "), nil
	}
	return e.Model.ID() + " scans a sample in a sandboxed worker", nil
}

// checkOCR takes a missing tesseract as the operator's choice, and a broken one as a problem.
func checkOCR(ctx context.Context, cfg *config.Config) (string, []doctor.Problem) {
	settings, err := engine.OCRSettings(cfg)
	switch {
	case err != nil:
		return cfg.OCR.Program + " was not found, so " + engine.LostWithoutOCR + "; install tesseract-ocr (on Fedora, tesseract) and reload", nil
	case settings.Program == "":
		return "ocr.enabled is off, so " + engine.LostWithoutOCR, nil
	}
	lacking, err := settings.Check(ctx)
	if err != nil {
		return failed(err, "install tesseract with English and the languages of ocr.languages, or turn ocr.enabled off; until then mail that needs OCR may be deferred")
	}
	if len(lacking) > 0 {
		return settings.Program + " reads a sample; this kernel gives it no " + strings.Join(lacking, ", "), nil
	}
	return settings.Program + " reads a sample in its sandbox", nil
}

func checkStore(ctx context.Context, cfg *config.Config) (string, []doctor.Problem) {
	store := held.NewStore(cfg)
	defer store.Close()
	if err := store.Check(ctx); err != nil {
		return failed(err, "make the store reachable and writable for the daemon, or change [store]; until then mail is held without a case")
	}
	return store.String(), nil
}

const fixNoMTA = "run 'sudo milterd doctor' on the mail host, or set quarantine.mta"

func checkHeldMail(ctx context.Context, cfg *config.Config) (string, []doctor.Problem) {
	queue, err := held.FindQueue(cfg)
	if err != nil {
		return failed(err, fixNoMTA)
	}
	held, err := queue.Held(ctx)
	if err != nil {
		return failed(err, fixNoMTA)
	}
	if len(held) == 0 {
		return "none", nil
	}
	oldest := time.Now()
	for _, message := range held {
		if message.Arrived.Before(oldest) {
			oldest = message.Arrived
		}
	}
	summary := fmt.Sprintf("%d held; the oldest came %s", len(held), humanize.Time(oldest))
	if time.Since(oldest) > forgottenAfter {
		return "", []doctor.Problem{{Text: summary, Fix: "go through 'milterd quarantine list'"}}
	}
	return summary, nil
}

func checkMTA(ctx context.Context, cfg *config.Config) (string, []doctor.Problem) {
	const fine = " asks us last, defers mail while we are down, and stays within our size limit"
	queue, err := held.FindQueue(cfg)
	if err != nil {
		return failed(err, fixNoMTA)
	}
	settings, err := mta.ReadSettings(ctx, queue)
	switch {
	case err != nil:
		return failed(err, fixNoMTA)
	case settings.PostfixMain != "":
		return "Postfix" + fine, doctor.Postfix(cfg, settings.PostfixMain, settings.PostfixMaster)
	}
	return "Sendmail" + fine, doctor.Sendmail(cfg, settings.Sendmail)
}
