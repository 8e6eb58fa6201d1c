package doctor

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	gomilter "github.com/emersion/go-milter"

	"pdfverdict/config"
	"pdfverdict/milterd/internal/engine"
	"pdfverdict/milterd/internal/held"
)

// forgottenAfter is the age at which held mail counts as forgotten.
const forgottenAfter = 3 * 24 * time.Hour

func checkSocket(_ context.Context, cfg *config.Config) (string, []Problem) {
	if err := greet(cfg.Milter.Listen); err != nil {
		return failed(err, "start the daemon ('systemctl start pdfverdict'); under systemd, pdfverdict.socket must name the same address as milter.listen")
	}
	return cfg.Milter.Listen.String() + " answers", nil
}

// greet goes through the milter handshake.
func greet(socket config.Socket) error {
	session, err := gomilter.NewClientWithOptions(socket.Network, socket.Address, gomilter.ClientOptions{
		ReadTimeout: checkTime, WriteTimeout: checkTime,
		ActionMask: gomilter.OptAddHeader | gomilter.OptChangeHeader | gomilter.OptQuarantine,
	}).Session()
	if err == nil {
		session.Close()
	}
	return err
}

func checkModel(ctx context.Context, cfg *config.Config) (string, []Problem) {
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
func checkOCR(ctx context.Context, cfg *config.Config) (string, []Problem) {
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

func checkStore(ctx context.Context, cfg *config.Config) (string, []Problem) {
	store := held.NewStore(cfg)
	defer store.Close()
	if err := store.Check(ctx); err != nil {
		return failed(err, "make the store reachable and writable for the daemon, or change [store]; until then mail is held without a case")
	}
	return store.String(), nil
}

func checkHeldMail(ctx context.Context, cfg *config.Config) (string, []Problem) {
	if servesOnlyClamd(ctx, cfg) {
		return "there is no hold queue on this host", nil
	}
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
		return "", []Problem{{Text: summary, Fix: "go through 'milterd quarantine list'"}}
	}
	return summary, nil
}
