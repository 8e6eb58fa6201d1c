package doctor

import (
	"path/filepath"
	"slices"
	"testing"

	"pdfverdict/config"
)

func TestEximsSendmailIsSoundOnlyWithClamd(t *testing.T) {
	cfg := config.Default()
	cfg.Quarantine.SendmailCommand = []string{"false", "-C", filepath.Join(t.TempDir(), "sendmail.cf")}
	if _, problems := checkMTA(t.Context(), cfg); len(problems) != 1 || problems[0].IsNote {
		t.Errorf("without clamd.listen: %v", problems)
	}
	cfg.Clamd.Listen.Network, cfg.Clamd.Listen.Address = "tcp", "127.0.0.1:7374"
	if _, problems := checkMTA(t.Context(), cfg); !slices.Equal(problems, []Problem{servesClamd}) {
		t.Errorf("MTA: %v", problems)
	}
	if _, problems := checkHeldMail(t.Context(), cfg); problems != nil {
		t.Errorf("held mail: %v", problems)
	}
}
