package rig

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// Postfix is a private Postfix. As in Debian, smtpd and cleanup run chrooted
// in QueueDir.
type Postfix struct {
	MTA
	ConfigDir string
}

const mainCf = `compatibility_level = 3.6
myhostname = mx.example.test
queue_directory = %[1]s/queue
data_directory = %[1]s/data
maillog_file_prefixes = %[1]s
maillog_file = %[1]s/maillog
inet_protocols = ipv4
inet_interfaces = 127.0.0.1
mynetworks = 127.0.0.0/8
mydestination =
alias_maps =
alias_database =
local_header_rewrite_clients =
relayhost = [127.0.0.1]:%[2]s
smtp_dns_support_level = disabled
smtp_host_lookup = native
smtpd_peername_lookup = no
in_flow_delay = 0
message_size_limit = 0
mailbox_size_limit = 0
smtpd_milters = %[3]s
`

const masterCf = `%s inet n - y - - smtpd
cleanup unix n - y - 0 cleanup
pickup unix n - n 60 1 pickup
qmgr unix n - n 300 1 qmgr
flush unix n - n 1000? 0 flush
showq unix n - n - - showq
postlog unix-dgram n - n - 1 postlogd
rewrite unix - - n - - trivial-rewrite
smtp unix - - n - - smtp
relay unix - - n - - smtp
bounce unix - - n - 0 bounce
defer unix - - n - 0 bounce
trace unix - - n - 0 bounce
error unix - - n - - error
retry unix - - n - - error
discard unix - - n - - discard
proxymap unix - - n - - proxymap
anvil unix - - n - 1 anvil
scache unix - - n - 1 scache
`

// StartPostfix starts Postfix with a milter socket, which may be empty, set up
// as the README says. Each setting is a name=value for main.cf.
func StartPostfix(t testing.TB, milter string, settings ...string) *Postfix {
	t.Helper()
	p := NewPostfix(t, milter, settings...)
	p.Start()
	return p
}

// NewPostfix prepares what StartPostfix starts, so that master.cf can still be changed.
func NewPostfix(t testing.TB, milter string, settings ...string) *Postfix {
	t.Helper()
	dir := Dir(t)
	p := &Postfix{ConfigDir: filepath.Join(dir, "conf")}
	p.MTA = MTA{Addr: Address(t), Sink: StartSink(t), QueueDir: OwnedDir(t, dir, "queue", "root"), t: t, queue: p}
	showOnFailure(t, "Postfix", p.log)

	if milter != "" {
		milter = "{ " + milter + ", default_action=tempfail }"
	}
	WriteFile(t, p.ConfigDir, "main.cf", fmt.Sprintf(mainCf, dir, Port(p.Sink.Addr), milter))
	WriteFile(t, p.ConfigDir, "master.cf", fmt.Sprintf(masterCf, p.Addr))
	if len(settings) > 0 {
		p.Tool("postconf", append([]string{"-e"}, settings...)...)
	}
	OwnedDir(t, dir, "data", "postfix")
	return p
}

// Start starts the instance, and waits until it is ready.
func (p *Postfix) Start() {
	p.t.Helper()
	// Postfix would wait for files this fresh to settle.
	for _, file := range []string{"main.cf", "master.cf"} {
		Check(p.t, os.Chtimes(filepath.Join(p.ConfigDir, file), time.Time{}, time.Now().Add(-time.Minute)))
	}
	p.Tool("postfix", "check") // makes the queue's folders

	programs := strings.TrimSpace(p.Tool("postconf", "-h", "daemon_directory"))
	p.Process = Start(p.t, exec.Command(filepath.Join(programs, "master"), "-c", p.ConfigDir))
	p.AwaitLog("daemon started")
}

// Tool runs one of Postfix's commands on this instance.
func (p *Postfix) Tool(name string, args ...string) string {
	p.t.Helper()
	return Run(p.t, name, append([]string{"-c", p.ConfigDir}, args...)...)
}

// list follows the way of a message through the folders, so that it misses
// none that is moving on.
func (p *Postfix) list() (held, waiting []string) {
	for _, folder := range []string{"maildrop", "incoming", "active", "deferred"} {
		waiting = append(waiting, p.filesIn(folder)...)
	}
	return p.filesIn("hold"), waiting
}

func (p *Postfix) filesIn(folder string) (names []string) {
	_ = filepath.WalkDir(filepath.Join(p.QueueDir, folder), func(_ string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			names = append(names, entry.Name())
		}
		return nil
	})
	return names
}

func (p *Postfix) release(queueID string) {
	p.Tool("postsuper", "-H", queueID)
	p.Tool("postqueue", "-i", queueID)
}

func (p *Postfix) log() string {
	text, _ := os.ReadFile(filepath.Join(p.ConfigDir, "../maillog")) // absent until the first line
	return string(text)
}
