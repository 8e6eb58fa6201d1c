//go:build e2e

package e2e

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"

	gomilter "github.com/emersion/go-milter"

	"pdfverdict/features/pdftest"
	"pdfverdict/milterd/e2e/rig"
)

// runDoctor looks for Postfix in configDir, so that it never reads this machine's own.
func runDoctor(doctor *exec.Cmd, configDir string) string {
	doctor.Env = append(os.Environ(), "MAIL_CONFIG="+configDir)
	out, _ := doctor.CombinedOutput()
	return string(out)
}

func wantLines(t *testing.T, output string, patterns ...string) {
	t.Helper()
	for _, pattern := range patterns {
		if !regexp.MustCompile(`(?m)` + pattern).MatchString(output) {
			t.Errorf("no line matches %s in\n%s", pattern, output)
		}
	}
}

func fetchPage(t *testing.T, url string) string {
	t.Helper()
	response, err := http.Get(url)
	rig.Check(t, err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	rig.Check(t, err)
	return response.Status + "\n" + string(body)
}

func TestDoctorComparesTheDaemonWithTheFile(t *testing.T) {
	t.Parallel()
	address := rig.Address(t)
	base := fmt.Sprintf("ocr.enabled = false\nmetrics.listen = '%s'\n", address)
	daemon, other := rig.StartDaemon(t, base), rig.StartDaemon(t, "ocr.enabled = false\nmilter.monitor_only = true")
	ask := func(d *rig.Daemon) string { return runDoctor(d.Command("doctor"), d.StateDir) }
	wantLines(t, ask(daemon), fmt.Sprintf(`^ok +daemon: .*process %d of user root.*takes the configured actions.*never reloaded`, daemon.Pid()))
	wantLines(t, ask(other), fmt.Sprintf(`^ok +daemon: .*process %d .*only monitors`, other.Pid()))
	wantLines(t, runDoctor(asNobody(t, daemon.Command("doctor")), daemon.StateDir), `^note +daemon: .*only to root and to its own user`)

	changed := base + "milter.monitor_only = true\nlog.format = 'json'"
	daemon.Configure(changed)
	wantLines(t, ask(daemon), `^FAIL +daemon: milter.monitor_only is false in the daemon, and true in the file\n +fix: reload`)
	daemon.Reload(changed)
	wantLines(t, ask(daemon), `^note +daemon: .*only monitors.*, reloaded`, `^FAIL +daemon: log.format is text in the daemon, and json in the file\n +fix: restart`)

	rig.WriteFile(t, filepath.Dir(daemon.ConfigPath), "milterd.toml", "store.postgres = postgres://u:swordfish@db/x")
	daemon.Hangup()
	output := ask(daemon)
	wantLines(t, output, `^FAIL +configuration: .*line 1`, `^FAIL +daemon: .*the last reload failed`)
	if strings.Contains(output, "swordfish") {
		t.Errorf("a secret shows in\n%s", output)
	}
	wantLines(t, fetchPage(t, "http://"+address+"/health"), `^200`, `^warning: the last reload failed`)
	wantLines(t, fetchPage(t, "http://"+address+"/metrics"), `^pdfverdict_last_reload_successful 0`)

	daemon.Reload(base + fmt.Sprintf("milter.listen = 'inet:%s'", rig.Address(t)))
	wantLines(t, ask(daemon), `^FAIL +daemon: .*milter.listen is inet:\S+ in the daemon.*\n +fix: restart`)
	wantLines(t, fetchPage(t, "http://"+address+"/metrics"), `^pdfverdict_last_reload_successful 1`)
}

func TestDoctorNoticesANewModelAndASilentMilter(t *testing.T) {
	t.Parallel()
	dir := rig.Dir(t)
	embedded, err := os.ReadFile("../../classify/default.model")
	rig.Check(t, err)
	model := rig.WriteFile(t, dir, "model", string(embedded))
	daemon := rig.StartDaemon(t, fmt.Sprintf("ocr.enabled = false\nmodel.path = '%s'", model))
	rig.Run(t, rig.Binary(), "--config", os.DevNull, "train", "--benign", rig.WriteFile(t, dir, "a.pdf", string(pdftest.Ordinary())), "--output", model)
	wantLines(t, runDoctor(daemon.Command("doctor"), dir), `^FAIL +daemon: the model is \w+ in the daemon, and \w+ on disk\n +fix: reload`)

	// Like release 0.1.0, this speaks the milter protocol and nothing else.
	older := rig.NewDaemon(t, "ocr.enabled = false")
	listener, err := net.Listen(older.Endpoint())
	rig.Check(t, err)
	defer listener.Close()
	server := gomilter.Server{NewMilter: func() gomilter.Milter { return gomilter.NoOpMilter{} }}
	go server.Serve(listener) //nolint:errcheck // it ends with the listener
	wantLines(t, runDoctor(older.Command("doctor"), dir), `^ok +socket`, `^note +daemon: .*does not tell its version.*older than`)
}

// wantSameAnswer checks that the MTA holds a malicious message if it is sound,
// that it delivers it otherwise, and that doctor fails only then.
func wantSameAnswer(t *testing.T, mta *rig.MTA, mail rig.Mail, sound bool, doctor string) {
	t.Helper()
	if sound {
		mta.Await("a held message", func() bool { return len(mta.Held()) == 1 })
		wantLines(t, doctor, `^ok +MTA`)
	} else {
		mta.Sink.Await(mail.ID)
		wantLines(t, doctor, `^FAIL +MTA: .*not judged`)
	}
}

func TestDoctorFailsWherePostfixPassesMailUnjudged(t *testing.T) {
	t.Parallel()
	daemon := rig.StartDaemon(t, "ocr.enabled = false")
	const back = "BACK/inet = BACK inet n - y - - smtpd -o content_filter= -o smtpd_proxy_filter="
	for name, c := range map[string]struct {
		main, master string
		local, sound bool
	}{
		"as the manual says":     {sound: true},
		"old protocol":           {main: "milter_protocol = 2 no_header_reply", sound: true},
		"no milters":             {main: "receive_override_options = no_milters"},
		"map disables":           {main: "smtpd_milter_maps = cidr:{ {127.0.0.0/8 DISABLE} }"},
		"map names us":           {main: "smtpd_milter_maps = static:{ $smtpd_milters }", sound: true},
		"proxy, judged before":   {main: "smtpd_proxy_filter = BACK", master: back + " -o smtpd_milters="},
		"proxy, judged after":    {main: "smtpd_proxy_filter = BACK", master: back, sound: true},
		"filter, judged before":  {main: "content_filter = smtp:BACK", master: back + " -o smtpd_milters=", sound: true},
		"no milters on pickup":   {master: "pickup/unix = pickup unix n - n 60 1 pickup -o receive_override_options=no_milters", local: true},
		"override on cleanup":    {master: "cleanup/unix = cleanup unix n - y - 0 cleanup -o non_smtpd_milters=", local: true},
		"local mail, as advised": {local: true, sound: true},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			address := strings.NewReplacer("BACK", rig.Address(t))
			postfix := rig.NewPostfix(t, daemon.Socket, "non_smtpd_milters = $smtpd_milters", "message_size_limit = 10240000",
				address.Replace(cmp.Or(c.main, "milter_protocol = 6")))
			if c.master != "" {
				postfix.Tool("postconf", "-M", address.Replace(c.master))
			}
			postfix.Start()
			mail := maliciousMail()
			if c.local {
				submit := exec.Command("sendmail", "-C", postfix.ConfigDir, "-i", "-f", rig.DefaultSender, rig.DefaultRecipient)
				submit.Stdin = bytes.NewReader(mail.Data)
				rig.Check(t, submit.Run())
			} else {
				postfix.Accept(mail)
			}
			wantSameAnswer(t, &postfix.MTA, mail, c.sound, runDoctor(daemon.Command("doctor"), postfix.ConfigDir))
		})
	}
}

