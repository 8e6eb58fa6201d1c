// Package enginetest starts engines for tests, and mails PDFs to them.
package enginetest

import (
	"bytes"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"pdfverdict/config"
	"pdfverdict/features/finding"
	"pdfverdict/features/pdftest"
	"pdfverdict/milterd/internal/engine"
	"pdfverdict/milterd/internal/ocr"
	"pdfverdict/milterd/internal/policy"
	"pdfverdict/milterd/internal/scan"
	"pdfverdict/milterd/internal/worker"
	"pdfverdict/mime/mimetest"
)

// Main is a TestMain that lets the test binary be the workers and start tesseract, as milterd does.
func Main(m *testing.M) {
	var err error
	switch {
	case len(os.Args) > 1 && os.Args[1] == worker.Command:
		err = worker.Main()
	case len(os.Args) > 1 && os.Args[1] == ocr.Command:
		err = ocr.Launch(os.Args[2:])
	default:
		os.Exit(m.Run())
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(2)
	}
}

// New returns an engine with the settings, which are the text of a configuration file.
func New(t testing.TB, settings string) *engine.Engine {
	t.Helper()
	cfg, err := config.Parse("", []byte(settings), engine.FindingIDs())
	if err != nil {
		t.Fatal(err)
	}
	e, err := engine.New(cfg)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(e.Close)
	return e
}

// MailFrom returns a message that has the PDF and no text.
func MailFrom(from string, pdf []byte) []byte {
	message := mimetest.Message("Notice", "", mimetest.PDF("notice.pdf", pdf))
	return bytes.Replace(message, []byte(mimetest.From), []byte(from), 1)
}

// JudgeFrom judges MailFrom's message, sent to the recipient of pdftest's letters.
func JudgeFrom(t testing.TB, e *engine.Engine, from string, pdf []byte) policy.Report {
	t.Helper()
	return judge(t, e, MailFrom(from, pdf), []string{pdftest.Recipient})
}

// JudgeMailed judges a message that has the text and the PDF.
func JudgeMailed(t testing.TB, e *engine.Engine, text string, pdf []byte) policy.Report {
	t.Helper()
	return judge(t, e, mimetest.Message("Your file", text, mimetest.PDF("file.pdf", pdf)), nil)
}

func judge(t testing.TB, e *engine.Engine, message []byte, recipients []string) policy.Report {
	t.Helper()
	report, err := e.Judge(t.Context(), scan.Input{Data: message, Message: true, Recipients: recipients}, policy.Envelope{Recipients: recipients})
	if err != nil {
		t.Fatal(err)
	}
	return report
}

// LureFinding returns the report's lure finding, if it has one.
func LureFinding(report policy.Report) finding.Finding {
	findings := report.PDFs[0].Findings
	if i := slices.IndexFunc(findings, func(f finding.Finding) bool { return strings.HasPrefix(f.ID, "lure-") }); i >= 0 {
		return findings[i]
	}
	return finding.Finding{}
}
