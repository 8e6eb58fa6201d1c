package rig

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// Rspamd is a private rspamd with Debian's configuration. It loads only the
// modules antivirus and force_actions, so nothing asks the network.
type Rspamd struct {
	*Process
	// Socket is its milter, in Postfix's notation.
	Socket  string
	address string
	t       testing.TB
}

// Compiling the full list of top-level domains would take seconds at each start.
const rspamdOptions = `filters = "";
url_tld = "$LOCAL_CONFDIR/tlds";
disable_monitoring = true;
disable_hyperscan = true;
dns { nameserver = ["%s"]; }
`

// StartRspamd runs rspamd with these files in its folder of local settings.
func StartRspamd(t testing.TB, files map[string]string) *Rspamd {
	t.Helper()
	milter, dir := Address(t), Dir(t)
	r := &Rspamd{Socket: "inet:" + milter, address: Address(t), t: t}
	for name, text := range files {
		WriteFile(t, dir, name, text)
	}
	for name, text := range map[string]string{
		"rspamd.lua":                       "require 'global_functions' ()\n",
		"tlds":                             "com\norg\n",
		"override.d/options.inc":           fmt.Sprintf(rspamdOptions, Address(t)),
		"override.d/logging.inc":           "type = console;\n",
		"override.d/worker-controller.inc": "enabled = false;\n",
		"override.d/worker-fuzzy.inc":      "enabled = false;\n",
		"override.d/worker-normal.inc":     fmt.Sprintf("bind_socket = %q;\ncount = 1;\n", r.address),
		"override.d/worker-proxy.inc":      fmt.Sprintf("bind_socket = %q;\nupstream local { default = yes; self_scan = yes; }\n", milter),
	} {
		WriteFile(t, dir, name, text)
	}
	for _, name := range []string{"plugins/antivirus.lua", "plugins/force_actions.lua"} {
		plugin, err := os.ReadFile(filepath.Join("/usr/share/rspamd", name))
		Check(t, err)
		WriteFile(t, dir, name, string(plugin))
	}
	state := OwnedDir(t, dir, "state", "_rspamd")
	r.Process = Start(t, exec.Command("rspamd", "--no-fork", "-u", "_rspamd", "-g", "_rspamd",
		"--var=LOCAL_CONFDIR="+dir, "--var=RULESDIR="+dir, "--var=PLUGINSDIR="+dir+"/plugins",
		"--var=DBDIR="+state, "--var=RUNDIR="+state, "--var=LOGDIR="+state))
	r.AwaitSocket("tcp", r.address)
	r.AwaitSocket("tcp", milter)
	return r
}

// RspamdResult is what rspamd makes of a message.
type RspamdResult struct {
	Action  string
	Score   float64
	Symbols map[string]struct{ Options []string }
}

// Scan has rspamd check a message.
func (r *Rspamd) Scan(message []byte) (result RspamdResult) {
	r.t.Helper()
	client := http.Client{Timeout: patience}
	response, err := client.Post("http://"+r.address+"/checkv2", "message/rfc822", bytes.NewReader(message))
	Check(r.t, err)
	defer response.Body.Close()
	Check(r.t, json.NewDecoder(response.Body).Decode(&result))
	return result
}
