//go:build e2e

// Package e2e tests the built daemon behind real mail servers, which package
// rig starts. Start with mail_test.go.
package e2e

import (
	"testing"

	"pdfverdict/milterd/e2e/rig"
	"pdfverdict/milterd/internal/ocr/ocrtest"
)

func TestMain(m *testing.M) {
	ocrtest.StandIn() // for the tests that run tesseract without the daemon
	rig.Main(m)
}

// forEachMTA runs a scenario once behind Postfix and once behind Sendmail, each
// time with a fresh daemon that has the given settings.
func forEachMTA(t *testing.T, settings string, scenario func(*testing.T, *rig.Daemon, *rig.MTA)) {
	t.Parallel()
	t.Run("postfix", func(t *testing.T) {
		t.Parallel()
		daemon := rig.StartDaemon(t, settings)
		scenario(t, daemon, &rig.StartPostfix(t, daemon.Socket).MTA)
	})
	t.Run("sendmail", func(t *testing.T) {
		t.Parallel()
		daemon := rig.StartDaemon(t, settings)
		scenario(t, daemon, &rig.StartSendmail(t, daemon.Socket).MTA)
	})
}
