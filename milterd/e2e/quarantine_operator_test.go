//go:build e2e

package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"testing"

	"pdfverdict/features/pdftest"
	"pdfverdict/milterd/e2e/rig"
	"pdfverdict/mime/mimetest"
)

// operator runs milterd's commands on one mail host.
type operator struct {
	*rig.MTA
	t      *testing.T
	daemon *rig.Daemon
	config string // the file, if there is one
	env    []string
	user   *syscall.Credential // nil is root
}

func onPostfix(t *testing.T, settings string, mainCf ...string) (operator, *rig.Postfix) {
	daemon := rig.StartDaemon(t, settings)
	postfix := rig.StartPostfix(t, daemon.Socket, mainCf...)
	return operator{MTA: &postfix.MTA, t: t, daemon: daemon, config: daemon.ConfigPath, env: []string{"MAIL_CONFIG=" + postfix.ConfigDir}}, postfix
}

func onSendmail(t *testing.T, settings string) operator {
	daemon := rig.StartDaemon(t, settings)
	sendmail := rig.StartSendmail(t, daemon.Socket)
	daemon.Configure(fmt.Sprintf("quarantine.sendmail_command = ['sh', %q]\n%s", sendmail.Command, settings))
	return operator{MTA: &sendmail.MTA, t: t, daemon: daemon, config: daemon.ConfigPath}
}

// onEachMTA takes settings as dotted keys.
func onEachMTA(t *testing.T, settings string, scenario func(*testing.T, operator)) {
	t.Parallel()
	t.Run("postfix", func(t *testing.T) {
		t.Parallel()
		o, _ := onPostfix(t, settings)
		scenario(t, o)
	})
	t.Run("sendmail", func(t *testing.T) {
		t.Parallel()
		scenario(t, onSendmail(t, settings))
	})
}

func mailToHold(subject string) rig.Mail {
	return rig.NewMail(mimetest.Message(subject, "See the attachment.", mimetest.PDF("invoice.pdf", pdftest.PackedScript())))
}

func (o operator) command(args ...string) *exec.Cmd {
	if o.config != "" {
		args = append(args, "--config", o.config)
	}
	cmd := exec.Command(rig.Binary(), args...)
	cmd.Env, cmd.SysProcAttr = slices.Concat(os.Environ(), o.env), &syscall.SysProcAttr{Credential: o.user}
	return cmd
}

// run returns the standard output of a quarantine subcommand that must end with the status.
func (o operator) run(status int, args ...string) string {
	o.t.Helper()
	cmd := o.command(append([]string{"quarantine"}, args...)...)
	var stderr strings.Builder
	cmd.Stderr = &stderr
	stdout, err := cmd.Output()
	if cmd.ProcessState.ExitCode() != status {
		o.t.Fatalf("quarantine %q: %v, want status %d\n%s%s", args, err, status, stdout, &stderr)
	}
	return string(stdout)
}

func (o operator) expect(text string, parts ...string) {
	o.t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			o.t.Errorf("no %q in:\n%s", part, text)
		}
	}
}

type listedMail struct {
	QueueID string `json:"queue_id"`
	HasCase bool   `json:"has_case"`

	Host, Verdict, Subject string
}

func (o operator) list() map[string]listedMail {
	o.t.Helper()
	all := map[string]listedMail{}
	for line := range strings.Lines(o.run(0, "list", "--json")) {
		var m listedMail
		rig.Check(o.t, json.Unmarshal([]byte(line), &m))
		all[m.QueueID] = m
	}
	return all
}

// expectDeliveries waits for the queue to empty, and counts a message's copies.
func (o operator) expectDeliveries(mail rig.Mail, want int) {
	o.t.Helper()
	if want > 0 {
		o.Sink.Await(mail.ID)
	}
	o.AwaitEmpty()
	if got := len(o.Sink.Of(mail.ID)); got != want {
		o.t.Errorf("%s was delivered %d times, want %d", mail.ID, got, want)
	}
}

func (o operator) expectHeld(ids ...string) {
	o.t.Helper()
	if got := o.Held(); !slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(ids))) {
		o.t.Errorf("the hold queue has %q, want %q", got, ids)
	}
}

// expectNotices checks that all mail so far is one notice about the id to each recipient.
func (o operator) expectNotices(id string, recipients ...string) {
	o.t.Helper()
	o.Await("the notices", func() bool { return o.Sink.Count() >= len(recipients) })
	o.AwaitEmpty()
	var told []string
	for _, notice := range o.Sink.All() {
		told = append(told, notice.Recipients...)
		o.expect(string(notice.Data), id, "Auto-Submitted")
		if notice.Sender != "" {
			o.t.Errorf("a notice could bounce to %s", notice.Sender)
		}
	}
	if slices.Sort(told); !slices.Equal(told, recipients) {
		o.t.Errorf("told %q, want %q", told, recipients)
	}
}
