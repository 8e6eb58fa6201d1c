//go:build bench

package bench

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"pdfverdict/milterd/e2e/rig"
)

// milterd has its default settings and serves metrics. It logs to a file as the others do.
func milterd(t *testing.T, f *filter) func() []*rig.Process {
	if *useOCR {
		_, err := exec.LookPath("tesseract") // the daemon would only warn
		rig.Check(t, err)
	}
	metrics := rig.Address(t)
	daemon := rig.NewDaemon(t, fmt.Sprintf("milter.listen = 'inet:%s'\nmetrics.listen = '%s'\nocr.enabled = %t", f.address, metrics, *useOCR))
	f.toolRuns = func() int { return int(rig.Metric(t, metrics, `pdfverdict_ocr_runs_total{outcome="read"}`)) }
	log, err := os.Create(filepath.Join(rig.Dir(t), "log"))
	rig.Check(t, err)
	t.Cleanup(func() { log.Close() })
	return func() []*rig.Process {
		serve := daemon.Command("serve")
		serve.Stderr = log
		return []*rig.Process{rig.Start(t, serve)}
	}
}

func bare(t *testing.T, f *filter) func() []*rig.Process {
	path := filepath.Join(rig.Dir(t), "bare")
	rig.Check(t, rig.Build("pdfverdict/milterd/e2e/bench/bare", path))
	return func() []*rig.Process { return []*rig.Process{rig.Start(t, exec.Command(path, f.address))} }
}

// Only the PDF rules and mime_types are loaded, and nothing asks the network.
const rspamdConf = `lua = "%[1]s/rules.lua";
.include "/etc/rspamd/groups.conf"
modules { path = "%[1]s/plugins"; }
mime_types { file = ["/etc/rspamd/maps.d/mime_types.inc"]; }
actions { add_header = 6; reject = 15; }
logging { type = "file"; filename = "%[2]s/log"; level = "info"; }
options {
  filters = "";
  pidfile = "%[2]s/pid";
  tempdir = "%[2]s";
  hs_cache_dir = "%[2]s/";
  cache_file = "%[2]s/symbols";
  control_socket = "%[2]s/control mode=0600";
  url_tld = "/usr/share/rspamd/effective_tld_names.dat";
  disable_monitoring = true;
  dns_max_requests = 0;
  dns { nameserver = ["%[4]s"]; timeout = 0.01s; retransmits = 1; sockets = 1; }
  max_urls = 10240;
  max_lua_urls = 1024;
  words_decay = 600;
  task_timeout = 8s;
}
worker "rspamd_proxy" {
  bind_socket = "%[3]s";
  count = %[5]d;
  milter = yes;
  timeout = 120s;
  upstream "local" { default = yes; self_scan = yes; }
}
`

func rspamd(t *testing.T, f *filter) func() []*rig.Process {
	dir := rig.Dir(t)
	state := rig.OwnedDir(t, dir, "state", "_rspamd")
	plugin, err := os.ReadFile("/usr/share/rspamd/plugins/mime_types.lua")
	rig.Check(t, err)
	rig.WriteFile(t, dir, "plugins/mime_types.lua", string(plugin))
	rig.WriteFile(t, dir, "rules.lua", "require 'global_functions' ()\ndofile '/usr/share/rspamd/rules/content.lua'\n")
	conf := rig.WriteFile(t, dir, "rspamd.conf", fmt.Sprintf(rspamdConf, dir, state, f.address, rig.Address(t), runtime.NumCPU()))
	args := []string{"--no-fork", "-u", "_rspamd", "-g", "_rspamd", "-c", conf}
	for _, folder := range []string{"DBDIR", "RUNDIR", "LOGDIR", "LOCAL_CONFDIR"} {
		args = append(args, "--var="+folder+"="+state)
	}
	return func() []*rig.Process { return []*rig.Process{rig.Start(t, exec.Command("rspamd", args...))} }
}

const (
	clamCommonConf = "Foreground yes\nUser nobody\nTemporaryDirectory %[1]s\n"
	clamdConf      = clamCommonConf + `LogFile %[1]s/clamd.log
LocalSocket %[1]s/clamd.sock
DatabaseDirectory %[1]s/signatures
DisableCache yes
SelfCheck 0
MaxThreads 12
`
	clamMilterConf = clamCommonConf + `LogFile %[1]s/milter.log
MilterSocket inet:%[2]s@127.0.0.1
ClamdSocket unix:%[1]s/clamd.sock
OnInfected Quarantine
AddHeader Replace
MaxFileSize 25M
`
)

// clamAV has one signature in place of the usual millions, which flatters it.
func clamAV(t *testing.T, f *filter) func() []*rig.Process {
	dir := rig.OwnedDir(t, rig.Dir(t), "clamav", "nobody")
	rig.WriteFile(t, dir, "signatures/one.ndb", fmt.Sprintf("Bench.Alert:0:*:%x\n", "app.alert"))
	run := func(program, settings string) *rig.Process {
		path, libraries := rig.Unpacked(t, "usr/sbin/"+program)
		cmd := exec.Command(path, "-c", rig.WriteFile(t, dir, program+".conf", settings))
		cmd.Env = append(os.Environ(), libraries)
		return rig.Start(t, cmd)
	}
	return func() []*rig.Process {
		clamd := run("clamd", fmt.Sprintf(clamdConf, dir))
		clamd.AwaitSocket("unix", filepath.Join(dir, "clamd.sock"))
		return []*rig.Process{clamd, run("clamav-milter", fmt.Sprintf(clamMilterConf, dir, rig.Port(f.address)))}
	}
}

const spamAssassinConf = `loadplugin Mail::SpamAssassin::Plugin::ExtractText
extracttext_external pdftotext /usr/bin/pdftotext -nopgbrk -layout -enc UTF-8 {} -
extracttext_use pdftotext .pdf application/pdf
extracttext_timeout 60 60
header TEXT_EXTRACTED X-ExtractText-Words =~ /[1-9]/
score TEXT_EXTRACTED 0.001
dns_available no
use_bayes 0
`

// spamAssassin has Debian's rules and plugins, without the network tests and Bayes.
// The default of 5 s for pdftotext would leave a manual unread.
func spamAssassin(t *testing.T, f *filter) func() []*rig.Process {
	dir := rig.OwnedDir(t, rig.Dir(t), "spamassassin", "nobody")
	site, socket, log := filepath.Join(dir, "site"), filepath.Join(dir, "spamd.sock"), filepath.Join(dir, "log")
	rig.Check(t, os.CopyFS(site, os.DirFS("/etc/spamassassin")))
	rig.WriteFile(t, site, "local.cf", spamAssassinConf)
	f.toolRuns = func() int {
		text, err := os.ReadFile(log)
		rig.Check(t, err)
		return strings.Count(string(text), "TEXT_EXTRACTED")
	}
	t.Cleanup(func() { // spamass-milter accepts mail in silence when spamd fails
		if f.toolRuns() == 0 {
			t.Error("SpamAssassin got the text of no PDF")
		}
	})
	return func() []*rig.Process {
		spamd := rig.Start(t, exec.Command("spamd", "--local", "--nouser-config", "--username=nobody",
			"--siteconfigpath="+site, "--socketpath="+socket, "--socketmode=0666", "--syslog="+log))
		spamd.AwaitSocket("unix", socket)
		return []*rig.Process{spamd, rig.Start(t, exec.Command("spamass-milter", "-m", "-p", "inet:"+rig.Port(f.address)+"@127.0.0.1",
			"--", "--socket", socket, "--max-size", "25000000"))}
	}
}
