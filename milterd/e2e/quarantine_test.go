//go:build e2e

package e2e

import (
	"encoding/base64"
	"html"
	"image/png"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"pdfverdict/milterd/e2e/rig"
)

func TestQuarantineCommands(t *testing.T) {
	onEachMTA(t, "", func(t *testing.T, o operator) {
		o.run(0, "digest")
		wanted, unwanted := mailToHold("Grüße \x1b[2J"), mailToHold("spam")
		first, second, third := o.Hold(wanted), o.Hold(unwanted), o.Hold(mailToHold("undecided"))
		if got := o.list()[first]; got != (listedMail{first, true, "mx.example.test", "malicious", "Grüße \uFFFD[2J"}) {
			t.Errorf("listed as %+v", got)
		}
		o.expect(o.run(0, "list"), first, second, rig.DefaultSender)
		o.expect(o.run(0, "show", first), "invoice.pdf", "of the trees", "dangerous")
		scan := o.command("scan", "-")
		scan.Stdin = strings.NewReader(o.run(0, "export", first))
		verdict, _ := scan.Output()
		o.expect(string(verdict), "malicious")

		o.run(2, "delete", "--", "ALL", "-", "", first[:len(first)-1], first[1:])
		o.expect(o.run(0, "release", first), first+": released")
		o.expect(o.run(2, "delete", "--malicious", first, second), first+": not held", second+": deleted")
		o.run(0, "apply")
		o.expectHeld(third)
		o.expectDeliveries(wanted, 1)
		o.expect(o.run(0, "show", second), "deleted", "marked as malicious")
		o.expect(o.run(0, "export"), ",malicious\n")
		if leftovers, _ := filepath.Glob(filepath.Join(o.QueueDir, "*"+second)); leftovers != nil || o.Sink.Count() != 1 {
			t.Errorf("%d deliveries, and the files %q", o.Sink.Count(), leftovers)
		}
	})
}

func TestQuarantineReleasesOnceInARace(t *testing.T) {
	onEachMTA(t, "", func(t *testing.T, o operator) {
		mail := mailToHold("race")
		id := o.Hold(mail)
		var racers []*exec.Cmd
		for range 4 {
			racers = append(racers, o.command("quarantine", "release", id))
			rig.Check(t, racers[len(racers)-1].Start())
		}
		winners := 0
		for _, racer := range racers {
			if racer.Wait() == nil {
				winners++
			}
		}
		if o.expectDeliveries(mail, 1); winners != 1 {
			t.Errorf("%d commands say that they released it", winners)
		}
	})
}

func TestQuarantineWhileTheStoreIsDown(t *testing.T) {
	onEachMTA(t, "", func(t *testing.T, o operator) {
		file := filepath.Join(o.daemon.StateDir, "cases.db")
		rig.Check(t, os.Mkdir(file, 0o700))
		urgent := mailToHold("urgent")
		first, second := o.Hold(urgent), o.Hold(mailToHold("patient"))
		o.daemon.AwaitLog("case store")
		if got := o.list()[first]; got.HasCase || got.Verdict != "malicious" || got.Subject != "urgent" {
			t.Errorf("listed as %+v", got)
		}
		o.run(0, "release", first)
		o.expectDeliveries(urgent, 1)

		rig.Check(t, os.Remove(file))
		third := o.Hold(mailToHold("later"))
		if got := o.list(); !got[second].HasCase || !got[third].HasCase {
			t.Errorf("cases are missing once the store is back: %+v", got)
		}
	})
}

func TestQuarantineClosesCasesOfMailThatLeft(t *testing.T) {
	onEachMTA(t, "", func(t *testing.T, o operator) {
		id := o.Hold(mailToHold("by hand"))
		o.Release(id)
		if got := o.list(); len(got) != 0 {
			t.Errorf("still listed: %+v", got)
		}
		rig.Eventually(t, "the case to close", func() bool {
			time.Sleep(time.Second)
			o.run(0, "apply")
			history, _ := o.command("quarantine", "show", id).Output()
			return strings.Contains(string(history), "no longer in the hold queue")
		})
	})
}