func sendmailDoctor(daemon *rig.Daemon, sendmail *rig.Sendmail) string {
	daemon.Configure(fmt.Sprintf("ocr.enabled = false\nquarantine.sendmail_command = ['sh', '%s', '-C%[1]s.cf']", sendmail.Command))
	return runDoctor(daemon.Command("doctor"), daemon.StateDir)
}

const sendmailSize = "define(`confMAX_MESSAGE_SIZE', `150000000')"

func TestDoctorFailsWhereSendmailPassesMailUnjudged(t *testing.T) {
	t.Parallel()
	for filters, sound := range map[string]bool{"": false, "other": false, "other;pdfverdict": true} {
		t.Run("InputMailFilters="+filters, func(t *testing.T) {
			t.Parallel()
			daemon, address := rig.StartDaemon(t, "ocr.enabled = false"), rig.Address(t)
			sendmail := rig.StartSendmail(t, daemon.Socket, sendmailSize,
				fmt.Sprintf("MAIL_FILTER(`other', `S=inet:%s@127.0.0.1')", rig.Port(rig.Address(t))),
				fmt.Sprintf("DAEMON_OPTIONS(`Name=MSA, Addr=127.0.0.1, Port=%s, InputMailFilters=%s')", rig.Port(address), filters))
			sendmail.AwaitSocket("tcp", address)
			mail := maliciousMail()
			if receipt := rig.Send(address, mail); !receipt.Accepted() {
				t.Fatalf("got %+v", receipt)
			}
			wantSameAnswer(t, &sendmail.MTA, mail, sound, sendmailDoctor(daemon, sendmail))
		})
	}
}

func TestDoctorAcceptsAnyPlaceAndF4UnderSendmail(t *testing.T) {
	t.Parallel()
	first, second := rig.StartDaemon(t, "ocr.enabled = false"), rig.StartDaemon(t, "ocr.enabled = false\nmilter.monitor_only = true")
	_, address := second.Endpoint()
	sendmail := rig.StartSendmail(t, first.Socket, sendmailSize, fmt.Sprintf("INPUT_MAIL_FILTER(`second', `S=inet:%s@127.0.0.1, F=4')", rig.Port(address)))
	wantLogged(t, second, sendmail.Hold(maliciousMail()), "verdict=malicious")
	wantLines(t, sendmailDoctor(first, sendmail), `^ok +MTA`)
	wantLines(t, sendmailDoctor(second, sendmail), `^ok +MTA`)

	second.Signal(syscall.SIGTERM)
	second.Wait()
	if receipt := sendmail.Send(cleanMail()); receipt.Code != 421 {
		t.Errorf("without the filter: %+v", receipt)
	}
}
