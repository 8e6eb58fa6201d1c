//go:build e2e

package e2e

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"syscall"
	"testing"

	"pdfverdict/milterd/e2e/rig"
)

func TestChrootedPostfixReachesAUnixSocketByItsGroup(t *testing.T) {
	t.Parallel()
	postfix := rig.StartPostfix(t, "unix:pdfverdict/milter.sock")
	path := filepath.Join(rig.OwnedDir(t, postfix.QueueDir, "pdfverdict", "root"), "milter.sock")
	listen := fmt.Sprintf("milter.listen = 'unix:%s'\n", path)

	daemon := rig.StartDaemon(t, listen)
	wantRefused(t, postfix.Send(cleanMail()), 451, "")
	daemon.Kill() // leaves the socket behind

	rig.StartDaemon(t, listen+"milter.socket_group = 'postfix'")
	info, err := os.Stat(path)
	rig.Check(t, err)
	if group := info.Sys().(*syscall.Stat_t).Gid; info.Mode().Perm() != 0o660 || group != rig.Credential(t, "postfix").Gid {
		t.Errorf("the socket has the mode %v and the group %d", info.Mode(), group)
	}
	wantVerdict(t, postfix.Deliver(cleanMail()), "clean")
	postfix.Hold(maliciousMail())
}

func TestLocalMailIsJudgedWithNonSMTPDMilters(t *testing.T) {
	t.Parallel()
	postfix := rig.StartPostfix(t, rig.StartDaemon(t, "").Socket, "non_smtpd_milters=$smtpd_milters")
	clean := cleanMail(forgeries...)
	for _, mail := range []rig.Mail{clean, maliciousMail()} {
		submit := exec.Command("sendmail", "-C", postfix.ConfigDir, "-i", "-f", rig.DefaultSender, rig.DefaultRecipient)
		submit.Stdin = bytes.NewReader(mail.Data)
		rig.Check(t, submit.Run())
	}
	wantVerdict(t, postfix.Sink.Await(clean.ID), "clean")
	rig.Eventually(t, "a held message", func() bool { return len(postfix.Held()) == 1 })
}

// Many guides to other milters set this, and it holds for all of them.
func TestPostfixWithMilterProtocol2(t *testing.T) {
	t.Parallel()
	daemon := rig.StartDaemon(t, "")
	postfix := rig.StartPostfix(t, daemon.Socket, "milter_protocol=2")
	wantVerdict(t, postfix.Deliver(cleanMail(forgeries...)), "clean")
	wantLogged(t, daemon, postfix.Hold(maliciousMail()), "verdict=malicious")
}

func TestFloodOfForgedHeaders(t *testing.T) {
	t.Parallel()
	postfix := rig.StartPostfix(t, rig.StartDaemon(t, "").Socket)
	flood := slices.Repeat(forgeries[:1], 1001)
	wantRefused(t, postfix.Send(cleanMail(flood...)), 550, "5.7.1")
	wantVerdict(t, postfix.Deliver(cleanMail(flood[1:]...)), "clean")
}
