//go:build e2e

package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"pdfverdict/milterd/e2e/rig"
	"pdfverdict/mime/mimetest"
)

func TestQuarantineTellsOnlySendersWhoLoggedIn(t *testing.T) {
	t.Parallel()
	o, _ := onPostfix(t, "", "smtpd_authorized_xclient_hosts=127.0.0.1")
	o.Hold(mailToHold("forged"))
	client := rig.Dial(o.Addr)
	defer client.Quit()
	client.Command(220, "XCLIENT LOGIN=sender")
	client.Command(250, "EHLO client.example.org")
	id := client.Send(mailToHold("mine")).QueueID
	o.run(0, "apply")
	o.run(0, "apply")
	o.expectNotices(id, rig.DefaultSender)
}

func TestQuarantineUnjudgedMailNeedsAFlag(t *testing.T) {
	t.Parallel()
	o, _ := onPostfix(t, "", "smtpd_sender_restrictions=check_sender_access inline:{suspect@example.org=HOLD}")
	o.Hold(mailToHold("makes the store"))
	mail := rig.NewMail(mimetest.Message("other rule", "text"), "X-PDF-Verdict: uncertain; pdfs=1")
	mail.Sender = "suspect@example.org"
	id := o.Hold(mail)
	if got := o.list()[id]; got.HasCase || got.Verdict != "unknown" {
		t.Errorf("listed as %+v", got)
	}
	o.expect(o.run(2, "release", id), "--unjudged")
	o.run(0, "release", "--unjudged", id)
	o.expectDeliveries(mail, 1)
}

func TestQuarantineFollowsRewriting(t *testing.T) {
	t.Parallel()
	o, postfix := onPostfix(t, "", "sender_canonical_maps=inline:{"+rig.DefaultSender+"=SRS0+abc@forwarder.example}")
	id := o.Hold(mailToHold("rewritten"))
	postfix.Tool("postconf", "-e", "myhostname=renamed.example.test")
	o.expect(o.run(0, "show", id), "invoice.pdf", "renamed.example.test", rig.DefaultSender)
}

// backdate moves the two times at the start of a held message's queue file.
func backdate(t *testing.T, postfix *rig.Postfix, queueID string, age time.Duration) {
	path := filepath.Join(postfix.QueueDir, "hold", queueID)
	file, err := os.ReadFile(path)
	rig.Check(t, err)
	times := regexp.MustCompile(`(?s)T.(\d{10}) \d+A.create_time=(\d{10})`).FindSubmatch(file)
	if times == nil {
		t.Fatalf("the queue file starts with %.200q", file)
	}
	for _, digits := range times[1:] {
		copy(digits, fmt.Sprint(time.Now().Add(-age).Unix()))
	}
	rig.Check(t, os.WriteFile(path, file, 0o700))
}

func TestQuarantineDeliversOldMailOnce(t *testing.T) {
	t.Parallel()
	o, postfix := onPostfix(t, "", "maximal_queue_lifetime=1h", "bounce_queue_lifetime=1h",
		"non_smtpd_milters=$smtpd_milters", "always_bcc=archive@example.com",
		"virtual_alias_maps=inline:{{"+rig.DefaultRecipient+"="+rig.DefaultRecipient+",deputy@example.com}}")
	mail := mailToHold("old")
	id := o.Hold(mail)
	backdate(t, postfix, id, 2*time.Hour)
	o.Sink.Defer.Store(true)
	o.run(0, "release", id)
	o.AwaitLog("status=deferred")
	o.Await("the first attempt to end", func() bool {
		active, _ := filepath.Glob(filepath.Join(o.QueueDir, "active/*"))
		return len(active) == 0
	})
	if deferred, _ := filepath.Glob(filepath.Join(o.QueueDir, "deferred/*", id)); len(deferred) == 0 {
		t.Fatal("the message bounced")
	}
	o.Sink.Defer.Store(false)
	postfix.Tool("postqueue", "-f")
	o.Sink.Await(mail.ID)
	o.AwaitEmpty()
	var got []string
	for _, delivery := range o.Sink.All() {
		got = append(got, delivery.Recipients...)
	}
	if slices.Sort(got); !slices.Equal(got, []string{"archive@example.com", "deputy@example.com", rig.DefaultRecipient}) {
		t.Errorf("delivered to %q", got)
	}
	o.expectHeld()
}

// This is a package's set-up: no settings for the store, a daemon without
// privileges, and root for the commands.
func TestQuarantineSharesTheDaemonsFolder(t *testing.T) {
	t.Parallel()
	dir, socket := rig.Dir(t), "inet:"+rig.Address(t)
	state := rig.OwnedDir(t, dir, "state", "nobody")
	postfix := rig.StartPostfix(t, socket)
	root := operator{MTA: &postfix.MTA, t: t, env: []string{"STATE_DIRECTORY=" + state, "MAIL_CONFIG=" + postfix.ConfigDir}}
	rig.Check(t, root.command("review", "passwd", "ann").Run())

	user := root
	user.user, user.config = rig.Credential(t, "nobody"), rig.WriteFile(t, dir, "milterd.toml", "milter.listen = '"+socket+"'")
	daemon := rig.Start(t, user.command("serve"))
	daemon.AwaitSocket("tcp", strings.TrimPrefix(socket, "inet:"))
	mail := mailToHold("recorded")
	id := root.Hold(mail)
	user.expect(user.run(0, "release", id), "recorded")
	user.run(2, "apply")
	root.expectHeld(id)
	daemon.Stop()
	root.expect(root.run(0, "apply"), id+": released for ")
	root.expectDeliveries(mail, 1)

	files, err := os.ReadDir(state)
	rig.Check(t, err)
	for _, file := range files {
		root.expect(rig.Run(t, "stat", "-c", "%U", filepath.Join(state, file.Name())), "nobody")
	}
}

// A hashed hold queue hides the file whose lifetime we would restart.
func TestQuarantineRequeuesAsALastResort(t *testing.T) {
	t.Parallel()
	o, _ := onPostfix(t, "", "maximal_queue_lifetime=0", "bounce_queue_lifetime=0",
		"hash_queue_names=deferred,defer,hold", "non_smtpd_milters=$smtpd_milters")
	mail := mailToHold("old")
	id := o.Hold(mail)
	o.run(0, "release", id)
	o.expectDeliveries(mail, 1)
	o.AwaitLog("orig_id=" + id)
	o.expectHeld()
}

func TestQuarantineWithTwoInstancesOfOneName(t *testing.T) {
	t.Parallel()
	first, _ := onPostfix(t, "")
	second, postfix := first, rig.StartPostfix(t, first.daemon.Socket)
	second.MTA, second.env = &postfix.MTA, []string{"MAIL_CONFIG=" + postfix.ConfigDir}
	theirs, lost := second.Hold(mailToHold("theirs")), first.Hold(mailToHold("by hand"))
	first.Release(lost)
	rig.Eventually(t, "the younger case to close", func() bool {
		time.Sleep(time.Second)
		first.run(0, "apply")
		history, _ := first.command("quarantine", "show", lost).Output()
		return strings.Contains(string(history), "no longer in the hold queue")
	})
	if got := second.run(0, "show", theirs); strings.Contains(got, "hold queue") {
		t.Errorf("the other instance's case was closed:\n%s", got)
	}
}
