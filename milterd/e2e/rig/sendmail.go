package rig

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// Sendmail is a private Sendmail.
type Sendmail struct {
	MTA
	// Command is a script that runs sendmail on this instance.
	Command string

	syslog *Log
}

const sendmailMc = `OSTYPE(~linux')dnl
define(~confDOMAIN_NAME', ~mx.example.test')dnl
define(~QUEUE_DIR', ~%[1]s/queue')dnl
define(~STATUS_FILE', ~%[1]s/statistics')dnl
define(~confPID_FILE', ~%[1]s/pid')dnl
define(~confSERVICE_SWITCH_FILE', ~%[1]s/service.switch')dnl
undefine(~ALIAS_FILE')dnl
define(~confDEF_USER_ID', ~65534:65534')dnl
define(~confDONT_BLAME_SENDMAIL', ~GroupWritableDirPathSafe')dnl
define(~confDONT_PROBE_INTERFACES', ~True')dnl
define(~confTO_IDENT', ~0')dnl
define(~confQUEUE_LA', ~1000')dnl
define(~confREFUSE_LA', ~1000')dnl
define(~SMART_HOST', ~relay:[127.0.0.1]')dnl
define(~RELAY_MAILER_ARGS', ~TCP $h %[2]s')dnl
FEATURE(~no_default_msa')dnl
FEATURE(~nocanonify')dnl
FEATURE(~accept_unresolvable_domains')dnl
DAEMON_OPTIONS(~Name=MTA, Family=inet, Addr=127.0.0.1, Port=%[3]s')dnl
INPUT_MAIL_FILTER(~pdfverdict', ~S=%[4]s, F=T')dnl
%[5]s
MAILER(~smtp')dnl
`

// Sendmail insists on a dotted host name, asks DNS and logs only to /dev/log,
// so it runs in namespaces that show it our own name and files. It also refuses
// a socket below a folder that all may write, so the milter's moves to /dev.
const sendmailScript = `#!/bin/sh
set -e
[ "$1" = --inside ] || exec unshare --uts --mount "$0" --inside "$@"
shift
hostname mx.example.test
for file in hosts nsswitch.conf resolv.conf; do
	[ ! -e /etc/$file ] || mount --bind %[1]s/$file /etc/$file
done
for device in null zero random urandom; do
	mount --bind /dev/$device %[1]s/dev/$device
done
mount --bind %[2]s %[1]s/dev/milter
mount --rbind %[1]s/dev /dev
exec env %[3]s %[4]s -C %[1]s/sendmail.cf "$@"
`

// StartSendmail starts Sendmail, with its default timeouts, on a milter socket
// in Postfix's notation. Each line is added to sendmail.mc.
func StartSendmail(t testing.TB, milter string, lines ...string) *Sendmail {
	t.Helper()
	dir := Dir(t)
	s := &Sendmail{syslog: NewLog(t, "Sendmail")}
	s.MTA = MTA{Addr: Address(t), Sink: StartSink(t), QueueDir: filepath.Join(dir, "queue"), t: t, queue: s}
	Check(t, os.Mkdir(s.QueueDir, 0o700))
	writeSystemFiles(t, dir)
	s.listenForSyslog(filepath.Join(dir, "dev/log"))

	socket, socketDir := "inet:"+Port(strings.TrimPrefix(milter, "inet:"))+"@127.0.0.1", filepath.Join(dir, "dev/milter")
	if path, isUnix := strings.CutPrefix(milter, "unix:"); isUnix {
		socket, socketDir = "unix:/dev/milter/"+filepath.Base(path), filepath.Dir(path)
	}
	macros, _ := Unpacked(t, "usr/share/sendmail/cf")
	// m4 opens a quotation with a backquote, which a raw string cannot hold.
	mc := fmt.Sprintf(strings.ReplaceAll(sendmailMc, "~", "`"),
		dir, Port(s.Sink.Addr), Port(s.Addr), socket, strings.Join(lines, "\n"))
	cf, err := exec.Command("m4", "-D_CF_DIR_="+macros+"/", macros+"/m4/cf.m4", WriteFile(t, dir, "sendmail.mc", mc)).Output()
	Check(t, err)
	WriteFile(t, dir, "sendmail.cf", string(cf))

	program, libraries := Unpacked(t, "usr/libexec/sendmail/sendmail")
	s.Command = WriteFile(t, dir, "sendmail", fmt.Sprintf(sendmailScript, dir, socketDir, libraries, program))
	Check(t, os.Chmod(s.Command, 0o755))
	// Run through sh: a script that was just written may still be open in a forked child.
	s.Process = Start(t, exec.Command("sh", s.Command, "-bD"))
	s.AwaitSocket("tcp", s.Addr)
	return s
}

func writeSystemFiles(t testing.TB, dir string) {
	for name, text := range map[string]string{
		"hosts":          "127.0.0.1 mx.example.test mx localhost\n",
		"nsswitch.conf":  "hosts: files\npasswd: files\ngroup: files\n",
		"resolv.conf":    "nameserver 127.0.0.1\n",
		"service.switch": "hosts files\naliases files\n",
		"dev/null":       "", "dev/zero": "", "dev/random": "", "dev/urandom": "", "dev/milter/empty": "",
	} {
		WriteFile(t, dir, name, text)
	}
}

func (s *Sendmail) listenForSyslog(path string) {
	conn, err := net.ListenPacket("unixgram", path)
	Check(s.t, err)
	s.t.Cleanup(func() { conn.Close() })
	Check(s.t, os.Chmod(path, 0o666))
	go func() {
		line := make([]byte, 64<<10)
		for {
			n, _, err := conn.ReadFrom(line)
			if err != nil {
				return
			}
			fmt.Fprintf(s.syslog, "%s\n", line[:n])
		}
	}()
}

// list goes by the control files: hf for a held message, qf for another.
func (s *Sendmail) list() (held, waiting []string) {
	files, err := os.ReadDir(s.QueueDir)
	Check(s.t, err)
	for _, file := range files {
		if id, found := strings.CutPrefix(file.Name(), "hf"); found {
			held = append(held, id)
		} else if id, found := strings.CutPrefix(file.Name(), "qf"); found {
			waiting = append(waiting, id)
		}
	}
	return held, waiting
}

// release repeats each step, which does nothing while a process locks the message.
func (s *Sendmail) release(queueID string) {
	s.Await("the end of the hold", func() bool {
		Run(s.t, "sh", s.Command, "-qQ", "-qI"+queueID, "-Q")
		return !s.IsHeld(queueID)
	})
	Run(s.t, "sh", s.Command, "-qI"+queueID)
}

func (s *Sendmail) log() string { return s.syslog.String() }
