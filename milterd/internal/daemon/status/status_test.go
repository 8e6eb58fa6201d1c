package status

import (
	"context"
	"encoding/json"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"pdfverdict/config"
)

func settingsIn(t *testing.T, text string) Settings {
	t.Helper()
	cfg, err := config.Parse("test.toml", []byte(text), []string{"script-on-open"})
	if err != nil {
		t.Fatal(err)
	}
	return SettingsOf(cfg)
}

func TestDifferencesNameTheKeys(t *testing.T) {
	long := `links.blocked = ["` + strings.Repeat("a", 60) + `.example.com", "b.example.com", `
	for _, c := range []struct{ old, changed, want string }{
		{"", "# a comment\nlimits.message_size = '204800 KiB'\nlinks.blocked = []", ""},
		{"", "milter.monitor_only = true", "milter.monitor_only"},
		{"", "milter.listen = 'inet:127.0.0.1:9'", "milter.listen"},
		{"findings.script-on-open = 'note'", "", "findings.script-on-open"},
		{"[[domains]]\nname = 'example.com'", "[[domains]]\nname = 'example.com'\nthresholds.second_opinion = false", "domains[1].thresholds.second_opinion"},
		{"[[exceptions]]\nnetworks = ['192.0.2.1']", "[[exceptions]]\nnetworks = ['192.0.2.2']", "exceptions[1].networks"},
		{long + `"c.example.com"]`, long + `"d.example.com"]`, "links.blocked"},
		{"store.postgres = 'postgres://u:one@db/x'", "store.postgres = 'postgres://u:two@db/x'", "store.postgres"},
	} {
		if got := settingsIn(t, c.old).Differences(settingsIn(t, c.changed)); !slices.Equal(got, strings.Fields(c.want)) {
			t.Errorf("%s: got %q, want %q", c.changed, got, c.want)
		}
	}
}

func TestSettingsHoldNoSecret(t *testing.T) {
	text, err := json.Marshal(settingsIn(t, "store.postgres = 'postgres://u:swordfish@db/x'"))
	if err != nil || strings.Contains(string(text), "swordfish") {
		t.Errorf("got %s, %v", text, err)
	}
}

func TestNeedRestartNamesRealSettings(t *testing.T) {
	all := SettingsOf(config.Default())
	for _, key := range NeedRestart {
		if _, found := all[key]; !found {
			t.Errorf("there is no setting %s", key)
		}
	}
}

func TestEachDaemonAnswersUnderItsOwnKey(t *testing.T) {
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	dir := t.TempDir()
	for _, name := range []string{"one", "two"} {
		if err := Serve(ctx, FileKey(filepath.Join(dir, name)), func() Status { return Status{Model: name} }); err != nil {
			t.Fatal(err)
		}
	}
	t.Chdir(dir)
	answers, err := Ask(ctx, FileKey("two"))
	if err != nil || len(answers) != 1 || answers[0].Model != "two" || answers[0].PID != os.Getpid() || answers[0].UID != os.Geteuid() {
		t.Errorf("got %+v, %v", answers, err)
	}
	if answers, err := Ask(ctx, FileKey("three")); answers != nil || err != nil {
		t.Errorf("without a daemon: %+v, %v", answers, err)
	}
}

func TestASilentProcessDoesNotHideTheDaemon(t *testing.T) {
	key := FileKey(t.TempDir())
	silent, err := net.Listen("unix", key.prefix()+"0") // sorts before any daemon's name
	if err != nil {
		t.Fatal(err)
	}
	defer silent.Close()
	ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
	defer cancel()
	if answers, err := Ask(ctx, key); answers != nil || err == nil {
		t.Errorf("alone, it gave %+v, %v", answers, err)
	}

	if err := Serve(t.Context(), key, func() Status {
		silent.Close() // it is silent until the daemon has been asked
		return Status{Model: "real"}
	}); err != nil {
		t.Fatal(err)
	}
	if answers, err := Ask(t.Context(), key); len(answers) != 1 || answers[0].Model != "real" || err == nil {
		t.Errorf("got %+v, %v", answers, err)
	}
}