func TestQuarantineDigestAndRecipientNotice(t *testing.T) {
	// The size limit makes the message unscanned, since nobody is told of malicious mail.
	const settings = "quarantine.digest_to = 'admin@example.com'\nquarantine.notify_recipients = ['example.com']\nlimits.message_size = '2 KiB'"
	onEachMTA(t, settings, func(_ *testing.T, o operator) {
		mail := mailToHold("Too large")
		mail.Data = append(mail.Data, strings.Repeat("epilogue\r\n", 200)...)
		mail.Recipients = []string{"bob@example.com", "outsider@example.net"}
		id := o.Hold(mail)
		for _, command := range []string{"apply", "apply", "digest"} {
			o.run(0, command)
		}
		o.expectNotices(id, "admin@example.com", "bob@example.com")
	})
}

func TestQuarantineExpiry(t *testing.T) {
	onEachMTA(t, "quarantine.delete_after = '1ms'", func(_ *testing.T, o operator) {
		id := o.Hold(mailToHold("old"))
		o.expect(o.run(0, "apply"), id+": deleted")
		o.expectHeld()
	})
}

func TestQuarantineSendmailKeepsTryingOldMail(t *testing.T) {
	t.Parallel()
	o := onSendmail(t, "")
	o.Sink.Defer.Store(true)
	id := o.Hold(mailToHold("old"))
	path := filepath.Join(o.QueueDir, "hf"+id)
	control, err := os.ReadFile(path)
	rig.Check(t, err)
	rig.Check(t, os.WriteFile(path, regexp.MustCompile(`(?m)^T\d+$`).ReplaceAll(control, []byte("T1600000000")), 0o600))

	o.run(0, "release", id)
	o.AwaitLog("stat=Deferred")
	queued, _ := filepath.Glob(filepath.Join(o.QueueDir, "[qhQ]f*"))
	if len(queued) != 1 || filepath.Base(queued[0]) != "qf"+id {
		t.Errorf("the queue has %q, want the message and no bounce", queued)
	}
}

func TestQuarantineExportKeepsEveryByte(t *testing.T) {
	onEachMTA(t, "", func(t *testing.T, o operator) {
		const subject = "Größe – 5 € für Łódź"
		field := "X-Bytes: \x80\x81\x9f\xa0\xff\x85\xff\xff $j end"
		id := o.Hold(rig.NewMail(mailToHold("bytes").Data, field, "X-Note: "+subject))
		o.expect(o.run(0, "export", id), field+"\n", "X-Note: "+subject+"\n")
		o.run(0, "release", id)
		if labelled := strings.Count(o.run(0, "export"), "\n") - 1; labelled != 0 {
			t.Errorf("a plain release labelled %d PDFs", labelled)
		}
	})
}

func TestQuarantinePreview(t *testing.T) {
	onEachMTA(t, "review.listen = '127.0.0.1:0'", func(t *testing.T, o operator) {
		page := openReview(t, o)
		rig.Check(t, o.command("review", "grant", "ann", "--view").Run())
		id := o.Hold(rig.NewMail(mailToHold("to be seen").Data, "Authentication-Results: forger.example; dkim=pass"))
		o.run(0, "apply")
		picture := o.run(0, "preview", id)
		if _, err := png.Decode(strings.NewReader(picture)); err != nil {
			t.Error(err)
		}
		link := "case?id=" + regexp.MustCompile(`case-(\d+)`).FindStringSubmatch(page.fetch("", nil))[1]
		o.expect(html.UnescapeString(page.fetch(link, nil)), base64.StdEncoding.EncodeToString([]byte(picture)),
			"See the attachment.", "unverified", "(command line): looked at", "(review page): looked at")
		o.run(0, "delete", id)
		if strings.Contains(page.fetch(link, nil), "See the attachment.") {
			t.Error("the closed case still shows the message")
		}
	})
}
